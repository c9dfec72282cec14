"""An environment so small that any solver is checked on it in a moment."""

from elframe.arrays import Bools
from elframe.elements import Elements
from elframe.environment import Environment
from elframe.toolkit.compositional import Compositional
from elframe.toolkit.grammar import Grammar
from elframe.toolkit.sequences import Sequences

_PLACES = ("first", "second", "third", "fourth", "fifth")
_GRAMMAR = """
start: claim | claim "and" claim -> both | claim "or" claim -> either
claim: PLACE "is" LETTER
PLACE: "first" | "second" | "third" | "fourth" | "fifth"
LETTER: "a" | "b" | "c"
"""


class _Meaning(Compositional):
    def claim(self, words: Elements, place: str, _: str, letter: str) -> Bools:
        return words.has(letter)[:, _PLACES.index(place)]

    def both(self, words: Elements, left: Bools, _: str, right: Bools) -> Bools:
        return left & right

    def either(self, words: Elements, left: Bools, _: str, right: Bools) -> Bools:
        return left | right


def letters() -> Environment:
    """Words of five letters, and rules such as `first is a or third is c`."""
    language = Grammar(_GRAMMAR)
    return Environment(Sequences("abc", length=len(_PLACES)), language, _Meaning(language))
