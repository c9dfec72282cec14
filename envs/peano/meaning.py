"""Where a formula holds, given values for its free variables."""

from collections.abc import Callable, Mapping
from math import prod
from typing import TypeAlias

import numpy as np

from elframe.arrays import Bools, Ints

from .line import NumberLine
from .quantifiers import contains
from .regions import Budget
from .syntax import Atom, Forall, Formula, free_variables, truth

Values: TypeAlias = Mapping[str, Ints]
"""A natural for each variable, or arrays of them that broadcast together."""
Meaning: TypeAlias = Callable[[Formula, Values], Bools]


def on_line(line: NumberLine, formula: Formula, values: Values) -> Bools:
    """Where a formula holds as a number line reads it. Quantifiers range over all naturals."""
    names = list(dict.fromkeys(variable.name for variable in free_variables(formula)))
    shape = np.broadcast_shapes(*(np.shape(values[name]) for name in names))
    points = np.empty((*shape, len(names)), dtype=np.int64)
    for number, name in enumerate(names):
        points[..., number] = values[name]
    budget = Budget()
    region = line.read(formula, names, budget)
    return contains(region, points.reshape(prod(shape), len(names)), budget).reshape(shape)


def exact_meaning(formula: Formula, values: Values) -> Bools:
    """Where a formula holds in true arithmetic."""

    def leaf(part: Atom | Forall) -> Bools:
        return on_line(NumberLine(), part, values)

    return truth(formula, leaf)
