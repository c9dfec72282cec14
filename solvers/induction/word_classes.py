"""Finding the words that can stand in for each other, from sentences alone."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from .invariants import Invariants

_MIN_LIKENESS = 0.72
_MAX_SINGLES = 256  # Each round of merging takes time that is cubic in the classes.


def find_word_classes(sentences: Sequence[Sequence[int]], words: int) -> list[int]:
    """Each word's class, named by its first member.

    The two classes with the most alike neighbours merge, while any are alike. A merger must upset
    no invariant, which keeps `plus` apart from `equals` though both stand between terms.
    """
    firsts, groups = np.unique(_first_classes(sentences, words), return_inverse=True)
    edge, group_of = len(firsts), groups.tolist()
    follows = np.zeros((edge + 1, edge + 1))  # The last row and column are a sentence's edges.
    for sentence in sentences:
        for first, second in pairwise([edge, *(group_of[word] for word in sentence), edge]):
            follows[first, second] += 1
    allowed = np.triu(Invariants(sentences, words).swappable(firsts), k=1)

    classes = np.arange(edge)
    while True:
        names = np.unique(classes)
        table = follows[np.ix_(*2 * [[*names, edge]])]
        likeness = _likeness(table[:-1]) * _likeness(table.T[:-1]) * allowed[np.ix_(names, names)]
        if likeness.max() < _MIN_LIKENESS:
            return [int(name) for name in firsts[classes[groups]]]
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


def _first_classes(sentences: Sequence[Sequence[int]], words: int) -> list[int]:
    """The commonest words start alone, and the others grouped by their usual neighbours."""
    uses = Counter(word for sentence in sentences for word in sentence)
    singles = {word for word, _ in uses.most_common(_MAX_SINGLES)}
    contexts: dict[int, Counter[tuple[int, int]]] = defaultdict(Counter)
    for sentence in sentences:
        # As a neighbour, a sentence's edge is -1, and any of the other words is -2.
        marks = [-1, *(word if word in singles else -2 for word in sentence), -1]
        for word, before, after in zip(sentence, marks, marks[2:], strict=False):
            if word not in singles:
                contexts[word][before, after] += 1
    usual = {word: counts.most_common(1)[0][0] for word, counts in contexts.items()}
    largest = {context for context, _ in Counter(usual.values()).most_common(_MAX_SINGLES)}
    classes, names = list(range(words)), dict[tuple[int, int] | None, int]()
    for word, context in sorted(usual.items()):
        classes[word] = names.setdefault(context if context in largest else None, word)
    return classes


def _likeness(neighbours: NDArray[np.float64]) -> NDArray[np.float64]:
    """The Bhattacharyya coefficient of each pair of rows of counts."""
    roots = np.sqrt(neighbours / neighbours.sum(axis=1, keepdims=True).clip(min=1))
    return np.asarray(roots @ roots.T)
