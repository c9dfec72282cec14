"""Where a formula holds, given values for its free variables."""

from math import prod

import numpy as np

from elframe.arrays import Bools

from ..logic.syntax import Assignment, Atom, Forall, Formula, free_variables, truth
from .decision import contains
from .number_line import NumberLine
from .regions import Budget


def holds_on_line(line: NumberLine, formula: Formula, values: Assignment) -> Bools:
    """Where a formula holds as a number line reads it. Quantifiers range over all naturals."""
    names = list(dict.fromkeys(variable.name for variable in free_variables(formula)))
    shape = np.broadcast_shapes(*(np.shape(values[name]) for name in names))
    points = np.empty((*shape, len(names)), dtype=np.int64)
    for number, name in enumerate(names):
        points[..., number] = values[name]
    budget = Budget()
    region = line.read(formula, names, budget)
    return contains(region, points.reshape(prod(shape), len(names)), budget).reshape(shape)


def holds_exactly(formula: Formula, values: Assignment) -> Bools:
    """Where a formula holds in true arithmetic."""

    def leaf(part: Atom | Forall) -> Bools:
        return holds_on_line(NumberLine(), part, values)

    return truth(formula, leaf)
