"""Linear forms with learned coefficients, and the half-spaces that they bound.

Coefficients stay as the weights gave them, and carry a bound on their error. A coefficient below
that bound counts as zero, and any step that the error could overturn raises `Undecided`.
"""

import math
import sys
from collections.abc import Iterable, Mapping
from typing import TypeAlias

from attrs import define

from ..logic.verdicts import Undecided

ROUNDING = sys.float_info.epsilon
# Forms are measured in gaps, the distance between neighbouring values. Errors must stay well
# under half of one.
_SAFE_ERROR = 0.25
_TOO_LARGE = "its numbers outgrow the precision of the model"

Direction: TypeAlias = tuple[tuple[int, int], ...]


@define
class Form:
    """Σ slopes[v]·v + offset, over numbered variables. Never changed once made."""

    slopes: dict[int, float]
    offset: float
    slope_error: float = 0.0
    offset_error: float = 0.0

    def plus(self, other: "Form", times: float = 1.0, times_error: float = 0.0) -> "Form":
        """This form plus a multiple of another. The multiple may itself be a little off."""
        slopes = self.slopes.copy()
        for variable, slope in other.slopes.items():
            slopes[variable] = slopes.get(variable, 0.0) + times * slope
        offset = self.offset + times * other.offset
        size = abs(times)
        blur = times_error + size * ROUNDING
        return Form(
            slopes,
            offset,
            self.slope_error
            + size * other.slope_error
            + blur * _steepest(other.slopes)
            + ROUNDING * _steepest(slopes),
            self.offset_error
            + size * other.offset_error
            + blur * abs(other.offset)
            + ROUNDING * abs(offset),
        )

    def scaled(self, times: float, times_error: float = 0.0) -> "Form":
        return Form({}, 0.0).plus(self, times, times_error)

    def shifted(self, amount: float) -> "Form":
        return Form(self.slopes, self.offset + amount, self.slope_error, self.offset_error)

    def negated(self) -> "Form":
        slopes = {variable: -slope for variable, slope in self.slopes.items()}
        return Form(slopes, -self.offset, self.slope_error, self.offset_error)

    def substituted(self, variable: int, value: "Form") -> "Form":
        slopes = self.slopes.copy()
        slope = slopes.pop(variable)
        rest = Form(slopes, self.offset, self.slope_error, self.offset_error)
        return rest.plus(value, slope, self.slope_error)

    def at(self, point: Mapping[int, int], but: int | None = None) -> "Form":
        """Fix every variable `but` one at `point`, where a missing variable is 0."""
        fixed = [(slope, point.get(v, 0)) for v, slope in self.slopes.items() if v != but]
        offset = math.fsum([self.offset, *(slope * value for slope, value in fixed)])
        error = self.offset_error + ROUNDING * abs(offset)
        error += sum(abs(value) * (self.slope_error + ROUNDING * abs(s)) for s, value in fixed)
        slopes = {} if but is None else {but: self.slopes[but]}
        return Form(slopes, offset, self.slope_error, error)

    def require_precision(self, reach: float, margin: float = _SAFE_ERROR) -> None:
        """Raises unless the error is under `margin` wherever the variables add up to `reach`."""
        if (
            self.offset_error + reach * (self.slope_error + ROUNDING * _steepest(self.slopes))
            > margin
        ):
            raise Undecided(_TOO_LARGE)

    def direction(self) -> Direction:
        """A key under which parallel forms meet. It finds repeats and enters no arithmetic."""
        return tuple(sorted([(v, round(1024 * slope)) for v, slope in self.slopes.items()]))


def _steepest(slopes: dict[int, float]) -> float:
    return max(map(abs, slopes.values())) if slopes else 0.0


def half_space(form: Form) -> Form | bool:
    """Where `form` is positive, for whole values of its variables: everywhere, nowhere, or a form.

    The form's values are evenly spaced. The result is scaled to make that spacing 1, and its
    boundary is moved to midway between two values, which loses no whole point. So a half-space
    is never 0, and its complement is its negation.
    """
    error = form.slope_error
    if error > _SAFE_ERROR:
        raise Undecided(_TOO_LARGE)
    slopes = {variable: slope for variable, slope in form.slopes.items() if abs(slope) > error}
    if not slopes:
        if abs(form.offset) <= form.offset_error:
            raise Undecided(_TOO_LARGE)
        return form.offset > 0
    gap, gap_error = approximate_gcd(slopes.values(), error)
    level = form.offset / gap
    doubt = (form.offset_error + abs(level) * gap_error) / gap + ROUNDING * abs(level)
    if abs(math.remainder(level, 1.0)) <= doubt:
        raise Undecided(_TOO_LARGE)
    slopes = {variable: slope / gap for variable, slope in slopes.items()}
    # Measuring how unevenly the values fall is much tighter than the worst case carried so far.
    drift = integrality_error(slopes.values())
    explained = (error + _steepest(slopes) * (gap_error + ROUNDING * gap)) / gap
    if gap < 1 - _SAFE_ERROR or not drift <= explained <= _SAFE_ERROR:
        raise Undecided(_TOO_LARGE)
    return Form(slopes, math.floor(level) + 0.5, drift)


def integrality_error(slopes: Iterable[float]) -> float:
    """How far the slopes are from taking whole steps."""
    return max([abs(math.remainder(slope, 1.0)) for slope in slopes])


def approximate_gcd(slopes: Iterable[float], error: float) -> tuple[float, float]:
    """The largest length that goes evenly into every slope, by Euclid's method, and its error."""
    gap, *others = sorted(map(abs, slopes))
    gap_error = error
    for rest in others:
        rest_error = error
        while abs(gap - 1) > gap_error:
            rest_error += (rest / gap + 0.5) * gap_error
            rest = abs(math.remainder(rest, gap))
            if rest_error > _SAFE_ERROR:
                raise Undecided(_TOO_LARGE)
            if rest <= rest_error:
                break
            gap, gap_error, rest, rest_error = rest, rest_error, gap, gap_error
    # Nothing is finer than the model's own gap, which is the unit and so has no error.
    return (1.0, 0.0) if abs(gap - 1) <= gap_error else (gap, gap_error)


def boundary(space: Form, variable: int) -> Form:
    """The whole-number term for `variable` that comes nearest to just entering a half-space.

    It is a move for the search to try, and the learned coefficients say what the move does.
    It is exact when the variable's slope goes evenly into the others.
    """
    slope = space.slopes[variable]
    steps = {v: float(round(-s / slope)) for v, s in space.slopes.items() if v != variable}
    crossing = -space.offset / slope
    space.require_precision(abs(crossing))
    if space.slope_error + _steepest(steps) * integrality_error([slope]) > _SAFE_ERROR:
        raise Undecided(_TOO_LARGE)
    return Form(steps, math.ceil(crossing) if slope > 0 else math.floor(crossing))


def stride(space: Form, variable: int) -> int:
    """How many of a half-space's layers one step of `variable` crosses."""
    return math.ceil(abs(space.slopes[variable]) - 0.5)
