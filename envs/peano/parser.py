"""Text to syntax trees, with errors that point at their cause."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

from attrs import frozen
from lark import Lark, Token, Tree, UnexpectedCharacters, UnexpectedInput, UnexpectedToken, v_args
from lark.visitors import Transformer_NonRecursive

from elframe.errors import ElframeError, located, point_at
from elframe.jsonl import open_text

from .logic.syntax import (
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
    Variable,
    free_variables,
    negate,
)

GRAMMAR = Path(__file__).with_name("formulas.lark")
MAX_CHARACTERS = 4000
MAX_NESTING = 120
MAX_VARIABLES = 64
MAX_DIGITS = 30

# How to name what could have come next. Each key stands for every spelling of its kind.
_EXPECTED = {
    "NUMERAL": "a term",
    "FORALL": "a quantifier",
    "NOT": "'not'",
    "PLUS": "'+'",
    "EQUAL": "a comparison (=, !=, <, <=, >, >=)",
    "AND": "a connective (and, or, ->, <->)",
    "DOT": "'.'",
    "RPAR": "')'",
    "$END": "the end",
}


@frozen
class Sentence:
    """A formula without free variables, with its text and the place where it was written."""

    text: str
    formula: Formula
    place: str

    def __str__(self) -> str:
        """The text on one line. White space is the only control code that parses."""
        return " ".join(self.text.split())


def parse(text: str, free: Sequence[str] = ()) -> Formula:
    """The formula that `text` spells, in which only the names in `free` may be unbound."""
    formula = _Builder().transform(parse_tree(text))
    for stray in free_variables(formula, tuple(free)):
        advice = f"Use {', '.join(free)}, or bind" if free else "Bind"
        problem = f"{stray.name!r} is a free variable. {advice} it with forall or exists."
        raise _error(problem, text, stray.column, len(stray.name))
    return formula


def parse_sentence(text: str, place: str = "Sentence") -> Sentence:
    with located(place):
        return Sentence(text, parse(text), place)


def read_sentences(path: Path) -> list[Sentence]:
    """A file's sentences, one a line. Blank lines, and anything after `#`, are skipped."""
    with open_text(path) as file:
        lines = file.readlines()
    sentences = [
        parse_sentence(text, f"{path}, line {number}")
        for number, line in enumerate(lines, 1)
        if (text := line.partition("#")[0].strip())
    ]
    if not sentences:
        raise ElframeError(f"{path} holds no sentences. Write one on each line.")
    return sentences


@cache
def _parser() -> Lark:
    # The basic lexer reserves the keywords everywhere, so that none can name a variable.
    return Lark(GRAMMAR.read_text(encoding="utf-8"), parser="lalr", lexer="basic")


def parse_tree(text: str) -> Tree[Token]:
    """The grammar's own tree for `text`, which is within every limit."""
    if len(text) > MAX_CHARACTERS:
        raise ElframeError(f"Too long: {len(text):,} characters; the limit is {MAX_CHARACTERS:,}.")
    try:
        tree = _parser().parse(text)
    except UnexpectedCharacters as error:
        problem = f"Unknown sign {error.char!r}. Expected {_expected(error)}."
        raise _error(problem, text, error.pos_in_stream or 0) from None
    except UnexpectedToken as error:
        expected, token = _expected(error), error.token
        if token.type == "$END":
            raise _error(f"Expected {expected}, but the text ends.", text, len(text)) from None
        problem = f"Expected {expected}, not {token.value!r}."
        raise _error(problem, text, token.start_pos or 0, len(token)) from None
    _check_limits(tree, text)
    return tree


def _expected(error: UnexpectedInput) -> str:
    accepted = error.interactive_parser.accepts()  # type: ignore[no-untyped-call]
    wanted = [words for terminal, words in _EXPECTED.items() if terminal in accepted]
    return " or ".join(wanted) or ("a variable" if "NAME" in accepted else "'('")


def _check_limits(tree: Tree[Token], text: str) -> None:
    level = [tree]
    for _ in range(MAX_NESTING):
        level = [child for node in level for child in node.children if isinstance(child, Tree)]
    if level:
        raise ElframeError(f"Too deep: operators may nest or chain {MAX_NESTING} times at most.")
    if sum(len(names.children) for names in tree.find_data("names")) > MAX_VARIABLES:
        raise ElframeError(f"Too many variables: at most {MAX_VARIABLES} may be quantified.")
    for numeral in tree.find_data("numeral"):
        (digits,) = numeral.children
        if isinstance(digits, Token) and len(digits) > MAX_DIGITS:
            problem = f"Too large: a numeral may have {MAX_DIGITS} digits at most."
            raise _error(problem, text, digits.start_pos or 0, len(digits))


def _error(problem: str, text: str, start: int, width: int = 1) -> ElframeError:
    return ElframeError(f"{problem}\n{point_at(text, start, width)}")


@v_args(inline=True)
class _Builder(Transformer_NonRecursive[Token, Formula]):
    """One entry for each alias in the grammar. Derived signs become the basic ones."""

    successor, plus, equal, greater = Successor, Plus, Equal, Greater
    both, either, equivalent, forall = And, Or, Iff, Forall

    def variable(self, name: Token) -> Term:
        return Variable(str(name), name.start_pos or 0)

    def numeral(self, digits: Token) -> Term:
        return Numeral(int(digits))

    def less(self, left: Term, right: Term) -> Formula:
        return Greater(right, left)

    def unequal(self, left: Term, right: Term) -> Formula:
        return Not(Equal(left, right))

    def at_least(self, left: Term, right: Term) -> Formula:
        return Not(Greater(right, left))

    def at_most(self, left: Term, right: Term) -> Formula:
        return Not(Greater(left, right))

    def negation(self, body: Formula) -> Formula:
        return negate(body)

    def implies(self, premise: Formula, conclusion: Formula) -> Formula:
        return Or(negate(premise), conclusion)

    def names(self, *names: Token) -> tuple[str, ...]:
        return tuple(dict.fromkeys(map(str, names)))

    def exists(self, names: tuple[str, ...], body: Formula) -> Formula:
        return Not(Forall(names, negate(body)))
