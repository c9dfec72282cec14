"""Elements, explanations, tags and ids, as files and command lines spell them."""

import json
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cache
from itertools import repeat
from typing import Any
from unicodedata import normalize

import numpy as np

from elframe.arrays import Bools, Ints
from elframe.elements import Element, Elements, Symbol
from elframe.errors import ElframeError
from elframe.interfaces import Universe
from elframe.jsonl import quote
from elframe.plugins.options import TRUTHS


class Parser:
    """Reads what a user wrote. With a universe, every element must belong to it.

    Data repeats its elements many times over, so each spelling is read once and then known by
    its row in `elements()`.
    """

    def __init__(
        self, universe: Universe | None, attributes: Mapping[str, Sequence[str]] | None = None
    ) -> None:
        self._universe = universe
        self._strings: dict[str, int] = {}
        self._others: dict[str, int] = {}
        self._elements: dict[Element, int] = {}
        self._token_symbol = cache(lambda token: (token, *(attributes or {}).get(token, ())))
        self._words: dict[str, str] = {}

    def element(self, value: object) -> Element:
        """From a string, a list of tokens, or a list of places with several fields each."""
        if isinstance(value, str) and self._universe:
            return self._universe.parse(value)
        if isinstance(value, str):
            return tuple(map(self._token_symbol, normalize("NFC", value)))
        if isinstance(value, np.ndarray):
            value = value.tolist()
        if not isinstance(value, list | tuple):
            raise ElframeError(f"An element is a string or a list, not {quote(value)}.")
        element = tuple(map(self._symbol, value))
        if self._universe is None:
            return element
        # Only the universe knows its tokens' attributes, and which rows belong to it.
        known = self._universe.parse(self._universe.format(element))
        if len(known) != len(element):
            raise ElframeError(f"Each entry of {quote(value)} must be the token of one place.")
        for place, given, symbol in zip(value, element, known, strict=True):
            if isinstance(place, list | tuple) and not set(given) <= set(symbol):
                raise ElframeError(f"{quote(place)} should be {quote(list(symbol))} here.")
        return known

    def typed(self, value: object) -> Element:
        """From a command line or a board, where a string may also be JSON."""
        verbatim = self._universe and self._universe.verbatim
        if not verbatim and isinstance(value, str) and value.lstrip().startswith(("[", '"')):
            with suppress(ValueError, RecursionError):
                value = json.loads(value)
        return self.element(value)

    def rows(self, values: Sequence[Any]) -> Ints:
        """Where these elements are in `elements()`."""
        # Lists cannot be keys, and as tuples they would make 1, 1.0 and true the same token.
        plain = set(map(type, values)) == {str}
        known = self._strings if plain else self._others
        spellings = values if plain else list(map(repr, values))
        rows = np.fromiter(map(known.get, spellings, repeat(-1)), np.int32, len(values))
        for new in np.flatnonzero(rows < 0).tolist():
            row = self._elements.setdefault(self.element(values[new]), len(self._elements))
            rows[new] = known[spellings[new]] = row
        return rows

    def elements(self) -> Elements:
        """Every element that `rows` has met."""
        return Elements.of(self._elements)

    def explanation(self, value: object) -> str:
        """Tokens separated by single spaces, from such a string or from a list of tokens."""
        if not isinstance(value, str | list):
            raise ElframeError(f"An explanation is a string or a list, not {quote(value)}.")
        words = [
            self._word(token) for token in (value.split() if isinstance(value, str) else value)
        ]
        if not words:
            raise ElframeError("The explanation is empty.")
        return " ".join(words)

    def _symbol(self, place: object) -> Symbol:
        if isinstance(place, list | tuple) and place:
            return tuple(map(read_token, place))
        return self._token_symbol(read_token(place))

    def _word(self, value: object) -> str:
        """A token with its white space made visible, so that it stays one token."""
        token = read_token(value)
        word = re.sub(r"\s", lambda gap: "␣" if gap[0] == " " else ascii(gap[0])[1:-1], token)
        if (other := self._words.setdefault(word, token)) != token:
            raise ElframeError(
                f"The tokens {quote(other)} and {quote(token)} would both be written {word}. "
                "Rename one."
            )
        return word


def read_token(value: object) -> str:
    """A token, with its accents in the one of Unicode's two forms that keyboards give."""
    if type(value) not in (str, int) or value == "":
        raise ElframeError(f"A token is a non-empty string or an integer, not {quote(value)}.")
    return normalize("NFC", str(value))


def read_id(value: object) -> str:
    if type(value) not in (str, int):
        raise ElframeError(f"An id is a string or an integer, not {quote(value)}.")
    return str(value)


def read_tags(values: Sequence[Any]) -> Bools:
    """From true/false, yes/no or 1/0."""
    # Nearly always these are booleans or bits, which need no look at each.
    with suppress(TypeError, ValueError):
        if (codes := np.frombuffer(bytearray(values), dtype=np.uint8)).max(initial=0) <= 1:
            return codes.view(bool)
    words = [str(value).strip().lower().removesuffix(".0") for value in values]
    for word, value in zip(words, values, strict=True):
        if word not in TRUTHS:
            raise ElframeError(f"A tag is true/false, yes/no or 1/0, not {quote(value)}.")
    return np.array([TRUTHS[word] for word in words], dtype=bool)
