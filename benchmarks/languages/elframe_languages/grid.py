"""A grid of 3 by 4, given as one row: `every cross is above a ring or at_most 3 star`."""

import numpy as np

from elframe import Compositional, Elements, Environment, Grammar, Sequences
from elframe.arrays import Bools, Ints

ROWS, COLUMNS = 3, 4
CELLS = {"x": ("cross",), "o": ("ring",), "*": ("star",), ".": ("blank",)}

GRAMMAR = """
start: fact
     | fact "and" fact -> both
     | fact "or" fact  -> either

fact: QUANTIFIER LINE "has" AMOUNT mark      -> lines
    | edge "has" AMOUNT mark                 -> on_edge
    | QUANTIFIER mark "is" RELATION "a" mark -> related
    | BOUND NUMBER mark                      -> counted
    | "more" mark "than" mark                -> more

edge: "top" | "bottom" | "left" | "right"
mark: "cross" | "ring" | "star"

QUANTIFIER: "some" | "every"
LINE: "row" | "column"
AMOUNT: "no" | "one" | "several"
RELATION: "above" | "below" | "beside"
BOUND: "at_least" | "at_most"
NUMBER: "2".."5"
"""

_EDGES = {"top": (0, 0), "bottom": (-1, 0), "left": (0, 1), "right": (-1, 1)}  # Index and axis.
_AMOUNTS = {"no": 0, "one": 1, "several": 2}


class Meaning(Compositional):
    """Marks are `[rows, columns, grids]`."""

    def mark(self, grids: Elements, name: str) -> Bools:
        return np.ascontiguousarray(grids.has(name).T).reshape(ROWS, COLUMNS, len(grids))

    def lines(
        self, grids: Elements, quantifier: str, line: str, _: str, amount: str, mark: Bools
    ) -> Bools:
        fitting = _count(mark, 1 if line == "row" else 0).clip(max=2) == _AMOUNTS[amount]
        return np.asarray(fitting.any(axis=0) if quantifier == "some" else fitting.all(axis=0))

    def on_edge(self, grids: Elements, edge: str, _: str, amount: str, mark: Bools) -> Bools:
        return np.asarray(
            _count(np.asarray(mark.take(*_EDGES[edge])), 0).clip(max=2) == _AMOUNTS[amount]
        )

    def related(
        self,
        grids: Elements,
        quantifier: str,
        mark: Bools,
        _is: str,
        relation: str,
        _a: str,
        other: Bools,
    ) -> Bools:
        """Each relation holds between cells that touch."""
        around = np.pad(other, [(1, 1), (1, 1), (0, 0)])
        near = {
            "above": around[2:, 1:-1],
            "below": around[:-2, 1:-1],
            "beside": around[1:-1, 2:] | around[1:-1, :-2],
        }[relation]
        if quantifier == "some":
            return np.asarray((mark & near).any(axis=(0, 1)))
        return np.asarray((~mark | near).all(axis=(0, 1)))

    def counted(self, grids: Elements, bound: str, number: str, mark: Bools) -> Bools:
        count = _count(mark)
        return np.asarray(count >= int(number) if bound == "at_least" else count <= int(number))

    def more(self, grids: Elements, _more: str, mark: Bools, _than: str, other: Bools) -> Bools:
        return np.asarray(_count(mark) > _count(other))

    def both(self, grids: Elements, left: Bools, _: str, right: Bools) -> Bools:
        return left & right

    def either(self, grids: Elements, left: Bools, _: str, right: Bools) -> Bools:
        return left | right


def _count(mark: Bools, axis: int | tuple[int, int] = (0, 1)) -> Ints:
    return np.asarray(mark.sum(axis=axis, dtype=np.int8))


def build(options: object = None) -> Environment:
    language = Grammar(GRAMMAR)
    universe = Sequences(CELLS, ROWS * COLUMNS, attributes=CELLS)
    return Environment(universe, language, Meaning(language), element_sample=2**15)
