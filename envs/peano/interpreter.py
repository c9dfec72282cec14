"""Tagging tuples with formulas, in true arithmetic or in a mental model."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from math import prod

import numpy as np

from elframe import Elements, ElframeError, Interpreter
from elframe.arrays import Bits, Bools, Floats
from elframe.bits import pick, unpack

from .logic.syntax import Assignment, Formula
from .logic.verdicts import Undecided
from .parser import parse
from .rules import CONNECTIVES, LARGEST, SINGLE_RULES, VARIABLES

_SHAPE = (LARGEST + 1,) * len(VARIABLES)
_SIZE = prod(_SHAPE)
_UNIVERSE = dict(zip(VARIABLES, np.indices(_SHAPE, sparse=True), strict=True))
_CACHED_CLAUSES = 2**13  # 64 MB


class FormulaInterpreter(Interpreter):
    """Tags where a formula `holds`, and abstains where it is ill formed or undecided.

    A clause is evaluated once, on the whole universe, and then looked up.
    """

    def __init__(self, holds: Callable[[Formula, Assignment], Bools]) -> None:
        self._holds = holds
        self._table = lru_cache(_CACHED_CLAUSES)(self._tabulate)

    def probabilities(self, explanations: Sequence[str], elements: Elements) -> Floats:
        rows, faulty, _ = self._rows(explanations, elements)
        probabilities = unpack(rows, len(elements)).astype(np.float32)
        probabilities[faulty] = np.nan
        return probabilities

    def tag(self, explanations: Sequence[str], elements: Elements) -> Bools:
        return unpack(self.bits(explanations, elements), len(elements))

    def bits(self, explanations: Sequence[str], elements: Elements) -> Bits:
        rows, _, fault = self._rows(explanations, elements)
        if fault:
            raise ElframeError(fault)
        return rows

    def _rows(self, explanations: Sequence[str], elements: Elements) -> tuple[Bits, Bools, str]:
        """Packed tags, which rows have none, and what is wrong with the first of those."""
        index: dict[str, int] = {}
        plans = [
            (index.setdefault(left, len(index)), index.setdefault(right, len(index)), either)
            for left, right, either in map(_clauses, explanations)
        ]
        lefts, rights, unions = np.array(plans, dtype=np.intp).reshape(-1, 3).T
        tables = [self._table(clause) for clause in index]
        clauses = _look_up(tables, elements)
        rows = clauses[lefts] & clauses[rights]
        chosen = np.flatnonzero(unions)
        rows[chosen] = clauses[lefts[chosen]] | clauses[rights[chosen]]

        faulty = np.array([isinstance(table, str) for table in tables], dtype=bool)
        fault = next((table for table in tables if isinstance(table, str)), "")
        return rows, faulty[lefts] | faulty[rights], fault

    def _tabulate(self, clause: str) -> Bits | str:
        """A clause's tags on the whole universe, or the reason why it has none."""
        try:
            tags = self._holds(parse(clause, VARIABLES), _UNIVERSE)
        except ElframeError as error:
            return str(error)
        except Undecided as reason:
            return f"This interpreter cannot judge {clause!r}: {reason}."
        return np.packbits(np.broadcast_to(tags, _SHAPE))


@lru_cache(2**16)
def _clauses(explanation: str) -> tuple[str, str, bool]:
    """Two clauses and whether `or` joins them. Any other formula is its own conjunction."""
    for connective in CONNECTIVES:
        left, _, right = explanation.partition(f" {connective} ")
        if left in SINGLE_RULES and right in SINGLE_RULES:
            return left, right, connective == "or"
    return explanation, explanation, False


def _look_up(tables: Sequence[Bits | str], elements: Elements) -> Bits:
    """Each table's packed tags for the elements. A reason in place of a table gives zeros."""
    numbers = elements.lookup([int(symbol[0]) for symbol in elements.alphabet], pad=-1)
    places = tuple(numbers.reshape(-1, len(VARIABLES)).T)
    columns = np.asarray(np.ravel_multi_index(places, _SHAPE))
    whole = [table for table in tables if not isinstance(table, str)]
    found = np.array(whole, dtype=np.uint8).reshape(len(whole), _SIZE // 8)
    if not np.array_equal(columns, np.arange(_SIZE)):
        found = np.packbits(pick(found, columns), axis=1)
    rows = np.zeros((len(tables), found.shape[1]), dtype=np.uint8)
    rows[[not isinstance(table, str) for table in tables]] = found
    return rows
