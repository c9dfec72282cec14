"""A slot holds the pieces of the examples that one part of a pattern matched, and reads them."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from itertools import groupby
from math import exp, inf, log
from typing import NamedTuple, TypeAlias

from attrs import frozen

from ..characters import DIGIT, CharSet, char_set, members
from ..syntax import Chars, Pattern, alternate, as_repetition, concatenate, literal, repeat
from .classes import Class, classes
from .counts import count_cost, counts, presence
from .numbers import numbers

_MARGIN = 10.0  # A reading that is this much worse than the best is tried only against a negative.
_CLASSES = 4
# The prior's costs: of a list of words, of a character left out of a class, and so on.
_WORDS, _WORD, _WORD_CHARACTER, _UNSEEN_WORD = 2.0, 1.5, 5.0, 8.0
_EXCLUDED_SIGN, _EXCLUDED_ALPHANUMERIC = 3.0, 9.0
_REUSE, _REPEAT = 1.0, 1.0
_SPLIT, _BRANCH, _LOOP = 1.0, 2.0, 2.0


class Reading(NamedTuple):
    """A pattern for a slot. Its cost is that of its prior, and of the slot's pieces given it."""

    cost: float
    pattern: Pattern


def _best_first(readings: Iterator[Reading]) -> list[Reading]:
    return sorted(readings, key=lambda reading: reading.cost)


@frozen(slots=False)
class Field:
    """Pieces that are each a run of one class, a number, or one of a few words. None is empty."""

    pieces: tuple[str, ...]

    def cost(self) -> float:
        """That of the best reading, or nearly. The search asks this of thousands of fields."""
        joined, lengths = "".join(self.pieces), tuple(sorted(map(len, self.pieces)))
        cost, _, size = classes(joined)[0]
        cost += count_cost(lengths, size)
        if lengths[-1] > 1:
            if len(set(self.pieces)) < len(self.pieces):
                reuse, distinct = self._reuse()
                cost = min(
                    cost, self._words_cost(), reuse + distinct.cost() if reuse < inf else inf
                )
            if joined.isdigit():
                cost = min([cost, *(cost for cost, _ in numbers(self.pieces))])
        return cost

    @cached_property
    def readings(self) -> list[Reading]:
        """The plausible readings, best first."""
        found = _best_first(self._readings())
        return [reading for reading in found if reading.cost <= found[0].cost + _MARGIN]

    @cached_property
    def narrowings(self) -> list[Reading]:
        """These readings, and those that only a negative could call for."""
        return _best_first(self._narrowings())

    def exclusions(self, reading: Reading, suspects: CharSet) -> Iterator[Reading]:
        """A reading that is a run of a class, less one of the suspects that no piece has."""
        run = as_repetition(reading.pattern)
        if isinstance(run.body, Chars):
            allowed = run.body.characters
            for character in members(allowed & suspects & ~self._seen):
                price = _EXCLUDED_ALPHANUMERIC if character.isalnum() else _EXCLUDED_SIGN
                narrower = Chars(allowed & ~char_set(character))
                yield Reading(reading.cost + price, repeat(narrower, run.least, run.most))

    @cached_property
    def tightest(self) -> Pattern:
        """Just the pieces that were seen."""
        return alternate(literal(word) for word, _ in Counter(self.pieces).most_common())

    def _readings(self) -> Iterator[Reading]:
        for characters in self._classes[:_CLASSES]:
            yield from self._runs(characters)
        if self._lengths[-1] > 1:
            yield Reading(self._words_cost(), self.tightest)
            reuse, distinct = self._reuse()
            if reuse < inf:
                yield from (Reading(reuse + cost, pattern) for cost, pattern in distinct.readings)
            if not self._seen & ~DIGIT:
                yield from map(Reading._make, numbers(self.pieces))

    def _narrowings(self) -> Iterator[Reading]:
        yield from self.readings
        yield Reading(self._words_cost(), self.tightest)
        for other in self._classes:
            yield from self._runs(other, 3)
        yield from self._splits()
        if self._lengths[0] < self._lengths[-1]:
            yield self._by_length()

    def _runs(self, characters: Class, most: int | None = None) -> Iterator[Reading]:
        body = Chars(characters.characters)
        for count in counts(self._lengths, characters.size)[:most]:
            yield Reading(characters.cost + count.cost, repeat(body, count.least, count.most))

    def _splits(self) -> Iterator[Reading]:
        """The first or the last character apart from the rest."""
        for cut in (1, -1) if self._lengths[0] > 1 else ():
            heads = Field(tuple(piece[:cut] for piece in self.pieces)).readings
            tails = Field(tuple(piece[cut:] for piece in self.pieces)).readings
            pairs = [(h, tails[0]) for h in heads] if cut == 1 else [(heads[0], t) for t in tails]
            for head, tail in pairs:
                pattern = concatenate([head.pattern, tail.pattern])
                yield Reading(_SPLIT + head.cost + tail.cost, pattern)

    def _by_length(self) -> Reading:
        groups = [tuple(alike) for _, alike in groupby(sorted(self.pieces, key=len), len)]
        branches = [Field(pieces).readings[0] for pieces in groups]
        cost = sum(_BRANCH + b.cost for b in branches) + len(self.pieces) * log(len(groups))
        return Reading(cost, alternate(branch.pattern for branch in branches))

    def _reuse(self) -> tuple[float, "Field"]:
        """The cost of repeating whole pieces, as people do `com`, and the field without repeats.

        It is infinite for numbers, and unless some words came only once: then the list is open.
        """
        distinct = tuple(dict.fromkeys(self.pieces))
        repeats = len(self.pieces) - len(distinct)
        once = sum(self.pieces.count(piece) == 1 for piece in distinct)
        if not repeats or once < 2 or distinct[0].isdigit():
            return inf, self
        return _REUSE + presence(repeats, len(self.pieces)) + repeats * _REPEAT, Field(distinct)

    def _words_cost(self) -> float:
        words, draws = set(self.pieces), len(self.pieces)
        each = _WORD + _UNSEEN_WORD * exp(-draws / len(words))
        spelling = _WORD_CHARACTER * sum(map(len, words))
        return _WORDS + each * len(words) + spelling + draws * log(len(words))

    @cached_property
    def _seen(self) -> CharSet:
        return char_set("".join(self.pieces))

    @cached_property
    def _lengths(self) -> tuple[int, ...]:
        return tuple(sorted(map(len, self.pieces)))

    @cached_property
    def _classes(self) -> list[Class]:
        return classes("".join(self.pieces))


@frozen(slots=False)
class Loop:
    """A repeated group: a field, with a delimiter before it or after it."""

    field: Field
    delimiter: str
    leads: bool
    turns: tuple[int, ...]
    """How often each example goes round, sorted."""

    def cost(self) -> float:
        return self._overhead + self.field.cost() + count_cost(self.turns, 1)

    @cached_property
    def readings(self) -> list[Reading]:
        return _best_first(self._around(self.field.readings))

    @cached_property
    def narrowings(self) -> list[Reading]:
        return _best_first(self._around(self.field.narrowings))

    def exclusions(self, reading: Reading, suspects: CharSet) -> Iterator[Reading]:
        return iter(())

    @cached_property
    def tightest(self) -> Pattern:
        return repeat(self._turn(self.field.tightest), self.turns[0], self.turns[-1])

    def _turn(self, field: Pattern) -> Pattern:
        delimiter = literal(self.delimiter)
        return concatenate([delimiter, field] if self.leads else [field, delimiter])

    @property
    def _overhead(self) -> float:
        return _LOOP + classes(self.delimiter)[0].cost

    def _around(self, bodies: list[Reading]) -> Iterator[Reading]:
        for rank, body in enumerate(bodies):
            group = self._turn(body.pattern)
            for count in counts(self.turns, 1)[: 2 if rank else None]:
                cost = self._overhead + body.cost + count.cost
                yield Reading(cost, repeat(group, count.least, count.most))


Slot: TypeAlias = Field | Loop
