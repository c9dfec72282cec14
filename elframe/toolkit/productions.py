"""A grammar's phrases: those of each size, and those that an explanation is made of."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache, cached_property
from itertools import product
from math import inf
from typing import NamedTuple

from attrs import frozen

START = "start"

Words = tuple[str, ...]
Stock = Callable[[str, int], Sequence[Words]]
"""The phrases that may stand for a symbol, at a size."""


class Phrase(NamedTuple):
    """A node of a derivation. Unlike those of a syntax tree, each is of a symbol of the grammar."""

    symbol: str
    start: int
    end: int
    parts: tuple["Phrase", ...] = ()

    def walk(self) -> Iterator["Phrase"]:
        yield self
        for part in self.parts:
            yield from part.walk()


@frozen(eq=False)
class Productions:
    """A grammar in plain BNF, with no parser."""

    words: Mapping[str, Sequence[str]]
    """By terminal."""
    expansions: Mapping[str, Sequence[Sequence[str]]]
    """By nonterminal."""

    @cached_property
    def shortest(self) -> dict[str, float]:
        """The fewest words that each symbol can come to."""
        shortest = dict.fromkeys(self.expansions, inf) | dict.fromkeys(self.words, 1.0)
        for _ in self.expansions:
            for name, choices in self.expansions.items():
                shortest[name] = min(sum(shortest[part] for part in parts) for parts in choices)
        return shortest

    @cached_property
    def whole(self) -> frozenset[str]:
        """The symbols whose phrases are explanations by themselves."""
        found = [START]
        for symbol in found:
            found += [parts[0] for parts in self.expansions.get(symbol, ()) if len(parts) == 1]
        return frozenset(found)

    def combine(self, symbol: str, size: int, stock: Stock) -> Iterator[Words]:
        """A symbol's phrases of a size, made of parts from the stock. A word has the size 1."""
        if size == 1:
            yield from ((word,) for word in self.words.get(symbol, ()))
        for parts in self.expansions.get(symbol, ()):
            for sizes in _divisions(size, tuple(map(self._bounds.__getitem__, parts))):
                for pieces in product(*map(stock, parts, sizes)):
                    yield sum(pieces, ())

    def derive(self, words: Words) -> Phrase | None:
        """The derivation of an explanation, if it has one."""

        @cache
        def phrase(symbol: str, start: int, end: int) -> Phrase | None:
            if start < end and not (
                words[start] in self._firsts[symbol] and words[end - 1] in self._lasts[symbol]
            ):
                return None
            if symbol in self.words:
                return Phrase(symbol, start, end)
            for parts in self.expansions[symbol]:
                if (found := sequence(parts, start, end)) is not None:
                    return Phrase(symbol, start, end, found)
            return None

        def sequence(parts: Sequence[str], start: int, end: int) -> tuple[Phrase, ...] | None:
            if not parts:
                return () if start == end else None
            (least, most), others = self._bounds[parts[0]], parts[1:]
            room = end - start - sum([self._bounds[part][0] for part in others])
            for size in range(least if others else max(least, room), int(min(most, room)) + 1):
                first = phrase(parts[0], start, start + size)
                if first and (rest := sequence(others, start + size, end)) is not None:
                    return first, *rest
            return None

        return phrase(START, 0, len(words))

    @cached_property
    def _bounds(self) -> dict[str, tuple[int, float]]:
        """The least and the greatest size that each symbol may have."""
        return {
            symbol: (1, 1) if symbol in self.words else (int(min(fewest, 1)), inf)
            for symbol, fewest in self.shortest.items()
        }

    @cached_property
    def _firsts(self) -> dict[str, set[str]]:
        return self._outermost(step=1)

    @cached_property
    def _lasts(self) -> dict[str, set[str]]:
        return self._outermost(step=-1)

    def _outermost(self, step: int) -> dict[str, set[str]]:
        """The words that each symbol's phrases can open with, or read backwards, close with."""
        found = {symbol: set(self.words.get(symbol, ())) for symbol in self.shortest}
        for _ in self.expansions:
            for symbol, choices in self.expansions.items():
                for parts in choices:
                    for part in parts[::step]:
                        found[symbol] |= found[part]
                        if self.shortest[part]:
                            break
        return found


@cache
def _divisions(size: int, bounds: tuple[tuple[int, float], ...]) -> list[tuple[int, ...]]:
    """The ways to divide a size among parts with these bounds."""
    if not bounds:
        return [] if size else [()]
    (least, most), rest = bounds[0], bounds[1:]
    firsts = range(least, int(min(most, size)) + 1)
    return [(first, *others) for first in firsts for others in _divisions(size - first, rest)]
