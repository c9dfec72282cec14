"""The prior over counts, and the likelihood of the lengths that were seen.

Examples come about in different ways, and the likeliest of three is taken: every string is equally
likely, which is the size principle in its strict form; every length is; or lengths cluster in a way
that the pattern does not state, as those of names do.
"""

from functools import lru_cache
from math import lgamma, log
from typing import NamedTuple

_ROUND = (2, 3, 4, 5, 10, 16, 20, 25, 30, 32, 40, 50, 64, 100)
_RANGE, _OPEN, _ODD_BOUND = 1.0, 2.0, 1.5
"""The prior's costs of two bounds, of a lower bound alone, and of a bound that is not round."""
_BY_STRING, _BY_LENGTH, _CLUSTERED = 0.5, 0.7, 3.0
"""The costs of the three ways."""
_LETTERS = 20  # A class of at least this size spells words.
_REACH = 16
"""Whoever draws from an open count stops somewhere, and seldom sooner than this."""
_STRICTNESS = 0.35
"""Once lengths vary widely, a bound just at the last one seen is a poor bet for the next."""


class Count(NamedTuple):
    cost: float
    """Of the bounds, of the lengths, and of each character."""
    least: int
    most: int | None


@lru_cache(2**12)
def counts(lengths: tuple[int, ...], size: float) -> tuple[Count, ...]:
    """The bounds for strings of these sorted lengths over `size` characters, best first."""
    shortest, longest = lengths[0], lengths[-1]
    rounded = next((bound for bound in _ROUND if bound > longest), longest)
    found = [
        Count(_cost(lengths, size, least, most), least, most)
        for least in sorted({0, 1, 2, 3, shortest - 2, shortest - 1, shortest})
        if 0 <= least <= shortest
        for most in dict.fromkeys([longest, longest + 1, rounded, None])
    ]
    return tuple(sorted(found, key=lambda count: count.cost))


@lru_cache(2**15)
def count_cost(lengths: tuple[int, ...], size: float) -> float:
    """The cost of the best of `counts`, or nearly, from just the usual bounds."""
    longest = lengths[-1]
    if lengths[0] == longest < _REACH:
        return _cost(lengths, size, longest, longest)
    return min(_cost(lengths, size, 1, longest), _cost(lengths, size, 1, None))


@lru_cache(2**12)
def presence(present: int, draws: int) -> float:
    """The cost of which examples have an optional part: by a fair coin, or by any other."""
    any_coin = lgamma(draws + 2) - lgamma(present + 1) - lgamma(draws - present + 1)
    return 0.5 + min(draws * log(2), any_coin)


def _cost(lengths: tuple[int, ...], size: float, least: int, most: int | None) -> float:
    draws, characters = len(lengths), sum(lengths) * log(size)
    if least == most:
        return _exactly(least) + characters
    prior = _at_least(least) + (_OPEN if most is None else _RANGE + _at_most(most))
    top = most or max(lengths[-1], _REACH)
    allowed, spanned = top - least + 1, lengths[-1] - lengths[0] + 1
    # Words and lists vary in length, and nobody bounds them by the longest so far.
    endless = most is None and (size >= _LETTERS or spanned > 3)
    slack = log(allowed / spanned) * (1 if spanned < 3 else 0 if endless else _STRICTNESS)
    by_length = _BY_LENGTH + draws * (log(spanned) + slack) + characters
    clustered = _CLUSTERED + log(allowed) + _clustering(lengths) + characters
    if size == 1:
        return prior + min(by_length, clustered)
    strings = top * log(size) + log((size - size ** (least - top)) / (size - 1))
    return prior + min(by_length, clustered, _BY_STRING + draws * strings)


def _exactly(count: int) -> float:
    return 0.5 if count == 1 else 1.0 + 0.8 * log(count) + _length_penalty(count)


def _at_least(count: int) -> float:
    return (1.5, 0.3)[count] if count < 2 else 0.8 + log(count) + _length_penalty(count)


def _at_most(count: int) -> float:
    return 0.3 + 0.6 * log(count) + _length_penalty(count) + _ODD_BOUND * (count not in _ROUND)


def _length_penalty(count: int) -> float:
    """People seldom count far."""
    return 0.4 * min(max(count - 10, 0), 10)


@lru_cache(2**14)
def _clustering(lengths: tuple[int, ...]) -> float:
    """The lengths' cost under an unknown distribution over their own span, with a flat prior."""
    width = lengths[-1] - lengths[0] + 1
    orders = sum([lgamma(lengths.count(length) + 1) for length in set(lengths)])
    return lgamma(len(lengths) + width) - lgamma(width) - orders
