"""Verbs and connectives come last: `red sum 15 exceeds spades hearts outrank unless`."""

from collections.abc import Callable
from itertools import product

import numpy as np

from elframe import Compositional, Elements, Environment, Grammar
from elframe.arrays import Bools, Floats

from .sets import Sets

RANKS = "123456789"
SUITS = {"hearts": "red", "diamonds": "red", "spades": "black", "clubs": "black"}

GRAMMAR = """
start: clause
     | clause clause "unless"  -> unless
     | clause clause "implies" -> implies

clause: group "sum" total VERB     -> compared
      | group "highest" rank VERB  -> compared
      | group "lowest" rank VERB   -> compared
      | group "count" number VERB  -> compared
      | group group "outnumber"    -> outnumber
      | group group "outrank"      -> outrank
      | group "pair" "contain"     -> pair

group: "cards" | "red" | "black" | "hearts" | "spades"
total: "10" | "15" | "20"
rank: "3" | "5" | "7"
number: "2"

VERB: "exceeds" | "trails"
"""

_MEASURES: dict[str, Callable[[Floats], Floats]] = {
    "sum": lambda ranks: np.nansum(ranks, axis=0),
    "count": lambda ranks: np.isfinite(ranks).sum(axis=0),
    "highest": np.fmax.reduce,
    "lowest": np.fmin.reduce,
}


class Meaning(Compositional):
    """A group is `[places, hands]`: the ranks of its cards, and NaN at other places.

    So an empty group has no highest or lowest card, and comparisons with those are false.
    """

    def group(self, hands: Elements, name: str) -> Floats:
        ranks = [
            float(rank) if name in ("cards", suit, SUITS[suit]) else np.nan
            for rank, suit in hands.alphabet
        ]
        return np.ascontiguousarray(hands.lookup(ranks, np.nan).T, dtype=np.float32)

    def compared(
        self, hands: Elements, group: Floats, measure: str, threshold: str, verb: str
    ) -> Bools:
        value = _MEASURES[measure](group)
        return np.asarray(value > int(threshold) if verb == "exceeds" else value < int(threshold))

    def outnumber(self, hands: Elements, group: Floats, other: Floats, _: str) -> Bools:
        return np.asarray(_MEASURES["count"](group) > _MEASURES["count"](other))

    def outrank(self, hands: Elements, group: Floats, other: Floats, _: str) -> Bools:
        return np.asarray(_MEASURES["highest"](group) > _MEASURES["highest"](other))

    def pair(self, hands: Elements, group: Floats, *_: str) -> Bools:
        """Two of its cards have the same rank."""
        return np.asarray(((group[:, None] == group).sum(axis=0) > 1).any(axis=0))

    def unless(self, hands: Elements, claim: Bools, exception: Bools, _: str) -> Bools:
        """The claim holds, and the exception does not."""
        return claim & ~exception

    def implies(self, hands: Elements, given: Bools, then: Bools, _: str) -> Bools:
        return ~given | then


def build(options: object = None) -> Environment:
    language = Grammar(GRAMMAR)
    deck = [[card] for card in product(RANKS, SUITS)]
    return Environment(Sets(deck, range(2, 8)), language, Meaning(language), element_sample=2**15)
