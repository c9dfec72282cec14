"""Strings, regular expressions such as `a ( b | a a ) * .`, and which matches which."""

from collections.abc import Callable
from functools import lru_cache
from string import ascii_lowercase

import numpy as np

from elframe import Compositional, Elements, Environment, Grammar, Sequences
from elframe.arrays import Bools, Ints

from .plugin import Options

# Brackets come only where they change the meaning, or most samples would be mere brackets.
GRAMMAR = """
start: branch | union

union: branch "|" (branch | union)
?branch: term | sequence
sequence: (term | choice) (term | choice | sequence)

?term: letter | repeated
repeated: (letter | choice | group) "*"
        | (letter | choice | group) "?" -> optional
choice: "(" union ")"
group: "(" sequence ")"
letter: LETTER | "."
"""


Step = Callable[[int], int]
"""From where matching may stand to where it may stand next, in all strings at once.

Such a set is one long integer, in which bit `place * len(strings) + i` is a place in string i.
"""


class Matching(Compositional):
    def letter(self, strings: Elements, letter: str) -> Step:
        found = strings.has() if letter == "." else strings.has(letter)
        places, shift = _as_integer(found.T), len(strings)
        return lambda before: (before & places) << shift

    def union(self, strings: Elements, left: Step, _: str, right: Step) -> Step:
        return lambda before: left(before) | right(before)

    def sequence(self, strings: Elements, first: Step, second: Step) -> Step:
        return lambda before: second(first(before))

    def optional(self, strings: Elements, once: Step, _: str) -> Step:
        return lambda before: before | once(before)

    def repeated(self, strings: Elements, once: Step, _: str) -> Step:
        def step(before: int) -> int:
            reached = new = before
            while new := once(new) & ~reached:
                reached |= new
            return reached

        # Without a memory, stars within stars would take exponential time.
        return lru_cache(64)(step)

    def choice(self, strings: Elements, _open: str, inner: Step, _close: str) -> Step:
        return inner

    group = choice

    def start(self, strings: Elements, whole: Step) -> Bools:
        reached = whole((1 << len(strings)) - 1)
        packed = reached.to_bytes(len(strings) * (strings.places + 1) // 8 + 1, "little")
        places = np.unpackbits(np.frombuffer(packed, np.uint8), bitorder="little")
        return places.view(bool)[_ends(strings)]


def _as_integer(places: Bools) -> int:
    return int.from_bytes(np.packbits(places, bitorder="little").tobytes(), "little")


@lru_cache(1)
def _ends(strings: Elements) -> Ints:
    """The bit for the end of each string."""
    return strings.lengths * len(strings) + np.arange(len(strings))


def build(options: Options) -> Environment:
    letters = ascii_lowercase[: options.letters]
    choices = " | ".join(f'"{letter}"' for letter in letters)
    language = Grammar(f"{GRAMMAR}LETTER: {choices}", sample_words=12)
    universe = Sequences(letters, range(1, options.length + 1))
    return Environment(universe, language, Matching(language), kind=_kind)


def _kind(expression: str) -> str:
    return "infinite" if "*" in expression else "finite"
