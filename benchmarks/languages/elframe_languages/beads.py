"""Operators in prefix position: `either not starts jade more onyx ruby`."""

import numpy as np

from elframe import Compositional, Elements, Environment, Grammar, Sequences
from elframe.arrays import Bools

GRAMMAR = """
start: operand
     | "both" operand operand   -> both
     | "either" operand operand -> either

operand: test | "not" test -> negation

test: "starts" bead       -> starts
    | "ends" bead         -> ends
    | "twice" bead        -> twice
    | "adjoins" bead bead -> adjoins
    | "more" bead bead    -> more

bead: "amber" | "jade" | "onyx" | "ruby"
"""


class Meaning(Compositional):
    def bead(self, strings: Elements, name: str) -> Bools:
        return strings.has(name)

    def starts(self, strings: Elements, _: str, bead: Bools) -> Bools:
        return bead[:, 0]

    def ends(self, strings: Elements, _: str, bead: Bools) -> Bools:
        return bead[:, -1]

    def twice(self, strings: Elements, _: str, bead: Bools) -> Bools:
        """It occurs two times or more."""
        return np.asarray(bead.sum(axis=1) > 1)

    def adjoins(self, strings: Elements, _: str, first: Bools, second: Bools) -> Bools:
        """Somewhere, the second comes straight after the first."""
        return np.asarray((first[:, :-1] & second[:, 1:]).any(axis=1))

    def more(self, strings: Elements, _: str, first: Bools, second: Bools) -> Bools:
        return np.asarray(first.sum(axis=1) > second.sum(axis=1))

    def negation(self, strings: Elements, _: str, test: Bools) -> Bools:
        return ~test

    def both(self, strings: Elements, _: str, first: Bools, second: Bools) -> Bools:
        return first & second

    def either(self, strings: Elements, _: str, first: Bools, second: Bools) -> Bools:
        return first | second


def build(options: object = None) -> Environment:
    language = Grammar(GRAMMAR)
    return Environment(Sequences(["amber", "jade", "onyx", "ruby"], 6), language, Meaning(language))
