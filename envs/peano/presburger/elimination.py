"""Quantifiers inside a region, removed by trying the boundaries of half-spaces as witnesses.

If any value of a variable satisfies a body, then so does one that has just entered one of the
body's half-spaces. Such a witness may be a fraction of another variable, such as half of x. Then x
is split into its residues (x is 2k or 2k + 1), in each of which the witness is whole. If x is free,
the fraction may become a quotient instead.
"""

import math
from collections.abc import Iterator

from attrs import Factory, define

from .branch_and_bound import Point, find_point, value_at
from .forms import Form, boundary, stride
from .quotients import Quotient, Quotients
from .regions import (
    Budget,
    Junction,
    Quantified,
    Region,
    complement,
    equations,
    free_variables,
    half_spaces,
    join,
    parts_of,
    substitute,
)


@define(auto_exc=True)
class ResidueSplit(Exception):
    """Asks whatever binds `variable` to split it by its remainder modulo `period`."""

    variable: int
    period: int

    def residues(self, region: Region, budget: Budget) -> Iterator[tuple[Form, Region]]:
        for remainder in range(self.period):
            term = Form({self.variable: float(self.period)}, remainder)
            yield term, substitute(region, self.variable, term, budget)


def eliminate(region: Region, budget: Budget, *, divide: bool) -> tuple[Region, list[Quotient]]:
    """The same region without quantifiers, and the quotients that it is written in.

    Unless it may `divide` the free variables, it asks for their residues by a `ResidueSplit`.
    """
    eliminator = _Eliminator(budget, divide, free_variables(region, budget) if divide else set())
    flat = eliminator.quantifier_free(region)
    return flat, eliminator.quotients.needed_for(free_variables(flat, budget))


def find_by_elimination(region: Region, budget: Budget, *, divide: bool) -> Point | None:
    try:
        flat, quotients = eliminate(region, budget, divide=divide)
    except ResidueSplit as split:
        for term, residue in split.residues(region, budget):
            if (point := find_by_elimination(residue, budget, divide=divide)) is not None:
                return point | {split.variable: value_at(term, point)}
        return None
    return find_point(join(True, [flat, *(each.definition() for each in quotients)]), budget)


@define
class _Eliminator:
    budget: Budget
    divide: bool
    dividends: set[int]  # The variables that need no residues, besides quotients themselves.
    quotients: Quotients = Factory(Quotients)

    def quantifier_free(self, region: Region) -> Region:
        budget = self.budget
        budget.spend()
        match region:
            case Junction(every, parts):
                return join(every, map(self.quantifier_free, parts))
            case Quantified(True):
                return complement(self.quantifier_free(complement(region, budget)), budget)
            case Quantified(False, variables, body):
                if not free_variables(region, budget):
                    return find_by_elimination(body, budget, divide=self.divide) is not None
                return self._project(variables, body)
        return region

    def _project(self, variables: tuple[int, ...], body: Region) -> Region:
        """Where some values of the variables satisfy the body."""
        try:
            flat = self.quantifier_free(body)
            if not variables or isinstance(flat, bool):
                return flat
            if len(options := parts_of(flat, False)) > 1:
                return join(False, (self._project(variables, option) for option in options))
            self.budget.spend(len(variables) * sum(1 for _ in half_spaces(flat)))
            edges = {variable: _edges(flat, variable) for variable in variables}
            chosen = min(variables, key=lambda variable: self._cost(edges[variable], variable))
            uneven = any(self._splits(edge, chosen) for edge in edges[chosen])
            if uneven and (sheared := self._shear(flat, variables)) is not None:
                return self._project(variables, sheared)
            rest = tuple(variable for variable in variables if variable != chosen)
            return self._project(rest, self._try_witnesses(flat, chosen, edges[chosen]))
        except ResidueSplit as split:
            if split.variable not in variables:
                raise
            residues = split.residues(body, self.budget)
            return join(False, (self._project(variables, residue) for _, residue in residues))

    def _cost(self, edges: list[Form], variable: int) -> tuple[int, int, int]:
        """The cases that a variable's edges split into, their period, and their number."""
        splits = [split.period for edge in edges for split in self._splits(edge, variable)]
        return math.lcm(*splits), *_period_and_count(edges, variable)

    def _shear(self, region: Region, variables: tuple[int, ...]) -> Region | None:
        """A step of Euclid's method, on an equation in two or more of the variables."""
        for plane in equations(region):
            if len(own := [variable for variable in variables if variable in plane.slopes]) > 1:
                least = min(own, key=lambda variable: stride(plane, variable))
                steps = {v: k for v, k in boundary(plane, least).slopes.items() if v in own}
                return substitute(region, least, Form(steps | {least: 1.0}, 0.0), self.budget)
        return None

    def _try_witnesses(self, region: Region, variable: int, edges: list[Form]) -> Region:
        if splits := [split for edge in edges for split in self._splits(edge, variable)]:
            raise splits[0]
        # Past the last edge, every half-space that faces the other way holds, and no edge does.
        sign = edges[0].slopes[variable] if edges else 0.0
        terms = [term for edge in edges for term in self.quotients.witnesses(edge, variable)]
        options = [substitute(region, variable, term, self.budget) for term in terms]
        return join(False, [_at_infinity(region, variable, sign), *options])

    def _splits(self, edge: Form, variable: int) -> list[ResidueSplit]:
        """What it takes for the variable's slope to go evenly into the others, dividends aside."""
        own = stride(edge, variable)
        # Inner variables have higher numbers. Splitting outer ones first spares repeated work.
        return [
            ResidueSplit(other, own // math.gcd(own, stride(edge, other)))
            for other in sorted(edge.slopes)
            if other >= 0 and other not in self.dividends and stride(edge, other) % own
        ]


def _edges(region: Region, variable: int) -> list[Form]:
    """Half-spaces, all lower or all upper bounds of the variable, whose boundaries suffice."""
    if planes := [plane for plane in equations(region) if variable in plane.slopes]:
        return [min(planes, key=lambda plane: stride(plane, variable))]
    bounds = [space for space in half_spaces(region) if variable in space.slopes]
    lowers = [space for space in bounds if space.slopes[variable] > 0]
    uppers = [space for space in bounds if space.slopes[variable] < 0]
    return min(uppers, lowers, key=lambda side: _period_and_count(side, variable))


def _period_and_count(edges: list[Form], variable: int) -> tuple[int, int]:
    return math.lcm(*(stride(edge, variable) for edge in edges)), len(edges)


def _at_infinity(region: Region, variable: int, sign: float) -> Region:
    """The region as the variable runs off against `sign`; a sign of 0 has nothing against it."""
    match region:
        case Form(slopes) if variable in slopes:
            return slopes[variable] * sign <= 0
        case Junction(every, parts):
            return join(every, (_at_infinity(part, variable, sign) for part in parts))
    return region
