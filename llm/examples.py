"""Choosing the few explained phenomena that a prompt has room for."""

from itertools import pairwise

from elframe import Phenomenon, TrainingSet
from elframe.hashing import stream
from elframe.records import alternate

_CONSIDERED = 2000


def choose_examples(training: TrainingSet, count: int, size: int, seed: int) -> list[Phenomenon]:
    """Each shows the most new words, and then pairs of words, so any first few teach the most."""
    order = stream(seed, "examples").permutation(len(training.phenomena))[:_CONSIDERED]
    left = {training.phenomena[row]: training.phenomena[row].explanation.split() for row in order}
    words: set[str] = set()
    pairs: set[tuple[str, str]] = set()

    def novelty(phenomenon: Phenomenon) -> tuple[int, int]:
        own = left[phenomenon]
        return len(set(own) - words), len(set(pairwise(own)) - pairs)

    chosen = []
    for _ in range(min(count, len(left))):
        best = max(left, key=novelty)
        words.update(left[best])
        pairs.update(pairwise(left.pop(best)))
        shown = best.observations[alternate(best.observations.tags)[:size]]
        chosen.append(Phenomenon(best.explanation, shown))
    return chosen
