"""What the decision procedure answers: whether a region has a point, and which points it holds.

No one method suits all regions. Quotients cope with large divisors, residues with many small ones,
and cases with any coefficients so long as the ranges are narrow. So they are tried in turn.
"""

from collections.abc import Callable
from functools import partial
from typing import TypeVar

import numpy as np
from attrs import evolve
from numpy.typing import NDArray

from elframe.arrays import Bools, Ints

from ..logic.verdicts import Undecided
from .branch_and_bound import Point, find_point
from .elimination import ResidueSplit, eliminate, find_by_elimination
from .forms import Form
from .quotients import Quotient
from .regions import Budget, Junction, Quantified, Region, free_variables, join, substitute

T = TypeVar("T")


def search(region: Region, budget: Budget) -> Point | None:
    """A whole point in any region, or None if there is none."""
    by_quotients = partial(find_by_elimination, region, divide=True)
    if not (quantified := _quantified_parts(region)):
        return by_quotients(budget)
    variables = sorted({v for part in quantified for v in free_variables(part, budget)})
    by_residues = partial(find_by_elimination, region, divide=False)
    by_cases = partial(_find_by_cases, region, variables)
    return _first_to_decide(budget, by_quotients, by_residues, by_cases)


def contains(region: Region, points: Ints, budget: Budget) -> Bools:
    """Which points lie in a region. `points` is (n, variables)."""
    methods = (partial(_contains, region, points, divide=divide) for divide in (True, False))
    return _first_to_decide(budget, *methods)


def _first_to_decide(budget: Budget, *methods: Callable[[Budget], T]) -> T:
    """Each method has all that is left of the budget. If none decides, the first says why."""
    reasons = []
    for method in methods:
        try:
            return method(evolve(budget))
        except Undecided as reason:
            reasons.append(reason)
    raise reasons[0]


def _find_by_cases(region: Region, variables: list[int], budget: Budget) -> Point | None:
    """Tries each value of the variables that the region's unquantified parts allow."""
    if not variables:
        return find_by_elimination(region, budget, divide=True)
    variable, *rest = variables
    pending = [_relaxed(region, budget)]
    while pending:
        if (allowed := find_point(untried := pending.pop(), budget)) is None:
            continue
        value = allowed.get(variable, 0)
        case = substitute(region, variable, Form({}, value), budget)
        if (point := _find_by_cases(case, rest, budget)) is not None:
            return point | {variable: value}
        sides = Form({variable: 1.0}, -value - 0.5), Form({variable: -1.0}, value - 0.5)
        pending += [join(True, [untried, side]) for side in sides]
    return None


def _quantified_parts(region: Region) -> list[Quantified]:
    if isinstance(region, Junction):
        return [found for part in region.parts for found in _quantified_parts(part)]
    return [region] if isinstance(region, Quantified) else []


def _relaxed(region: Region, budget: Budget) -> Region:
    """A larger region, in which every quantified part holds."""
    budget.spend()
    if isinstance(region, Junction):
        return join(region.every, (_relaxed(part, budget) for part in region.parts))
    return True if isinstance(region, Quantified) else region


def _contains(region: Region, points: Ints, budget: Budget, *, divide: bool) -> Bools:
    try:
        return _evaluate(*eliminate(region, budget, divide=divide), points)
    except ResidueSplit as split:
        divided = points.copy()
        divided[:, split.variable], remainders = np.divmod(points[:, split.variable], split.period)
        inside = np.zeros(len(points), dtype=bool)
        for term, residue in split.residues(region, budget):
            if (chosen := remainders == term.offset).any():
                inside[chosen] = _contains(residue, divided[chosen], budget, divide=divide)
        return inside


def _evaluate(flat: Region, quotients: list[Quotient], points: Ints) -> Bools:
    columns = dict(enumerate(points.T.astype(float)))
    largest = {variable: column.max(initial=0) for variable, column in columns.items()}

    def values(form: Form) -> NDArray[np.float64]:
        form.require_precision(largest)
        terms = (slope * columns[variable] for variable, slope in form.slopes.items())
        return sum(terms, np.full(len(points), form.offset, dtype=float))

    def inside(part: Region) -> Bools:
        if isinstance(part, Junction):
            each = np.array([inside(inner) for inner in part.parts])
            return np.asarray(each.all(axis=0) if part.every else each.any(axis=0))
        return values(part) > 0 if isinstance(part, Form) else np.full(len(points), part)

    for quotient in quotients:
        columns[quotient.variable] = column = values(quotient.dividend) // quotient.divisor
        largest[quotient.variable] = np.abs(column).max(initial=0)
    return inside(flat)
