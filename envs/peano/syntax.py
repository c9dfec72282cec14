"""The syntax tree of first-order arithmetic, and the walks over it that every model shares."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any, TypeAlias

from attrs import field, frozen

from elframe.arrays import Bools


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


Term: TypeAlias = Variable | Numeral | Successor | Plus
Atom: TypeAlias = Equal | Greater
Formula: TypeAlias = Atom | Not | And | Or | Iff | Forall
Node: TypeAlias = Term | Formula


def negate(formula: Formula) -> Formula:
    return formula.body if isinstance(formula, Not) else Not(formula)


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

    def fill(node: Any) -> Any:
        match node:
            case Variable(name) if name in values:
                return Numeral(values[name])
            case Forall(names, body):
                rest = {name: value for name, value in values.items() if name not in names}
                return Forall(names, instantiate(body, rest))
        return type(node)(*map(fill, parts)) if (parts := children(node)) else node

    filled: Formula = fill(formula)
    return filled


def universal_form(sentence: Formula) -> Forall:
    """The same claim with its universal quantifiers drawn to the front.

    A quantifier stays where it is if it claims existence, or reuses a name already drawn out.
    """
    drawn: list[str] = []

    def draw(formula: Formula, asserted: bool) -> Formula:
        match formula:
            case Forall(names, body) if asserted and set(names).isdisjoint(drawn):
                drawn.extend(names)
                return draw(body, asserted)
            case Not(body):
                return negate(draw(body, not asserted))
            case And(left, right) | Or(left, right):
                return type(formula)(draw(left, asserted), draw(right, asserted))
        return formula

    body = draw(sentence, True)
    return Forall(tuple(drawn), body)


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
