"""Counting laws that every sentence of a language obeys."""

from collections.abc import Sequence

import numpy as np

from elframe.arrays import Bools

_MIN_USES = 3
_TOLERANCE = 1e-6


class Invariants:
    """Weightings of the words under which all the given sentences weigh the same.

    They stand for laws such as "one more verb than connectives" and "as many closing brackets as
    opening ones". Words are ids below `words`. Rare words would obey laws by accident, so they are
    bound by none, and there are no laws at all unless the sentences far outnumber them.
    """

    def __init__(self, sentences: Sequence[Sequence[int]], words: int) -> None:
        counts = np.array([np.bincount(ids, minlength=words) for ids in sentences], dtype=float)
        uses = np.count_nonzero(counts, axis=0)
        self._is_rare = (uses > 0) & (uses < _MIN_USES)
        self.rare = frozenset(np.flatnonzero(self._is_rare).tolist())
        counts = counts[~counts[:, self._is_rare].any(axis=1)]
        mean = counts.sum(axis=0) / max(len(counts), 1)
        variances, directions = np.linalg.eigh((counts - mean).T @ (counts - mean))
        lawful = variances < _TOLERANCE
        self._weights = directions[:, lawful & (len(counts) > 2 * np.count_nonzero(~lawful))]
        self._total = mean @ self._weights

    def hold(self, sentence: Sequence[int]) -> bool:
        excess = self._weights[list(sentence)].sum(axis=0) - self._total
        return bool(excess @ excess < _TOLERANCE) or not self.rare.isdisjoint(sentence)

    def swappable(self) -> Bools:
        """`[words, words]`: whether putting one word for the other upsets no invariant."""
        products = self._weights @ self._weights.T
        squares = products.diagonal()
        alike = squares[:, None] + squares - 2 * products < _TOLERANCE
        return np.asarray(alike | self._is_rare | self._is_rare[:, None])
