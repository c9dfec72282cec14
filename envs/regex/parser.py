"""Reading a pattern, typed as `re` takes it or as tokens with spaces between them."""

import re
from itertools import accumulate
from typing import NoReturn

from elframe import ElframeError
from elframe.errors import point_at

from .characters import ANY, CODES, SHORTHANDS, CharSet, span
from .syntax import Chars, Pattern, alternate, concatenate, expanded_size, repeat

MAX_DEPTH = 50
MAX_SIZE = 20_000
"""Counts multiply when they nest, so without a bound a short pattern could fill the memory."""

ESCAPES = {r"\a": "\a", r"\t": "\t", r"\n": "\n", r"\v": "\v", r"\f": "\f", r"\r": "\r"}
SIGNS: dict[str, tuple[int, int | None]] = {"?": (0, 1), "*": (0, None), "+": (1, None)}

_CHARACTER = re.compile(r"\\x[0-9A-Fa-f]{2}|\\.|[^\\]", re.DOTALL)
_COUNT = re.compile(r"[?*+]|\{(?:[0-9]+|[0-9]*,[0-9]*)\}")
_OPENING = re.compile(r"\((?:\?:)?")
_RANGE_SIGN = re.compile(r"-(?=[^\]])")
_FINAL_ANCHOR = re.compile(r"\$(?=\||\Z)")


def join(explanation: str) -> str:
    """The pattern for `re.fullmatch` under `re.DOTALL` that an explanation's tokens spell."""
    return "".join(explanation.split())


def parse(explanation: str) -> Pattern:
    """Raises an `ElframeError` that points at any fault."""
    return _Parser(explanation).pattern()


class _Parser:
    """Recursive descent, over the joined text."""

    def __init__(self, explanation: str) -> None:
        self._explanation, self._text = explanation, join(explanation)
        self._at = 0
        self._starts: set[int] = set()
        """Where a bracket, a bar, a count or an atom starts."""

    def pattern(self) -> Pattern:
        if not self._text:
            raise ElframeError("The pattern is empty. Write () for the empty string.")
        pattern = self._alternation(0)
        if self._at < len(self._text):
            self._fail("This bracket closes no group", self._at)
        self._check_words()
        if expanded_size(pattern) > MAX_SIZE:
            raise ElframeError(f"With its counts written out, this has over {MAX_SIZE:,} parts.")
        return pattern

    def _check_words(self) -> None:
        """A space among whole phrases was probably meant as a character, and must not vanish."""
        ends = set(accumulate(map(len, self._explanation.split())))
        if len(ends) > 1 and (inside := self._starts - ends - {0}):
            self._fail(
                "Put spaces between all tokens or between none",
                min(inside),
                r"A space that is to be matched is written \x20.",
            )

    def _alternation(self, depth: int) -> Pattern:
        branches = [self._branch(depth)]
        while self._take("|"):
            branches.append(self._branch(depth))
        return alternate(branches)

    def _branch(self, depth: int) -> Pattern:
        # The whole string is matched in any case, so anchors around the pattern say nothing.
        if depth == 0:
            self._take("^")
        parts = []
        while self._text[self._at : self._at + 1] not in ("", "|", ")"):
            if not (depth == 0 and self._take(_FINAL_ANCHOR)):
                parts.append(self._counted(self._atom(depth)))
        return concatenate(parts)

    def _counted(self, atom: Pattern) -> Pattern:
        start = self._at
        if not (count := self._take(_COUNT)):
            return atom
        self._take("?")  # Laziness changes what groups capture, and not what matches.
        if count in SIGNS:
            return repeat(atom, *SIGNS[count])
        bounds = count[1:-1].split(",")
        if any(len(bound) > len(str(MAX_SIZE)) for bound in bounds):
            self._fail("This count is too large", start)
        least, most = int(bounds[0] or 0), int(bounds[-1]) if bounds[-1] else None
        if most is not None and most < least:
            self._fail("This count's bounds are the wrong way round", start)
        return repeat(atom, least, most)

    def _atom(self, depth: int) -> Pattern:
        start = self._at
        if self._take(_COUNT):
            self._fail("This count has nothing to repeat", start)
        if self._take("^") or self._take("$"):
            self._fail("An anchor may only stand at an end of the pattern", start)
        if self._take(_OPENING):
            return self._group(start, depth + 1)
        if self._take("["):
            return Chars(self._class(start))
        if self._take("."):
            return Chars(ANY)
        self._starts.add(start)
        return Chars(self._character())

    def _group(self, start: int, depth: int) -> Pattern:
        if self._take("?"):
            self._fail("Lookarounds, flags and named groups are not part of the language", start)
        if depth > MAX_DEPTH:
            self._fail(f"Groups nest at most {MAX_DEPTH} deep", start)
        inner = self._alternation(depth)
        if not self._take(")"):
            self._fail("This group is never closed", start)
        return inner

    def _class(self, start: int) -> CharSet:
        negated = self._text.startswith("^", self._at)
        self._at += negated
        characters = 0
        # A closing bracket that comes first is a member.
        while not (characters and self._text.startswith("]", self._at)):
            if self._at == len(self._text):
                self._fail("This class is never closed", start)
            characters |= self._member()
        self._at += 1
        return ANY & ~characters if negated else characters

    def _member(self) -> CharSet:
        start, first = self._at, self._character()
        if not _RANGE_SIGN.match(self._text, self._at):
            return first
        self._at += 1
        last = self._character()
        if first.bit_count() > 1 or last.bit_count() > 1 or last < first:
            self._fail("A range goes from one character to a later one", start)
        return span(chr(first.bit_length() - 1), chr(last.bit_length() - 1))

    def _character(self) -> CharSet:
        """A character, an escape or a shorthand."""
        start = self._at
        if not (found := _CHARACTER.match(self._text, start)):
            self._fail("A backslash cannot end the pattern", start)
        text, self._at = found[0], found.end()
        if text in SHORTHANDS:
            return SHORTHANDS[text]
        if len(text) == 2 and text[1].isalnum() and text not in ESCAPES:
            self._fail(f"The escape {text} is not part of the language", start)
        code = int(text[2:], 16) if len(text) == 4 else ord(ESCAPES.get(text, text[-1]))
        if code >= CODES:
            self._fail("This character is not ASCII", start)
        return 1 << code

    def _take(self, wanted: str | re.Pattern[str]) -> str:
        """Moves past the wanted text if it comes next, and returns it."""
        if isinstance(wanted, str):
            text = wanted if self._text.startswith(wanted, self._at) else ""
        else:
            text = found[0] if (found := wanted.match(self._text, self._at)) else ""
        if text:
            self._starts.add(self._at)
            self._at += len(text)
        return text

    def _fail(self, complaint: str, at: int, advice: str = "") -> NoReturn:
        column = [sign.start() for sign in re.finditer(r"\S", self._explanation)][at]
        message = f"{complaint}:\n{point_at(self._explanation, column)}\n{advice}"
        raise ElframeError(message.rstrip())
