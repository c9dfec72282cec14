"""What the rules about objects mean.

A claim is `[scenes / 8]` and a set of objects is `[places, scenes / 8]`, so one operation serves
eight scenes, and the same connectives serve both.
"""

from collections.abc import Callable
from functools import lru_cache

import numpy as np

from elframe import Compositional, Elements
from elframe.arrays import Bits, Bools, Ints
from elframe.bits import unpack

from .language import SIZE_WORDS
from .universe import COLOURS, FOCUS, OTHER, SHAPES, SIZES

_FIELDS = dict(zip(SIZE_WORDS, SIZES, strict=True))
_COMPARISONS = {
    "same_shape": (SHAPES, np.equal),
    "same_colour": (COLOURS, np.equal),
    "same_size": (SIZES, np.equal),
    "larger": (SIZES, np.greater),
    "smaller": (SIZES, np.less),
}


def _pack(places: Bools) -> Bits:
    return np.packbits(np.ascontiguousarray(places.T), axis=1)


def _ranks(scenes: Elements, values: tuple[str, ...]) -> Ints:
    """`[scenes, places]`: which of one attribute's values each object has."""
    ranks = [next(values.index(f) for f in symbol if f in values) for symbol in scenes.alphabet]
    return scenes.lookup([np.int8(rank) for rank in ranks], pad=np.int8(0))


# A search for rivals asks about the same two batches thousands of times.
@lru_cache(64)
def _having(scenes: Elements, *fields: str) -> Bits:
    return _pack(scenes.has(*fields))


@lru_cache(16)
def _compared(scenes: Elements, word: str) -> Bits:
    values, compare = _COMPARISONS[word]
    ranks = _ranks(scenes, values)
    of_focus = np.einsum("sp,sp->s", ranks, scenes.has(FOCUS))
    return _pack(compare(ranks, of_focus[:, None]))


def _some(objects: Bits) -> Bits:
    return np.asarray(np.bitwise_or.reduce(objects))


def _several(objects: Bits) -> Bits:
    seen: Bits = np.zeros_like(objects[0])
    again = seen
    for place in objects:
        seen, again = seen | place, again | seen & place
    return again


def _one(objects: Bits) -> Bits:
    return _some(objects) & ~_several(objects)


_QUANTIFIERS: dict[str, Callable[[Bits, Bits], Bits]] = {
    "some": lambda group, scope: _some(group & scope),
    "no": lambda group, scope: ~_some(group & scope),
    "every": lambda group, scope: ~_some(group & ~scope),
    "the": lambda group, scope: _one(group) & _some(group & scope),
    "exactly_one": lambda group, scope: _one(group & scope),
    "more_than_one": lambda group, scope: _several(group & scope),
}


class ObjectInterpreter(Compositional):
    """A property may hold of an empty place. A group never has one, since its noun does not."""

    def start(self, scenes: Elements, rule: Bits) -> Bools:
        return unpack(rule, len(scenes))

    def both(self, scenes: Elements, left: Bits, _and: str, right: Bits) -> Bits:
        return left & right

    def either(self, scenes: Elements, left: Bits, _or: str, right: Bits) -> Bits:
        return left | right

    def iff(self, scenes: Elements, left: Bits, _iff: str, right: Bits) -> Bits:
        return ~(left ^ right)

    def negated(self, scenes: Elements, _not: str, inner: Bits) -> Bits:
        return ~inner

    def bracketed(self, scenes: Elements, _open: str, inner: Bits, _close: str) -> Bits:
        return inner

    def of_focus(self, scenes: Elements, word: str) -> Bits:
        return _some(_having(scenes, _FIELDS.get(word, word), FOCUS))

    def quantified(self, scenes: Elements, word: str, group: Bits, _is: str, scope: Bits) -> Bits:
        return _QUANTIFIERS[word](group, scope)

    def noun(self, scenes: Elements, _object: str) -> Bits:
        return _having(scenes)

    def other(self, scenes: Elements, _other: str) -> Bits:
        return _having(scenes, OTHER)

    def narrowed(self, scenes: Elements, condition: Bits, group: Bits) -> Bits:
        return condition & group

    def extreme(self, scenes: Elements, word: str) -> list[Bits]:
        """The objects of each size, from that end of the scale."""
        return [_having(scenes, size) for size in (SIZES[::-1] if word == "largest" else SIZES)]

    def outermost(self, scenes: Elements, by_size: list[Bits], group: Bits) -> Bits:
        found = np.zeros_like(group)
        for objects in by_size:
            found |= group & objects & ~_some(found)
        return found

    def feature(self, scenes: Elements, word: str) -> Bits:
        return _having(scenes, _FIELDS.get(word, word))

    def comparison(self, scenes: Elements, word: str) -> Bits:
        return _compared(scenes, word)
