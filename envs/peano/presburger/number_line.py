"""Reading formulas on a number line, where each atom is a half-space or a slab."""

import math
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from itertools import count

from attrs import frozen

from ..logic.syntax import (
    And,
    Atom,
    Equal,
    Forall,
    Formula,
    Greater,
    Iff,
    Not,
    Numeral,
    Or,
    Plus,
    Successor,
    Term,
    Times,
    Variable,
    repeated_sum,
    walk,
)
from .forms import ROUNDING, Form, half_space
from .regions import Budget, Quantified, Region, complement, join


@frozen
class NumberLine:
    """What S, + and > do to positions on a line: a slope for each argument, then an offset.

    Each is off by at most `tolerance`. The defaults are those of true arithmetic.
    """

    successor: tuple[float, ...] = (1.0, 1.0)
    plus: tuple[float, ...] = (1.0, 1.0, 0.0)
    greater: tuple[float, ...] = (1.0, -1.0, -0.5)
    tolerance: float = 0.0

    def read(self, formula: Formula, free: Sequence[str], budget: Budget) -> Region:
        """Where `formula` holds. Its `free` variables are numbered in order, from 0."""
        fresh = count(len(free))

        def region(part: Formula, scope: Mapping[str, int]) -> Region:
            budget.spend(4 * len(list(walk(part))) if isinstance(part, Greater | Equal) else 1)
            match part:
                case Greater():
                    return half_space(self._level(part, scope))
                case Equal():
                    # Points are equal when they are less than half a step apart.
                    apart = self._level(part, scope)
                    sides = apart, apart.negated()
                    return join(True, [half_space(side.shifted(0.5)) for side in sides])
                case Not(body):
                    return complement(region(body, scope), budget)
                case And(left, right) | Or(left, right):
                    return join(isinstance(part, And), [region(left, scope), region(right, scope)])
                case Iff(left, right):
                    return region(Or(And(left, right), And(Not(left), Not(right))), scope)
                case Forall(names, body):
                    bound = {name: next(fresh) for name in names}
                    failing = complement(region(body, {**scope, **bound}), budget)
                    numbers = tuple(bound.values())
                    return Quantified(True, numbers, complement(naturals(numbers, failing), budget))

        return region(formula, _numbered(free))

    def require_precision(self, atom: Atom, largest: Mapping[str, float]) -> None:
        """Raises unless errors are too small to flip the atom, for values up to `largest`."""
        level = self._level(atom, _numbered(largest))
        margin = abs(math.remainder(self.greater[-1], 1.0)) if isinstance(atom, Greater) else 0.5
        level.require_precision(dict(enumerate(largest.values())), margin)

    def _level(self, atom: Atom, scope: Mapping[str, int]) -> Form:
        """The score of a comparison, or how far apart the sides of an equation are."""
        left, right = self._position(atom.left, scope), self._position(atom.right, scope)
        if isinstance(atom, Greater):
            return self._apply(self.greater, left, right)
        return left.plus(right, -1.0)

    def _position(self, term: Term, scope: Mapping[str, int]) -> Form:
        add = partial(self._apply, self.plus)
        match term:
            case Variable(name):
                return Form({scope[name]: 1.0}, 0.0)
            case Numeral(value):
                return Form({}, float(value), {}, value * ROUNDING)
            case Successor(inner):
                return self._apply(self.successor, self._position(inner, scope))
            case Plus(left, right):
                return add(self._position(left, scope), self._position(right, scope))
            case Times(Numeral(copies), inner):
                return repeated_sum(copies, self._position(inner, scope), add, Form({}, 0.0))

    def _apply(self, weights: tuple[float, ...], *arguments: Form) -> Form:
        *slopes, offset = weights
        form = Form({}, offset, {}, self.tolerance)
        for slope, argument in zip(slopes, arguments, strict=True):
            form = form.plus(argument, slope, self.tolerance)
        return form


def _numbered(names: Iterable[str]) -> dict[str, int]:
    return {name: number for number, name in enumerate(names)}


def naturals(variables: Iterable[int], region: Region) -> Region:
    """The part of a region where none of the variables is negative."""
    return join(True, [region, *(Form({variable: 1.0}, 0.5) for variable in variables)])
