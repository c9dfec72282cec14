"""Renaming every token, so that what a solver makes of a name cannot come from the name."""

from collections.abc import Iterable

from elframe.elements import Elements
from elframe.hashing import digest

_SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]


class Naming:
    """The names under which a solver sees things: here, their own."""

    def hide(self, explanation: str) -> str:
        return explanation

    def reveal(self, explanation: str) -> str:
        return explanation

    def hide_elements(self, elements: Elements) -> Elements:
        """The alphabet keeps only the symbols in use, so that it gives no other away."""
        return elements.canonical()

    def reveal_elements(self, elements: Elements) -> Elements:
        return elements


class Scramble(Naming):
    """Made-up names, in an unrelated order. A word and an attribute spelt alike no longer are.

    `words` are those that can be revealed without having been hidden first.
    """

    def __init__(self, seed: int, words: Iterable[str] = ()) -> None:
        self._words, self._tokens = _Aliases(seed, "word"), _Aliases(seed, "token")
        for word in sorted(words):
            self._words.hide(word)

    def hide(self, explanation: str) -> str:
        return " ".join(map(self._words.hide, explanation.split()))

    def reveal(self, explanation: str) -> str:
        return " ".join(map(self._words.reveal, explanation.split()))

    def hide_elements(self, elements: Elements) -> Elements:
        alphabet = tuple(tuple(map(self._tokens.hide, symbol)) for symbol in elements.alphabet)
        return Elements(alphabet, elements.codes).canonical()

    def reveal_elements(self, elements: Elements) -> Elements:
        alphabet = tuple(tuple(map(self._tokens.reveal, symbol)) for symbol in elements.alphabet)
        return Elements(alphabet, elements.codes)


class _Aliases:
    """A one-to-one renaming. An alias comes from a hash, so no list of all names is needed."""

    def __init__(self, *purpose: object) -> None:
        self._purpose = purpose
        self._aliases: dict[str, str] = {}
        self._names: dict[str, str] = {}

    def hide(self, name: str) -> str:
        if name not in self._aliases:
            alias = ""
            while len(alias) < 8 or alias in self._names:
                draw = int(digest("scramble", self._purpose, name, alias), 16)
                alias += _SYLLABLES[draw % len(_SYLLABLES)]
            self._aliases[name], self._names[alias] = alias, name
        return self._aliases[name]

    def reveal(self, alias: str) -> str:
        # Marked, or a solver that knew the real word could still use it.
        return self._names.get(alias, f"?{alias}")
