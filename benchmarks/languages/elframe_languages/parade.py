"""No connective, but synonyms and free word order.

`every black cat follows a dog` is also `a hound each feline dark trails`. The subject is known
by its quantifier and the object by `a`, wherever they stand.
"""

from itertools import product
from typing import Any

import numpy as np

from elframe import Compositional, Elements, Environment, Grammar, Sequences
from elframe.arrays import Bits, Bools
from elframe.bits import unpack

ANIMALS = {
    f"{coat}_{kind}": (coat, kind)
    for coat, kind in product(("black", "brown", "white"), ("cat", "dog", "horse"))
}
SYNONYMS = {
    "dark": "black",
    "tawny": "brown",
    "pale": "white",
    "feline": "cat",
    "hound": "dog",
    "steed": "horse",
    "creature": "animal",
    "each": "every",
    "trails": "follows",
    "heads": "leads",
    "flanks": "touches",
}

GRAMMAR = """
start: subject verb object | subject object verb | verb subject object
     | verb object subject | object subject verb | object verb subject

subject: QUANTIFIER animals
object: "a" animals
verb: "follows" | "trails" | "leads" | "heads" | "touches" | "flanks"
animals: NOUN | COAT NOUN | NOUN COAT

QUANTIFIER: "some" | "no" | "one" | "every" | "each"
COAT: "black" | "dark" | "brown" | "tawny" | "white" | "pale"
NOUN: "cat" | "feline" | "dog" | "hound" | "horse" | "steed" | "animal" | "creature"
"""

Roles = dict[str, Any]

# `[place, other place]`: one follows all that are ahead of it, and touches its neighbours.
_GAPS = np.subtract.outer(range(4), range(4))
_REACH = {"follows": _GAPS > 0, "leads": _GAPS < 0, "touches": abs(_GAPS) == 1}


class Meaning(Compositional):
    """Sets of animals are `[places, parades / 8]`."""

    def animals(self, parades: Elements, *words: str) -> Bits:
        traits = {SYNONYMS.get(word, word) for word in words} - {"animal"}
        return np.packbits(np.ascontiguousarray(parades.has(*traits).T), axis=1)

    def subject(self, parades: Elements, quantifier: str, animals: Bits) -> Roles:
        return {"quantifier": SYNONYMS.get(quantifier, quantifier), "subjects": animals}

    def object(self, parades: Elements, _: str, animals: Bits) -> Roles:
        return {"objects": animals}

    def verb(self, parades: Elements, word: str) -> Roles:
        return {"reach": _REACH[SYNONYMS.get(word, word)]}

    def start(self, parades: Elements, first: Roles, second: Roles, third: Roles) -> Bools:
        return unpack(_holds(**first, **second, **third), len(parades))


def _holds(quantifier: str, subjects: Bits, reach: Bools, objects: Bits) -> Bits:
    related = np.bitwise_or.reduce(reach[:, :, None] * objects, axis=1)
    some, *others = subjects & (~related if quantifier == "every" else related)
    several = np.zeros_like(some)
    for place in others:
        some, several = some | place, several | some & place
    return np.asarray({"some": some, "one": some & ~several}.get(quantifier, ~some))


def build(options: object = None) -> Environment:
    language = Grammar(GRAMMAR)
    return Environment(
        Sequences(ANIMALS, len(_GAPS), attributes=ANIMALS), language, Meaning(language)
    )
