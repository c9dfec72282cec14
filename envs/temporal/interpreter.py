"""What formulas mean."""

from collections.abc import Sequence

import numpy as np

from elframe import Elements, ExactInterpreter, Language
from elframe.arrays import Bits, Bools
from elframe.bits import unpack

from .operators import BINARY, UNARY, Truths, first_steps, propositions

_UNUSUALLY_LONG = 50


class TemporalInterpreter(ExactInterpreter):
    """Evaluates a formula as it reads it, which is far quicker than to make a syntax tree."""

    def __init__(self, language: Language) -> None:
        self._language = language

    def tag(self, explanations: Sequence[str], elements: Elements) -> Bools:
        return unpack(self.bits(explanations, elements), len(elements))

    def bits(self, explanations: Sequence[str], elements: Elements) -> Bits:
        atoms, first = propositions(elements), first_steps(elements)
        rows = np.empty((len(explanations), -(-len(elements) // 8)), dtype=np.uint8)
        for row, explanation in zip(rows, explanations, strict=True):
            row[:] = np.packbits(self._truths(explanation, atoms) & first)
        return rows

    def _truths(self, explanation: str, atoms: dict[str, Truths]) -> Truths:
        unread = explanation.split()[::-1]
        if len(unread) > _UNUSUALLY_LONG:
            self._language.parse(explanation)  # It has a limit, which keeps recursion shallow.
        try:
            truths = _operand(unread, atoms)
            if unread:
                truths = BINARY[unread.pop()](truths, _operand(unread, atoms))
            if not unread:
                return truths
        except LookupError:
            pass
        self._language.parse(explanation)  # Its error points at the fault.
        raise AssertionError(f"The grammar allows {explanation!r}, which has no meaning.")


def _operand(unread: list[str], atoms: dict[str, Truths]) -> Truths:
    """Takes an operand off the stack of words. Raises a `LookupError` if there is none."""
    word = unread.pop()
    if word in UNARY:
        return UNARY[word](_operand(unread, atoms))
    if word != "(":
        return atoms[word]
    left = _operand(unread, atoms)
    truths = BINARY[unread.pop()](left, _operand(unread, atoms))
    if unread.pop() != ")":
        raise LookupError
    return truths
