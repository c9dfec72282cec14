"""Digits that stand for a number within familiar bounds, such as a month or a byte."""

from collections.abc import Iterator
from functools import cache
from math import log

from ..characters import DIGIT, span
from ..syntax import Chars, Pattern, alternate, concatenate, literal, repeat

_BOUNDS = {
    (1, 12): 4.5,
    (1, 31): 5.0,
    (0, 23): 5.0,
    (0, 59): 4.5,
    (0, 255): 6.5,
    (0, 12): 6.0,
    (0, 31): 6.0,
    (0, 24): 6.5,
    (0, 100): 6.5,
    (1, 99): 6.5,
}
"""Each range, and its cost."""
_UNPADDED_TIME, _YEAR_COST, _SERIAL_COST = 2.5, 4.0, 5.0
_YEAR = concatenate([alternate([literal("19"), literal("20")]), repeat(Chars(DIGIT), 2, 2)])
_DENSITY = 5


def numbers(texts: tuple[str, ...]) -> Iterator[tuple[float, Pattern]]:
    """Each familiar range that holds these strings of digits, after its cost."""
    values, seen, width = list(map(int, texts)), set(texts), len(texts[0])
    smallest, largest = min(values), max(values)
    # Years and serial numbers cluster, and yet nobody writes a pattern for just those at hand.
    spread = (largest - smallest + 1) * (1 + 2 / len(texts))
    clustered = (len(texts) - 1) * log(spread)
    if all(len(text) == width for text in seen):
        if width == 4 and smallest >= 1900 and largest < 2100:
            yield _YEAR_COST + log(200) + clustered, _YEAR
        elif width > 2 and spread <= _DENSITY * len(seen):
            yield _SERIAL_COST + width * log(10) + clustered, repeat(Chars(DIGIT), width, width)
    for (low, high), cost in _BOUNDS.items():
        if low <= smallest and largest <= high:
            # Hours and minutes have their zeros far more often than days and months do.
            unpadded = _UNPADDED_TIME * (low == 0 and high < 100)
            for extra, (spellings, pattern) in zip(
                (0, unpadded, unpadded), _paddings(low, high), strict=True
            ):
                if seen <= spellings:
                    yield cost + extra + len(texts) * log(len(spellings)), pattern


@cache
def _paddings(low: int, high: int) -> list[tuple[frozenset[str], Pattern]]:
    """A range's strings and its pattern: with leading zeros, without them, and either way."""
    width, values = len(str(high)), range(low, high + 1)
    by_width = {
        digits: _between(
            str(max(low, 10 ** (digits - 1) * (digits > 1))), str(min(high, 10**digits - 1))
        )
        for digits in range(len(str(low)), width + 1)
    }
    zeros = {digits: repeat(literal("0"), 0, width - digits) for digits in by_width}
    return [
        (
            frozenset(str(v).zfill(width) for v in values),
            _between(str(low).zfill(width), str(high)),
        ),
        (frozenset(map(str, values)), alternate(by_width.values())),
        (
            frozenset(str(v).zfill(digits) for v in values for digits in by_width),
            alternate(concatenate([zeros[digits], rest]) for digits, rest in by_width.items()),
        ),
    ]


def _between(low: str, high: str) -> Pattern:
    """The strings of digits from one to another of the same width."""
    if low == high:
        return literal(low)
    if low[0] == high[0]:
        return concatenate([literal(low[0]), _between(low[1:], high[1:])])
    rest = len(low) - 1
    first, last = int(low[0]) + (low[1:] != "0" * rest), int(high[0]) - (high[1:] != "9" * rest)
    branches = []
    if first > int(low[0]):
        branches.append(_between(low, low[0] + "9" * rest))
    if first <= last:
        leading = Chars(span(str(first), str(last)))
        branches.append(concatenate([leading, repeat(Chars(DIGIT), rest, rest)]))
    if last < int(high[0]):
        branches.append(_between(high[0] + "0" * rest, high))
    return alternate(branches)
