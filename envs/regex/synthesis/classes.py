"""The prior over character classes: what a person writes for the characters seen in one slot."""

from collections.abc import Iterator
from functools import lru_cache
from math import exp, lgamma, log
from typing import NamedTuple

from ..characters import (
    ALPHANUMERIC,
    ANY,
    BLANK,
    CONTROL,
    DIGIT,
    LETTER,
    LOWER,
    PRINTABLE,
    SPACE,
    UPPER,
    WORD,
    CharSet,
    char_set,
    members,
    span,
)

LOWER_HEX, UPPER_HEX = DIGIT | span("a", "f"), DIGIT | span("A", "F")
_HEX = (LOWER_HEX, UPPER_HEX, LOWER_HEX | UPPER_HEX)
_KINDS = (DIGIT, LOWER, UPPER)
_KIND_SIGNS = {ord(c): members(kind)[0] for kind in _KINDS for c in members(kind)}
_SEPARATORS = char_set("-._ /,:")

_EXTENSIBLE = {
    DIGIT: 1.0,
    LOWER: 2.0,
    UPPER: 2.0,
    LETTER: 2.3,
    ALPHANUMERIC: 3.0,
    WORD: 3.0,
    LOWER | DIGIT: 3.3,
    UPPER | DIGIT: 3.3,
    SPACE: 3.0,
}
"""Usual classes, to which people add a few characters."""
_CLOSED = {
    LOWER_HEX: 3.3,
    UPPER_HEX: 3.7,
    LOWER_HEX | UPPER_HEX: 3.7,
    BLANK: 3.5,
    char_set("-. "): 4.0,
    char_set("-./"): 4.5,
    CONTROL: 4.0,
    ANY: 3.0,
    ANY & ~SPACE: 5.0,
    ANY & ~DIGIT: 5.0,
    ANY & ~WORD: 5.5,
    ANY & ~ALPHANUMERIC: 6.0,
    ANY & ~LETTER: 6.5,
    ANY & ~LOWER: 6.5,
    ANY & ~UPPER: 6.5,
    ANY & ~char_set("\n"): 6.0,
    ANY & ~char_set("\r\n"): 6.0,
}
_LITERAL, _CASELESS, _LISTED, _EXTENDED, _UNEVEN = 4.0, 1.5, 2.0, 1.5, 2.0
"""The costs of the other ways to make a class."""
_SEPARATOR_MEMBER, _MEMBER, _ADDED_ALPHANUMERIC, _UNSEEN_MEMBER = 1.5, 3.5, 3.0, 4.0
"""The costs of each character that a class names."""
_STRAY_CONTROL = 6.0
"""A control character is in a wide class, and yet is seldom there by chance."""
_MOST_ADDED = 12
_CASE_SHIFT = ord("a") - ord("A")


class Class(NamedTuple):
    cost: float
    characters: CharSet
    size: float
    """How many characters an example is drawn from, in effect."""


def _usual(costs: dict[CharSet, float]) -> list[tuple[CharSet, Class]]:
    """Each class, after its complement. Examples are printable unless a class has nothing else."""
    sizes = {chars: (chars & PRINTABLE or chars).bit_count() for chars in costs}
    return [(ANY & ~chars, Class(cost, chars, sizes[chars])) for chars, cost in costs.items()]


_USUAL, _BASES = _usual(_EXTENSIBLE | _CLOSED), _usual(_EXTENSIBLE)


def classes(characters: str) -> list[Class]:
    """The classes that hold all these characters, the most probable first."""
    kinds = characters.translate(_KIND_SIGNS)
    tally = kinds.count("0"), kinds.count("a"), kinds.count("A")
    return _classes(char_set(characters), len(characters), tally)


@lru_cache(2**15)
def _classes(seen: CharSet, draws: int, tally: tuple[int, int, int]) -> list[Class]:
    """`tally` counts the digits, the lower-case letters and the upper-case ones."""
    found = [usual for outside, usual in _USUAL if not seen & outside]
    if seen & CONTROL:
        strays = _STRAY_CONTROL * (seen & CONTROL).bit_count()
        found = [Class(c + strays * bool(chars & PRINTABLE), chars, n) for c, chars, n in found]
    if not seen & DIGIT or (seen & LETTER).bit_count() < 2:
        found = [one for one in found if one.characters not in _HEX]
    found += [
        *_extended(seen, draws),
        *_uneven(seen, draws, tally),
        *_ranges(seen),
        _listed(seen, draws),
    ]
    return sorted(found, key=lambda one: one.cost + draws * log(one.size))


def _extended(seen: CharSet, draws: int) -> Iterator[Class]:
    for outside, (cost, characters, size) in _BASES:
        count = (added := seen & outside).bit_count()
        # Whoever allows one digit among letters allows them all.
        if 0 < count <= _MOST_ADDED and added != seen and not added & DIGIT:
            cost += _ADDED_ALPHANUMERIC * (added & ALPHANUMERIC).bit_count()
            cost += _EXTENDED + _naming(added) + _incompleteness(count, draws / (size + count))
            yield Class(cost, characters | added, size + count)


def _uneven(seen: CharSet, draws: int, tally: tuple[int, int, int]) -> Iterator[Class]:
    """The kinds that were seen, in shares of their own: real names have few digits and dots."""
    signs = seen & ~ALPHANUMERIC
    shown = zip((*_KINDS, signs), (*tally, draws - sum(tally)), strict=True)
    blocks = [(kind, times) for kind, times in shown if times]
    if len(blocks) < 2 or signs & CONTROL or signs.bit_count() > _MOST_ADDED:
        return
    base = sum(kind for kind, _ in blocks) & ~signs
    cost = _UNEVEN + _EXTENSIBLE[base] + (_EXTENDED + _naming(signs) if signs else 0)
    shares = lgamma(draws + len(blocks)) - lgamma(len(blocks))
    within = sum(times * log(kind.bit_count()) - lgamma(times + 1) for kind, times in blocks)
    yield Class(cost, base | signs, exp((shares + within) / draws))


def _ranges(seen: CharSet) -> Iterator[Class]:
    """Ranges within the digits or within one case. Most start at the start, or end at the end."""
    for kind, cost, end_cost in ((DIGIT, 4.0, 3.0), (LOWER, 7.0, 5.5), (UPPER, 7.0, 5.5)):
        if seen & ~kind or seen.bit_count() == 1:
            continue
        start, first, past = kind & -kind, seen & -seen, 1 << seen.bit_length()
        starts = {first: end_cost, start: 0.0}
        if kind == DIGIT and first > start:
            starts[2 * start] = 1.0
        for low, low_cost in starts.items():
            for high, high_cost in {past: end_cost, kind + start: 0.0}.items():
                if (characters := high - low) != kind:
                    yield Class(cost + low_cost + high_cost, characters, characters.bit_count())


def _listed(seen: CharSet, draws: int) -> Class:
    """A literal, a few letters in either case, or just the characters that were seen."""
    count = seen.bit_count()
    if count == 1:
        return Class(_LITERAL - bool(seen & _SEPARATORS), seen, 1)
    if not seen & ~LETTER and (seen & UPPER) << _CASE_SHIFT & seen:
        letters = (seen | seen << _CASE_SHIFT) & LOWER
        count = letters.bit_count()
        cost = _CASELESS + count * _MEMBER + _incompleteness(count, draws / count)
        return Class(cost, letters | letters >> _CASE_SHIFT, 2 * count)
    return Class(_LISTED + _naming(seen) + _incompleteness(count, draws / count), seen, count)


def _naming(characters: CharSet) -> float:
    separators = (characters & _SEPARATORS).bit_count()
    return separators * _SEPARATOR_MEMBER + (characters.bit_count() - separators) * _MEMBER


def _incompleteness(named: int, draws_each: float) -> float:
    """If the members that were seen were seen rarely, there are probably more."""
    return _UNSEEN_MEMBER * named * exp(-draws_each)
