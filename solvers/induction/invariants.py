"""Counting laws that every sentence of a language obeys."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from elframe.arrays import Bools, Ints

_MIN_USES = 3
_MAX_WORDS = 1024  # Finding laws takes time that is cubic in the words that they bind.
_TOLERANCE = 1e-6


class Invariants:
    """Weightings of the words under which all the given sentences weigh the same.

    They stand for laws such as "one more verb than connectives" and "as many closing brackets as
    opening ones". Words are ids below `words`. Rare words would obey laws by accident, so they are
    bound by none, and there are no laws at all unless the sentences far outnumber them.
    """

    def __init__(self, sentences: Sequence[Sequence[int]], words: int) -> None:
        uses = Counter(word for sentence in sentences for word in set(sentence))
        common = [word for word, count in uses.most_common(_MAX_WORDS) if count >= _MIN_USES]
        self.rare = frozenset(uses).difference(common)
        size = len(common) + 1
        self._columns = np.zeros(words, dtype=np.int64)  # All other words share the first.
        self._columns[common] = np.arange(1, size)
        kept = list(filter(self.rare.isdisjoint, sentences))
        sums, products = np.zeros(size), np.zeros((size, size))
        for start in range(0, len(kept), _MAX_WORDS):
            rows = (self._columns[list(sentence)] for sentence in kept[start : start + _MAX_WORDS])
            counts = np.array([np.bincount(row, minlength=size) for row in rows], dtype=float)
            sums, products = sums + counts.sum(axis=0), products + counts.T @ counts
        mean = sums / max(len(kept), 1)
        variances, directions = np.linalg.eigh(products - np.outer(sums, mean))
        lawful = variances < _TOLERANCE
        self._weights = directions[:, lawful & (len(kept) > 2 * np.count_nonzero(~lawful))]
        self._total = mean @ self._weights

    def hold(self, sentence: Sequence[int]) -> bool:
        if not self.rare.isdisjoint(sentence):
            return True
        excess = self._weights[self._columns[list(sentence)]].sum(axis=0) - self._total
        return bool(excess @ excess < _TOLERANCE)

    def swappable(self, words: Ints) -> Bools:
        """`[words, words]`: whether putting one of these for the other upsets no invariant."""
        weights, rare = self._weights[self._columns[words]], np.isin(words, list(self.rare))
        products = weights @ weights.T
        squares = products.diagonal()
        alike = squares[:, None] + squares - 2 * products < _TOLERANCE
        return np.asarray(alike | rare | rare[:, None])
