"""The grammar's trees to formulas. Derived signs and shorthands become the basic ones."""

from collections.abc import Callable
from functools import reduce
from typing import Any

from lark import Token, Tree, v_args
from lark.exceptions import VisitError
from lark.visitors import Transformer_NonRecursive

from elframe.errors import ElframeError, point_at

from .syntax import (
    And,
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
    negate,
)

MAX_DIGITS = 30

_RELATIONS: dict[str, Callable[[Term, Term], Formula]] = {
    "EQUAL": Equal,
    "GREATER": Greater,
    "LESS": lambda left, right: Greater(right, left),
    "UNEQUAL": lambda left, right: Not(Equal(left, right)),
    "AT_LEAST": lambda left, right: Not(Greater(right, left)),
    "AT_MOST": lambda left, right: Not(Greater(left, right)),
}


def error_at(problem: str, text: str, start: int, width: int = 1) -> ElframeError:
    return ElframeError(f"{problem}\n{point_at(text, start, width)}")


@v_args(inline=True)
class FormulaBuilder(Transformer_NonRecursive[Token, Formula]):
    """One entry for each rule and alias in the grammar."""

    successor, plus, multiple = Successor, Plus, Times
    both, either, equivalent = And, Or, Iff

    def __init__(self, text: str) -> None:
        super().__init__()
        self._text = text

    def build(self, tree: Tree[Token]) -> Formula:
        try:
            return self.transform(tree)
        except VisitError as error:
            raise error.orig_exc from None

    def variable(self, name: Token) -> Term:
        return Variable(str(name), name.start_pos or 0)

    def numeral(self, digits: Token) -> Numeral:
        return self._within_limit(int(digits.replace(",", "")), digits)

    def power(self, base: Token, exponent: Token) -> Numeral:
        # Past this exponent even a power of 2 is too large, and need not be worked out.
        capped = min(self.numeral(exponent).value, 4 * MAX_DIGITS)
        return self._within_limit(self.numeral(base).value ** capped, exponent)

    def times(self, left: Term, sign: Token, right: Term) -> Term:
        for factor, term in ((left, right), (right, left)):
            if (count := _constant(factor)) is not None:
                return Times(self._within_limit(count, sign), term)
        raise self._error("A product is a repeated sum, so one side must be a number.", sign)

    def atom(self, *chain: Any) -> Formula:
        """Terms with signs between them: `x < y < z` compares each with the next."""
        links = zip(chain[::2], chain[1::2], chain[2::2], strict=False)
        return reduce(And, [_RELATIONS[sign.type](left, right) for left, sign, right in links])

    def negation(self, body: Formula) -> Formula:
        return negate(body)

    def implies(self, premise: Formula, conclusion: Formula) -> Formula:
        return Or(negate(premise), conclusion)

    def quantified(self, quantifier: Token, *parts: Any) -> Formula:
        *tokens, body = parts
        names = tuple(dict.fromkeys(map(str, tokens)))
        if quantifier.type == "FORALL":
            return Forall(names, body)
        return Not(Forall(names, negate(body)))

    def bound(self, *chain: Any) -> tuple[str, Formula]:
        """The variable that `x < 9` or `0 < x < 9` introduces, and its range."""
        match chain:
            case (Variable(name), _, _) | (_, _, Variable(name), _, _):
                return name, self.atom(*chain)
        raise self._error("Write a quantifier's bound as x < 9, or as 0 < x < 9.", chain[1])

    def bounded(self, quantifier: Token, *parts: Any) -> Formula:
        *bounds, body = parts
        names, ranges = zip(*bounds, strict=True)
        connective = self.implies if quantifier.type == "FORALL" else And
        return self.quantified(quantifier, *names, connective(reduce(And, ranges), body))

    def _within_limit(self, value: int, source: Token) -> Numeral:
        if value >= 10**MAX_DIGITS:
            raise self._error(f"Too large: a number may have {MAX_DIGITS} digits at most.", source)
        return Numeral(value)

    def _error(self, problem: str, token: Token) -> ElframeError:
        return error_at(problem, self._text, token.start_pos or 0, len(token))


def _constant(term: Term) -> int | None:
    """The number that a term spells, unless it has a variable."""
    match term:
        case Numeral(value):
            return value
        case Successor(inner) if (value_of_inner := _constant(inner)) is not None:
            return value_of_inner + 1
        case Plus(left, right) | Times(left, right):
            first, second = _constant(left), _constant(right)
            if first is not None and second is not None:
                return first + second if isinstance(term, Plus) else first * second
    return None
