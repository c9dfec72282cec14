"""The axioms that a mental model can learn from, and the cases that they split into."""

from collections.abc import Iterator
from itertools import product
from pathlib import Path
from typing import TypeAlias

from elframe import ElframeError

from ..logic.syntax import (
    And,
    Atom,
    Equal,
    Forall,
    Formula,
    Greater,
    Iff,
    Node,
    Not,
    Or,
    Times,
    children,
    mentions,
    universal_form,
    walk,
)
from ..parser import Sentence

ARITHMETIC = Path(__file__).with_name("peano.axioms")
ORDER = Path(__file__).with_name("order.axioms")
MAX_SYMBOLS, MAX_ATOMS, MAX_VARIABLES = 60, 6, 4

Literal: TypeAlias = tuple[Atom, bool]
"""An atom, and whether it holds."""
Case: TypeAlias = tuple[Literal, ...]


def universal_axiom(axiom: Sentence) -> Forall:
    """The axiom with its quantifiers in front, if it is of a kind that can be trained on."""
    claim = universal_form(axiom.formula)
    if mentions(claim.body, Forall):
        raise refusal(
            axiom, "Only axioms whose quantifiers are all a leading forall can be learned"
        )
    atoms = sum(isinstance(node, Equal | Greater) for node in walk(claim))
    if _symbols(claim) > MAX_SYMBOLS or atoms > MAX_ATOMS or len(claim.names) > MAX_VARIABLES:
        limits = f"{MAX_VARIABLES} variables, {MAX_ATOMS} comparisons and {MAX_SYMBOLS} symbols"
        raise refusal(axiom, f"An axiom may have at most {limits}")
    return claim


def _symbols(node: Node) -> int:
    """The size of a node, with its multiples written out as sums."""
    if isinstance(node, Times):
        return max(1, node.left.value * (_symbols(node.right) + 1) - 1)
    return 1 + sum(map(_symbols, children(node)))


def refusal(axiom: Sentence, reason: str) -> ElframeError:
    return ElframeError(f"{axiom.place}: {reason}:\n  {axiom}")


def cases(formula: Formula, holds: bool) -> Iterator[Case]:
    """The ways in which a formula without quantifiers can come out as `holds`."""
    match formula:
        case Equal() | Greater():
            yield ((formula, holds),)
        case Not(body):
            yield from cases(body, not holds)
        case Iff(left, right):
            yield from cases(And(left, right if holds else Not(right)), True)
            yield from cases(Or(left, right if holds else Not(right)), False)
        case And(left, right) | Or(left, right) if isinstance(formula, And) == holds:
            yield from (a + b for a, b in product(cases(left, holds), cases(right, holds)))
        case And(left, right) | Or(left, right):
            yield from cases(left, holds)
            yield from cases(right, holds)
