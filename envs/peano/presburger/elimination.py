"""Quantifiers inside a region, removed by trying the boundaries of half-spaces as witnesses.

If any value of a variable satisfies a body, then so does one that has just entered one of the
body's half-spaces. Such a witness may be a fraction of an outer variable, such as half of x. That
variable is then split into its residues (x is 2k or 2k + 1), in each of which the witness is whole.
"""

import math
from collections.abc import Iterator

import numpy as np
from attrs import define

from elframe.arrays import Bools, Ints

from .branch_and_bound import Point, find_point, value_at
from .forms import Form, approximate_gcd, boundary, stride
from .regions import (
    Budget,
    Junction,
    Quantified,
    Region,
    complement,
    equations,
    half_spaces,
    join,
    parts_of,
    substitute,
)


@define(auto_exc=True)
class _ResidueSplit(Exception):
    """Asks whatever binds `variable` to split it by its remainder modulo `period`."""

    variable: int
    period: int

    def residues(self, region: Region, budget: Budget) -> Iterator[tuple[Form, Region]]:
        for remainder in range(self.period):
            term = Form({self.variable: float(self.period)}, remainder)
            yield term, substitute(region, self.variable, term, budget)


def search(region: Region, budget: Budget) -> Point | None:
    """A whole point in any region, or None if there is none."""
    try:
        return find_point(_quantifier_free(region, budget), budget)
    except _ResidueSplit as split:
        for term, residue in split.residues(region, budget):
            if (point := search(residue, budget)) is not None:
                return point | {split.variable: value_at(term, point)}
        return None


def contains(region: Region, points: Ints, budget: Budget) -> Bools:
    """Which points lie in a region. `points` is (n, variables)."""
    try:
        return _contains(_quantifier_free(region, budget), points)
    except _ResidueSplit as split:
        quotients = points.copy()
        quotients[:, split.variable], remainders = np.divmod(
            points[:, split.variable], split.period
        )
        inside = np.zeros(len(points), dtype=bool)
        for term, residue in split.residues(region, budget):
            if (chosen := remainders == term.offset).any():
                inside[chosen] = contains(residue, quotients[chosen], budget)
        return inside


def _contains(region: Region, points: Ints) -> Bools:
    if isinstance(region, Junction):
        inside = np.array([_contains(part, points) for part in region.parts])
        return np.asarray(inside.all(axis=0) if region.every else inside.any(axis=0))
    if isinstance(region, Form):
        region.require_precision(float(points.sum(axis=1).max(initial=0)))
        levels = points[:, list(region.slopes)] @ np.array(list(region.slopes.values()))
        return np.asarray(levels + region.offset > 0)
    return np.full(len(points), region)


def _quantifier_free(region: Region, budget: Budget) -> Region:
    """The same region without quantifiers."""
    budget.spend()
    match region:
        case Junction(every, parts):
            return join(every, (_quantifier_free(part, budget) for part in parts))
        case Quantified(True):
            return complement(_quantifier_free(complement(region, budget), budget), budget)
        case Quantified(False, variables, body):
            if not _free_variables(region, budget):
                return search(body, budget) is not None
            return _eliminate(variables, body, budget)
    return region


def _free_variables(region: Region, budget: Budget) -> set[int]:
    budget.spend()
    match region:
        case Form(slopes):
            return set(slopes)
        case Junction(_, parts):
            return set().union(*(_free_variables(part, budget) for part in parts))
        case Quantified(_, variables, body):
            return _free_variables(body, budget) - set(variables)
    return set()


def _eliminate(variables: tuple[int, ...], body: Region, budget: Budget) -> Region:
    """Where some values of the variables satisfy the body."""
    try:
        flat = _quantifier_free(body, budget)
        if not variables or isinstance(flat, bool):
            return flat
        if len(options := parts_of(flat, False)) > 1:
            return join(False, (_eliminate(variables, option, budget) for option in options))
        budget.spend(len(variables) * sum(1 for _ in half_spaces(flat)))
        edges = {variable: _edges(flat, variable) for variable in variables}
        chosen = min(variables, key=lambda variable: _cost(edges[variable], variable))
        rest = tuple(variable for variable in variables if variable != chosen)
        return _eliminate(rest, _try_witnesses(flat, chosen, edges[chosen], budget), budget)
    except _ResidueSplit as split:
        if split.variable not in variables:
            raise
        residues = split.residues(body, budget)
        return join(False, (_eliminate(variables, residue, budget) for _, residue in residues))


def _edges(region: Region, variable: int) -> list[Form]:
    """Half-spaces, all lower or all upper bounds of the variable, whose boundaries suffice."""
    if planes := [plane for plane in equations(region) if variable in plane.slopes]:
        return [min(planes, key=lambda plane: stride(plane, variable))]
    bounds = [space for space in half_spaces(region) if variable in space.slopes]
    lowers = [space for space in bounds if space.slopes[variable] > 0]
    uppers = [space for space in bounds if space.slopes[variable] < 0]
    return min(uppers, lowers, key=lambda side: _cost(side, variable))


def _cost(edges: list[Form], variable: int) -> tuple[int, int]:
    return math.lcm(*(stride(edge, variable) for edge in edges)), len(edges)


def _try_witnesses(region: Region, variable: int, edges: list[Form], budget: Budget) -> Region:
    for edge in edges:
        _require_divisible(edge, variable)
    # Past the last edge, every half-space that faces the other way holds, and no edge does.
    sign = edges[0].slopes[variable] if edges else 0.0
    options = [_at_infinity(region, variable, sign)]
    options += [substitute(region, variable, boundary(edge, variable), budget) for edge in edges]
    return join(False, options)


def _require_divisible(edge: Form, variable: int) -> None:
    slopes = edge.slopes
    # Inner variables have higher numbers. Splitting outer ones first spares repeated work.
    for other in sorted(slopes):
        measure, _ = approximate_gcd((slopes[variable], slopes[other]), edge.slope_error)
        if (period := round(abs(slopes[variable]) / measure)) > 1:
            raise _ResidueSplit(other, period)


def _at_infinity(region: Region, variable: int, sign: float) -> Region:
    """The region as the variable runs off against `sign`; a sign of 0 has nothing against it."""
    match region:
        case Form(slopes) if variable in slopes:
            return slopes[variable] * sign <= 0
        case Junction(every, parts):
            return join(every, (_at_infinity(part, variable, sign) for part in parts))
    return region
