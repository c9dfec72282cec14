"""The syntax tree of first-order arithmetic, and the walks over it that every model shares."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any, TypeAlias, TypeVar

from attrs import field, frozen

from elframe.arrays import Bools, Ints

T = TypeVar("T")


@frozen
class Variable:
    name: str
    column: int = field(default=0, eq=False, repr=False)  # for pointing at a free one


@frozen
class Numeral:
    value: int


@frozen
class Successor:
    term: "Term"


@frozen
class Plus:
    left: "Term"
    right: "Term"


@frozen
class Times:
    """A sum of `left` copies of a term. No model has a multiplication: see `repeated_sum`."""

    left: Numeral
    right: "Term"


@frozen
class Equal:
    left: "Term"
    right: "Term"


@frozen
class Greater:
    left: "Term"
    right: "Term"


@frozen
class Not:
    body: "Formula"


@frozen
class And:
    left: "Formula"
    right: "Formula"


@frozen
class Or:
    left: "Formula"
    right: "Formula"


@frozen
class Iff:
    left: "Formula"
    right: "Formula"


@frozen
class Forall:
    """The only quantifier: `exists x . P` is kept as `not forall x . not P`."""

    names: tuple[str, ...]
    body: "Formula"


Term: TypeAlias = Variable | Numeral | Successor | Plus | Times
Atom: TypeAlias = Equal | Greater
Formula: TypeAlias = Atom | Not | And | Or | Iff | Forall
Node: TypeAlias = Term | Formula
Assignment: TypeAlias = Mapping[str, Ints]
"""A natural for each variable, or arrays of them that broadcast together."""


def negate(formula: Formula) -> Formula:
    return formula.body if isinstance(formula, Not) else Not(formula)


def repeated_sum(count: int, value: T, plus: Callable[[T, T], T], zero: T) -> T:
    """What `Times` means under any addition. Doubling keeps it short for a large count."""
    total = value if count else zero
    for bit in f"{count:b}"[1:]:
        total = plus(total, total)
        if bit == "1":
            total = plus(total, value)
    return total


def children(node: Node) -> tuple[Node, ...]:
    match node:
        case Variable() | Numeral():
            return ()
        case Successor(child) | Not(child) | Forall(_, child):
            return (child,)
    return node.left, node.right


def walk(node: Node) -> Iterator[Node]:
    pending = [node]
    while pending:
        yield (node := pending.pop())
        pending += children(node)


def mentions(node: Node, *kinds: type[Node]) -> bool:
    """Whether any part is of one of these kinds. A multiple counts as a sum."""
    kinds += (Times,) if Plus in kinds else ()
    return any(isinstance(part, kinds) for part in walk(node))


def free_variables(node: Node, bound: tuple[str, ...] = ()) -> Iterator[Variable]:
    """Every occurrence of a variable that nothing binds, from left to right."""
    if isinstance(node, Variable) and node.name not in bound:
        yield node
    if isinstance(node, Forall):
        bound += node.names
    for child in children(node):
        yield from free_variables(child, bound)


def instantiate(formula: Formula, values: Mapping[str, int]) -> Formula:
    """The formula with numerals in place of some of its free variables."""
    return _replace(formula, {name: Numeral(value) for name, value in values.items()})


def _replace(formula: Formula, terms: Mapping[str, Term]) -> Formula:
    def fill(node: Any) -> Any:
        match node:
            case Variable(name) if name in terms:
                return terms[name]
            case Forall(names, body):
                rest = {name: term for name, term in terms.items() if name not in names}
                return Forall(names, _replace(body, rest))
        return type(node)(*map(fill, parts)) if (parts := children(node)) else node

    filled: Formula = fill(formula)
    return filled


def universal_form(sentence: Formula) -> Forall:
    """The same claim with its universal quantifiers drawn to the front.

    A quantifier stays where it is if it claims existence. One that reuses a name gets a prime.
    """

    def draw(formula: Formula, asserted: bool, drawn: tuple[str, ...]) -> Forall:
        match formula:
            case Forall() if asserted:
                renamed = _primed(formula, drawn)
                return draw(renamed.body, asserted, drawn + renamed.names)
            case Not(body):
                inner = draw(body, not asserted, drawn)
                return Forall(inner.names, negate(inner.body))
            case And(left, right) | Or(left, right):
                first = draw(left, asserted, drawn)
                # Two claims that must both hold of everything can share their variables.
                shared = isinstance(formula, And) == asserted
                second = draw(right, asserted, drawn if shared else first.names)
                names = tuple(dict.fromkeys(first.names + second.names))
                return Forall(names, type(formula)(first.body, second.body))
        return Forall(drawn, formula)

    return draw(sentence, True, ())


def _primed(claim: Forall, taken: tuple[str, ...]) -> Forall:
    """The same claim, with fresh names for those of its variables whose names are taken."""
    for old in [name for name in claim.names if name in taken]:
        bound = {name for node in walk(claim) if isinstance(node, Forall) for name in node.names}
        new = old
        while new in taken or new in bound:
            new += "'"
        names = tuple(new if name == old else name for name in claim.names)
        claim = Forall(names, _replace(claim.body, {old: Variable(new)}))
    return claim


def truth(formula: Formula, leaf: Callable[[Atom | Forall], Bools]) -> Bools:
    """Apply the connectives to the truth values that `leaf` gives atoms and quantified parts."""
    match formula:
        case Not(body):
            return ~truth(body, leaf)
        case And(left, right):
            return truth(left, leaf) & truth(right, leaf)
        case Or(left, right):
            return truth(left, leaf) | truth(right, leaf)
        case Iff(left, right):
            return ~(truth(left, leaf) ^ truth(right, leaf))
    return leaf(formula)
