"""Whether tags that are given a chance of 0.8 are true eight times in ten."""

from collections.abc import Iterable

import numpy as np
from attrs import frozen

from elframe.arrays import Bools, Floats

_BINS = 10


@frozen
class CalibrationBin:
    """The tags whose chances lie in one tenth of the range."""

    tags: int
    chance: float
    """The mean of those chances."""
    true: float
    """The share of them that are true."""


def calibration(games: Iterable[tuple[Floats, Bools]]) -> list[CalibrationBin]:
    """The bins that are not empty, from each game's chances and true tags."""
    sums = np.zeros((3, _BINS))
    for chances, truth in games:
        bins = np.minimum((chances * _BINS).astype(int), _BINS - 1)
        sums += [np.bincount(bins, weights, _BINS) for weights in (None, chances, truth)]
    return [CalibrationBin(int(n), said / n, true / n) for n, said, true in sums.T.tolist() if n]


def calibration_error(bins: Iterable[CalibrationBin]) -> float | None:
    """The expected calibration error: the mean gap between a tag's chance and its bin's truth."""
    gaps = [(abs(one.chance - one.true), one.tags) for one in bins]
    return sum(gap * tags for gap, tags in gaps) / sum(n for _, n in gaps) if gaps else None
