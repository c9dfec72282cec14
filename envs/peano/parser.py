"""Text to syntax trees, with errors that point at their cause."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

from attrs import frozen
from lark import Lark, Token, Tree, UnexpectedCharacters, UnexpectedInput, UnexpectedToken

from elframe.errors import ElframeError, located
from elframe.jsonl import open_text

from .logic.builder import FormulaBuilder, error_at
from .logic.syntax import Formula, free_variables

GRAMMAR = Path(__file__).with_name("formulas.lark")
MAX_CHARACTERS = 4000
MAX_NESTING = 120
MAX_VARIABLES = 64

# How to name what could have come next. Each key stands for every spelling of its kind.
_EXPECTED = {
    "NUMERAL": "a term",
    "FORALL": "a quantifier",
    "_NOT": "'not'",
    "PLUS": "'+'",
    "EQUAL": "a comparison (=, !=, <, <=, >, >=)",
    "_AND": "a connective (and, or, ->, <->)",
    "_DOT": "'.'",
    "_THEN": "'then'",
    "RPAR": "')'",
    "$END": "the end",
}
# What to write for signs that the language lacks.
_ADVICE = {
    ("-", "−"): "The naturals have no subtraction: for x - y = z, write x = z + y.",
    ("/", "÷", "div"): "There is no division: for x / 3 = y, write x = 3y.",
    ("%", "mod", "≡"): "There is no remainder: for x % 3 = 1, write exists q . x = 3q + 1.",
    ("|", "∣", "divides"): "To say that 3 divides x, write exists q . x = 3q.",
    ("^", "**", "²", "³"): "Only a numeral has powers, as in 2^24.",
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
    formula = FormulaBuilder(text).build(parse_tree(text))
    for stray in free_variables(formula, tuple(free)):
        advice = f"Use {', '.join(free)}, or bind" if free else "Bind"
        problem = f"{stray.name!r} is a free variable. {advice} it with forall or exists."
        raise error_at(problem, text, stray.column, len(stray.name))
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
    """The grammar's own tree for `text`, which is not too long or too deep."""
    if len(text) > MAX_CHARACTERS:
        raise ElframeError(f"Too long: {len(text):,} characters; the limit is {MAX_CHARACTERS:,}.")
    try:
        tree = _parser().parse(text)
    except UnexpectedCharacters as error:
        problem = f"Unknown sign {error.char!r}. Expected {_expected(error)}.{_advice(error.char)}"
        raise error_at(problem, text, error.pos_in_stream or 0) from None
    except UnexpectedToken as error:
        expected, token = _expected(error), error.token
        if token.type == "$END":
            raise error_at(f"Expected {expected}, but the text ends.", text, len(text)) from None
        problem = f"Expected {expected}, not {token.value!r}.{_advice(token.value)}"
        raise error_at(problem, text, token.start_pos or 0, len(token)) from None
    _check_limits(tree)
    return tree


def _expected(error: UnexpectedInput) -> str:
    accepted = error.interactive_parser.accepts()  # type: ignore[no-untyped-call]
    # A bound such as 0 < x may start with any term, but what a quantifier wants is a variable.
    last = error.interactive_parser.parser_state.value_stack[-1:]
    if any(isinstance(token, Token) and token.type in ("FORALL", "EXISTS") for token in last):
        return "a variable"
    wanted = [words for terminal, words in _EXPECTED.items() if terminal in accepted]
    return " or ".join(wanted) or "'('"


def _advice(sign: str) -> str:
    return "".join(f" {advice}" for signs, advice in _ADVICE.items() if sign in signs)


def _check_limits(tree: Tree[Token]) -> None:
    # A quantifier's children are its sign, one for each variable, and its body.
    quantifiers = tree.find_pred(lambda node: node.data in ("quantified", "bounded"))
    if sum(len(node.children) - 2 for node in quantifiers) > MAX_VARIABLES:
        raise ElframeError(f"Too many variables: at most {MAX_VARIABLES} may be quantified.")
    level = [tree]
    for _ in range(MAX_NESTING):
        level = [child for node in level for child in node.children if isinstance(child, Tree)]
    if level or any(len(node.children) > MAX_NESTING for node in tree.iter_subtrees()):
        raise ElframeError(f"Too deep: operators may nest or chain {MAX_NESTING} times at most.")
