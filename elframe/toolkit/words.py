"""A grammar's terminals as lists of words, and an explanation as a row of them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, product
from math import prod
from re import _parser  # Lark reads its patterns with it too.
from typing import Any

from lark import Token
from lark.common import LexerConf
from lark.lexer import Lexer, TerminalDef

from elframe.errors import ElframeError

UNKNOWN = "$UNKNOWN"
MAX_TERMINAL_WORDS = 100_000

_WORD = re.compile(r"\S+")


class _Unlistable(Exception):
    """A pattern matches too much, or says what it matches in a way that gives no list."""


def words_of(terminal: TerminalDef) -> list[str]:
    """Every word that a terminal such as `"red" | "blue"` or `/gr[ae]y/` matches, in order."""
    pattern = terminal.pattern.to_regexp()
    name = f"/{pattern}/" if terminal.name.startswith("__") else terminal.name
    try:
        words = sorted(set(_matches(_parser.parse(pattern))))
    except (_Unlistable, re.error):
        raise ElframeError(
            f"The grammar's terminal {name} is not a choice of up to {MAX_TERMINAL_WORDS:,} words. "
            'Spell them out, as in "red" | "blue" or /[0-9]/, with no flags or endless repeats.'
        ) from None
    for word in words:
        if not _WORD.fullmatch(word):
            raise ElframeError(
                f"The grammar's terminal {name} matches {word!r}, which is not one word. "
                'In a rule, write each word as a string of its own, as in "at" "least".'
            )
    return words


def _matches(pattern: Iterable[tuple[Any, Any]]) -> list[str]:
    return _joined([_piece(str(kind), detail) for kind, detail in pattern])


def _piece(kind: str, detail: Any) -> list[str]:
    match kind, detail:
        case "LITERAL", code:
            return [chr(code)]
        case "RANGE", (first, last):
            return list(map(chr, range(first, last + 1)))
        case "IN", members:
            return [word for member in members for word in _matches([member])]
        case "BRANCH", (_, choices):
            return list(chain.from_iterable(map(_matches, choices)))
        case "SUBPATTERN", (_, 0, 0, inner):  # The zeros are flags.
            return _matches(inner)
        case "MAX_REPEAT", (least, most, inner) if most != _parser.MAXREPEAT:
            once = _matches(inner)
            return [word for times in range(least, most + 1) for word in _joined([once] * times)]
    raise _Unlistable


def _joined(pieces: Sequence[list[str]]) -> list[str]:
    if prod(map(len, pieces)) > MAX_TERMINAL_WORDS:
        raise _Unlistable
    return list(map("".join, product(*pieces)))


class WordLexer(Lexer):
    """Cuts at white space, so that a grammar sees the same tokens as a solver."""

    def __init__(self, settings: LexerConf) -> None:
        self._types: dict[str, str] = {}
        self._ignored: list[re.Pattern[str]] = []
        for terminal in settings.terminals:
            if terminal.name in settings.ignore:
                self._ignored.append(re.compile(terminal.pattern.to_regexp()))
                continue
            for word in words_of(terminal):
                if (other := self._types.setdefault(word, terminal.name)) != terminal.name:
                    raise ElframeError(
                        f"The grammar has the word {word!r} in two terminals, {other} and "
                        f"{terminal.name}. Write each choice that has it as a rule, with a name "
                        "in lower case."
                    )

    def lex(self, text: str) -> Iterator[Token]:  # type: ignore[override]
        position = 0
        while found := _WORD.search(text, position):
            word, (start, position) = found[0], found.span()
            if word not in self._types:
                word, position = self._before_ignored(text, start, position)
            if word:
                yield Token(self._types.get(word, UNKNOWN), word, start)

    def _before_ignored(self, text: str, start: int, end: int) -> tuple[str, int]:
        """The word, if any, up to what is to be skipped, as in `rice,`; and where to go on."""
        for pattern in self._ignored:
            for skipped in pattern.finditer(text, start):
                if skipped.start() >= end:
                    break
                word = text[start : skipped.start()]
                if skipped[0] and (not word or word in self._types):
                    return word, skipped.end()
        return text[start:end], end
