"""Linear forms with learned coefficients, and the half-spaces that they bound.

Coefficients stay as the weights gave them, each with a bound on its error. A coefficient below
that bound counts as zero, and any step that the error could overturn raises `Undecided`.
"""

import math
import sys
from collections.abc import Mapping
from typing import TypeAlias

from attrs import Factory, define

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
    errors: dict[int, float] = Factory(dict)  # Of the slopes. A missing one is 0.
    offset_error: float = 0.0

    def plus(self, other: "Form", times: float = 1.0, times_error: float = 0.0) -> "Form":
        """This form plus a multiple of another. The multiple may itself be a little off."""
        size = abs(times)
        blur = times_error + size * ROUNDING
        slopes, errors = self.slopes.copy(), self.errors.copy()
        for v, slope in other.slopes.items():
            slopes[v] = total = slopes.get(v, 0.0) + times * slope
            inherited = errors.get(v, 0.0) + size * other.errors.get(v, 0.0)
            errors[v] = inherited + blur * abs(slope) + ROUNDING * abs(total)
        offset = self.offset + times * other.offset
        inherited = self.offset_error + size * other.offset_error
        offset_error = inherited + blur * abs(other.offset) + ROUNDING * abs(offset)
        return Form(slopes, offset, errors, offset_error)

    def scaled(self, times: float) -> "Form":
        return Form({}, 0.0).plus(self, times)

    def shifted(self, amount: float) -> "Form":
        return Form(self.slopes, self.offset + amount, self.errors, self.offset_error)

    def negated(self) -> "Form":
        slopes = {variable: -slope for variable, slope in self.slopes.items()}
        return Form(slopes, -self.offset, self.errors, self.offset_error)

    def substituted(self, variable: int, value: "Form") -> "Form":
        slopes, errors = self.slopes.copy(), self.errors.copy()
        slope, error = slopes.pop(variable), errors.pop(variable, 0.0)
        return Form(slopes, self.offset, errors, self.offset_error).plus(value, slope, error)

    def at(self, point: Mapping[int, int], but: int | None = None) -> "Form":
        """Fix every variable `but` one at `point`, where a missing variable is 0."""
        fixed = {v: point.get(v, 0) for v in self.slopes if v != but}
        offset = math.fsum([self.offset, *(self.slopes[v] * value for v, value in fixed.items())])
        error = self._error_at(fixed) + ROUNDING * abs(offset)
        if but is None:
            return Form({}, offset, {}, error)
        return Form({but: self.slopes[but]}, offset, {but: self.errors.get(but, 0.0)}, error)

    def require_precision(self, largest: Mapping[int, float], margin: float = _SAFE_ERROR) -> None:
        """Raises unless the error is under `margin` for values up to `largest`."""
        if not self._error_at(largest) <= margin:
            raise Undecided(_TOO_LARGE)

    def _error_at(self, point: Mapping[int, float]) -> float:
        return self.offset_error + sum(
            abs(point.get(v, 0)) * (self.errors.get(v, 0.0) + ROUNDING * abs(slope))
            for v, slope in self.slopes.items()
        )

    def direction(self) -> Direction:
        """A key under which parallel forms meet. It finds repeats and enters no arithmetic."""
        return tuple(sorted([(v, round(slope)) for v, slope in self.slopes.items()]))


def half_space(form: Form) -> Form | bool:
    """Where `form` is positive, for whole values of its variables: everywhere, nowhere, or a form.

    The form's values are evenly spaced. The result is scaled to make that spacing 1, and its
    boundary is moved to midway between two values, which loses no whole point. So a half-space
    is never 0, and its complement is its negation.
    """
    slopes = {}
    for variable, slope in form.slopes.items():
        error = form.errors.get(variable, 0.0)
        if not error <= _SAFE_ERROR or abs(math.remainder(slope, 1.0)) > error:
            raise Undecided(_TOO_LARGE)
        if abs(slope) > error:
            slopes[variable] = slope
    if not slopes:
        if not abs(form.offset) > form.offset_error:
            raise Undecided(_TOO_LARGE)
        return form.offset > 0
    gap = math.gcd(*map(round, slopes.values()))
    level = form.offset / gap
    doubt = form.offset_error / gap + ROUNDING * abs(level)
    if not doubt < 1 or abs(math.remainder(level, 1.0)) <= doubt:
        raise Undecided(_TOO_LARGE)
    slopes = {variable: slope / gap for variable, slope in slopes.items()}
    # Measuring how unevenly the values fall is much tighter than the worst case carried so far.
    errors = {variable: abs(math.remainder(slope, 1.0)) for variable, slope in slopes.items()}
    return Form(slopes, math.floor(level) + 0.5, errors)


def boundary(space: Form, variable: int) -> Form:
    """The whole-number term for `variable` that comes nearest to just entering a half-space.

    It is a move for the search to try, and the learned coefficients say what the move does.
    It is exact when the variable's slope goes evenly into the others.
    """
    slope = space.slopes[variable]
    steps = {v: float(round(-s / slope)) for v, s in space.slopes.items() if v != variable}
    crossing = -space.offset / slope
    space.require_precision({variable: max([abs(crossing), *map(abs, steps.values())])})
    return Form(steps, math.ceil(crossing) if slope > 0 else math.floor(crossing))


def stride(space: Form, variable: int) -> int:
    """How many of a half-space's layers one step of `variable` crosses."""
    return math.ceil(abs(space.slopes[variable]) - 0.5)
