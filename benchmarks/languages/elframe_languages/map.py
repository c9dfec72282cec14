"""Things with coordinates, in no order: `no house next_to a pond is north_of a tree`."""

from itertools import product

import numpy as np

from elframe import Compositional, Elements, Environment, Grammar
from elframe.arrays import Bools, Ints

from .sets import Sets

KINDS, AGES, COORDINATES = ("house", "tree", "pond"), ("old", "new"), "1234"

GRAMMAR = """
start: quantifier things "is" predicate -> claim
     | quantifier nearby "is" place     -> claim

predicate: relation article things -> related | side
place: relation "a" kind           -> related | side
nearby: kind place
side: "in" "the" SIDE

things: kind | AGE kind -> aged
kind: "house" | "tree" | "pond" | "thing"
quantifier: "some" | "no" | "one" | "every"
article: "a" | "no"
relation: "next_to" | "far_from" | "north_of" | "south_of" | "east_of" | "west_of"
        | "in_row_with" | "in_column_with"

AGE: "old" | "new"
SIDE: "north" | "south" | "east" | "west"
"""


class Meaning(Compositional):
    """Sets of things are `[places, maps]`. x grows to the east, and y to the north."""

    def kind(self, maps: Elements, name: str) -> Bools:
        return np.ascontiguousarray((maps.has() if name == "thing" else maps.has(name)).T)

    def aged(self, maps: Elements, age: str, kind: Bools) -> Bools:
        return kind & maps.has(age).T

    def side(self, maps: Elements, _in: str, _the: str, side: str) -> Bools:
        """It is in that half of the map."""
        x, y = _coordinates(maps)
        return {"north": y > 2, "south": y <= 2, "east": x > 2, "west": x <= 2}[side]

    def relation(self, maps: Elements, name: str) -> Bools:
        """`[place, other place, maps]`. No thing is related to itself."""
        east, north = (axis[:, None] - axis for axis in _coordinates(maps))
        steps = abs(east) + abs(north)
        return np.asarray(
            {
                "next_to": steps == 1,
                "far_from": steps > 3,
                "north_of": north > 0,
                "south_of": north < 0,
                "east_of": east > 0,
                "west_of": east < 0,
                "in_row_with": (north == 0) & (east != 0),
                "in_column_with": (east == 0) & (north != 0),
            }[name]
        )

    def related(self, maps: Elements, relation: Bools, article: str, others: Bools) -> Bools:
        some = np.asarray((relation & others).any(axis=1))
        return some if article == "a" else ~some

    def nearby(self, maps: Elements, kind: Bools, place: Bools) -> Bools:
        return kind & place

    def claim(self, maps: Elements, quantifier: str, things: Bools, _: str, where: Bools) -> Bools:
        count = (things & (~where if quantifier == "every" else where)).sum(axis=0, dtype=np.int8)
        return np.asarray(count > 0 if quantifier == "some" else count == (quantifier == "one"))


def _coordinates(maps: Elements) -> list[Ints]:
    axes = ([np.int8(thing[field]) for thing in maps.alphabet] for field in (2, 3))
    return [np.ascontiguousarray(maps.lookup(axis, np.int8(0)).T) for axis in axes]


def build(options: object = None) -> Environment:
    language = Grammar(GRAMMAR)
    spots = [list(product(KINDS, AGES, x, y)) for x, y in product(COORDINATES, repeat=2)]
    return Environment(Sets(spots, range(2, 7)), language, Meaning(language), element_sample=2**15)
