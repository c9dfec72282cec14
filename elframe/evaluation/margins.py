"""The arithmetic of 95% intervals for means of values between 0 and 1.

SciPy is imported where it is used: that is slow, and most commands print no interval.
"""

from collections.abc import Sequence
from math import sqrt
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

_TAIL = 0.025


class Margins(NamedTuple):
    """How far an interval reaches on each side of its mean."""

    below: float
    above: float

    def mirrored(self) -> "Margins":
        return Margins(self.above, self.below)


def over_games(values: ArrayLike, weights: ArrayLike) -> Margins:
    """Gaffke's bounds, which for wins and losses are Clopper and Pearson's.

    The spread of a sample says nothing of failures too rare to be in it. So each bound allows for
    one more game, as bad or as good as a game can be.
    """
    values, weights = np.asarray(values, float), np.asarray(weights, float)
    return Margins(_shortfall(values, weights), _shortfall(1 - values, weights))


def over_seeds(means: Sequence[float], weights: Sequence[float]) -> Margins:
    """Student's interval, stretched away from 0 and 1 as Wilson's is.

    Near a perfect score a seed can be far worse than the others, but never far better.
    """
    from scipy.special import stdtrit

    mean, variance = _moments(np.array(means), np.array(weights, float))
    if len(means) < 2 or not variance or not 0 < mean < 1:
        return Margins(0.0, 0.0)
    student = stdtrit(len(means) - 1, 1 - _TAIL) * sqrt(variance * len(means) / (len(means) - 1))
    pull = student**2 / (mean * (1 - mean))
    shift = (0.5 - mean) * pull / (1 + pull)
    wilson = sqrt(student**2 + pull**2 / 4) / (1 + pull)
    return Margins(float(max(student, wilson - shift)), float(max(student, wilson + shift)))


def combined(first: Margins, second: Margins, apart: float) -> Margins:
    """Two sources of doubt. At `apart` 1 they are independent; at 0 each includes the other."""
    sides = zip(first, second, strict=True)
    return Margins(*(sqrt(max(side) ** 2 + apart * min(side) ** 2) for side in sides))


def _shortfall(values: np.ndarray, weights: np.ndarray) -> float:
    """How far the true mean may lie below that of the sample."""
    from scipy.special import betaincinv

    if not (top := values.max()):
        return 0.0
    # The bound is a quantile of the mean under Dirichlet weights. A beta distribution with the
    # same range and moments gives it without chance, and exactly if there are two values.
    mean, variance = _moments(np.append(values / top, 0), np.append(weights, weights.max()))
    variance *= (len(values) + 1) / (len(values) + 2)
    size = mean * (1 - mean) / variance - 1
    bound = top * betaincinv(mean * size, (1 - mean) * size, _TAIL)
    return max(0.0, float(np.average(values, weights=weights) - bound))


def _moments(values: np.ndarray, weights: np.ndarray) -> tuple[float, float]:
    """The weighted mean, and its variance."""
    shares = weights / weights.sum()
    mean = float(shares @ values)
    return mean, float(np.sum((shares * (values - mean)) ** 2))
