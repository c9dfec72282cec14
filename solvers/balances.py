"""Counting laws that every sentence of a language obeys."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

_TOLERANCE = 1e-6


class Balances:
    """Weightings of the words under which all the given sentences weigh the same.

    They stand for laws such as "one more comparison than connectives" and "as many closing
    brackets as opening ones". Words are ids below `words`.
    """

    def __init__(self, sentences: Sequence[Sequence[int]], words: int) -> None:
        counts = np.array([np.bincount(ids, minlength=words) for ids in sentences], dtype=float)
        spread = counts - counts.mean(axis=0)
        variances, directions = np.linalg.eigh(spread.T @ spread)
        self._weights = directions[:, variances < _TOLERANCE]
        self._total = counts[0] @ self._weights

    def hold(self, sentence: Sequence[int]) -> bool:
        excess = self._weights[list(sentence)].sum(axis=0) - self._total
        return bool(excess @ excess < _TOLERANCE)

    def swappable(self) -> NDArray[np.bool_]:
        """`[words, words]`: whether putting one word for the other upsets no balance."""
        products = self._weights @ self._weights.T
        squares = products.diagonal()
        return np.asarray(squares[:, None] + squares - 2 * products < _TOLERANCE)
