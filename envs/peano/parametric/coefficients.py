"""Reading the number line off the weights.

Each operation is run at 0 and one step on. Being affine, it has nothing more to show.
"""

import math
from collections.abc import Sequence

import numpy as np
from attrs import evolve

from elframe import ElframeError

from ..learning.axioms import refusal
from ..learning.least_squares import Array
from ..logic.verdicts import Undecided
from ..parser import Sentence
from ..presburger.decision import search
from ..presburger.forms import ROUNDING
from ..presburger.number_line import NumberLine
from ..presburger.regions import Budget
from .weights import Weights

MAX_DRIFT = 1e-12
"""How far an operation may stray, in one step, from taking whole steps along the line."""
_LEAST_GAP = 1e-6
# Arguments at which to run an operation: a step in the first, a step in the second, and neither.
_FIRST, _SECOND = np.array([1, 0, 0]), np.array([0, 1, 0])


def read_number_line(weights: Weights, residual: float, *, plus: bool, greater: bool) -> NumberLine:
    """What S does along the line, and + and > if they were trained. No number is rounded."""
    x, y = weights.numeral(_FIRST), weights.numeral(_SECOND)
    successor, drift = _function(weights, weights.successor(x[:2]), "S")
    line, drifts = NumberLine(successor=successor), [drift, residual, ROUNDING]
    if plus:
        coefficients, drift = _function(weights, weights.plus(x, y), "+")
        line, drifts = evolve(line, plus=coefficients), [*drifts, drift]
    if greater:
        coefficients, drift = _comparison(weights.greater(x, y))
        line, drifts = evolve(line, greater=coefficients), [*drifts, drift]
    return evolve(line, tolerance=2 * max(drifts))


def require_determined(
    line: NumberLine, axioms: Sequence[Sentence], *, plus: bool, greater: bool
) -> None:
    """Raises unless the axioms hold on this line, and on none that is one step away from it."""
    for axiom in axioms:
        if not _confirms(line, axiom):
            raise refusal(axiom, "The trained weights do not confirm this axiom")
    rivals = [("+", evolve(line, plus=c)) for c in _neighbours(line.plus) if plus and min(c) > -0.5]
    rivals += [(">", evolve(line, greater=c)) for c in _neighbours(line.greater) if greater]
    for sign, rival in rivals:
        if all(_confirms(rival, axiom) for axiom in axioms):
            raise _underdetermined(f"{sign} has a single meaning")


def _confirms(line: NumberLine, axiom: Sentence) -> bool:
    budget = Budget()
    try:
        return search(line.read(axiom.formula, (), budget), budget) is not None
    except Undecided:
        return False


def _neighbours(coefficients: tuple[float, ...]) -> list[tuple[float, ...]]:
    steps = np.eye(len(coefficients))
    return [tuple((coefficients + step).tolist()) for step in (*steps, *-steps)]


def _function(weights: Weights, results: Array, sign: str) -> tuple[tuple[float, ...], float]:
    steps = weights.along(results - weights.zero)
    coefficients = _slopes_and_offset(steps)
    drift = max(
        _integrality_error(coefficients), float(np.abs(results - weights.numeral(steps)).max())
    )
    if drift > MAX_DRIFT or min(coefficients) < -0.5:
        raise _underdetermined(f"{sign} takes numerals to numerals")
    return coefficients, drift


def _comparison(levels: Array) -> tuple[tuple[float, ...], float]:
    *slopes, offset = _slopes_and_offset(levels)
    # The gap between neighbouring levels of > is the unit in which it is read.
    gap = min((abs(slope) for slope in slopes if abs(slope) > _LEAST_GAP), default=1.0)
    slopes = [slope / gap for slope in slopes]
    if (drift := _integrality_error(slopes)) > MAX_DRIFT:
        raise _underdetermined("> weighs both its sides in whole steps")
    return (*slopes, offset / gap), drift


def _integrality_error(coefficients: Sequence[float]) -> float:
    return max(abs(math.remainder(coefficient, 1.0)) for coefficient in coefficients)


def _slopes_and_offset(values: Array) -> tuple[float, ...]:
    *moved, at_zero = map(float, values)
    return *(value - at_zero for value in moved), at_zero


def _underdetermined(what: str) -> ElframeError:
    return ElframeError(
        f"The axioms leave too much open: they do not ensure that {what}, so verdicts would be "
        "guesses. Define + and > for 0 and for S."
    )
