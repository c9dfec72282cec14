"""Finding the words that can stand in for each other, from sentences alone."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from .invariants import Invariants

_MIN_LIKENESS = 0.72


def find_word_classes(sentences: Sequence[Sequence[int]], words: int) -> list[int]:
    """Each word's class, named by its first member.

    The two classes with the most alike neighbours merge, while any are alike. A merger must upset
    no invariant, which keeps `plus` apart from `equals` though both stand between terms.
    """
    follows = np.zeros((words + 1, words + 1))  # The last row and column are a sentence's edges.
    for sentence in sentences:
        for first, second in pairwise([words, *sentence, words]):
            follows[first, second] += 1
    allowed = np.triu(Invariants(sentences, words).swappable(), k=1)

    classes = np.arange(words)
    while True:
        names = np.unique(classes)
        table = follows[np.ix_(*2 * [[*names, words]])]
        likeness = _likeness(table[:-1]) * _likeness(table.T[:-1]) * allowed[np.ix_(names, names)]
        if likeness.max() < _MIN_LIKENESS:
            return [int(name) for name in classes]
        # Two classes that are each other's best match would merge sooner or later.
        likeness += likeness.T
        best = likeness.argmax(axis=1)
        for first, second in enumerate(best):
            if (
                first < second
                and best[second] == first
                and likeness[first, second] >= _MIN_LIKENESS
            ):
                kept, merged = names[first], names[second]
                classes[classes == merged] = kept
                follows[kept] += follows[merged]
                follows[:, kept] += follows[:, merged]


def _likeness(neighbours: NDArray[np.float64]) -> NDArray[np.float64]:
    """The Bhattacharyya coefficient of each pair of rows of counts."""
    roots = np.sqrt(neighbours / neighbours.sum(axis=1, keepdims=True).clip(min=1))
    return np.asarray(roots @ roots.T)
