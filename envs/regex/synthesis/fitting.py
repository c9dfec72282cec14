"""Choosing a reading for each slot of a sketch, in the light of the negatives.

A negative must not match. It is also evidence of a second kind: negatives are taken to be slips,
matches with one character wrong, so the fewer slips a pattern rejects, the likelier is each that
it does. That is the size principle again, and it widens a bound that no negative bears out.
"""

from collections.abc import Iterator, Sequence
from math import inf, log

from elframe.hashing import stream

from ..characters import PRINTABLE, char_set, members
from ..dice import Dice
from ..examples import edit
from ..syntax import Pattern
from .matcher import Matcher
from .sketches import Sketch, fill
from .slots import Reading

_SLIPS = 400
_MOST_NEGATIVES = 12  # More are hardly independent slips.
_WIDENINGS = 14  # Readings of each slot that are weighed against the slips.
_LEAST_REJECTED = 0.1


class Fitter:
    def __init__(self, positives: Sequence[str], negatives: Sequence[str]) -> None:
        self._negatives, self._weight = Matcher(negatives), min(len(negatives), _MOST_NEGATIVES)
        dice, slips = Dice(stream("slips")), _SLIPS if negatives else 0
        signs = members(PRINTABLE)
        self._slips = Matcher([edit(dice.pick(positives), signs, dice) for _ in range(slips)])

    def fit(self, sketch: Sketch, allowance: float) -> Iterator[Reading]:
        """The sketch's best patterns that reject all negatives, if the allowance pays for that."""
        chosen = self._narrow(sketch, [step.slot.readings[0] for step in sketch], allowance)
        if chosen is None:
            return
        best = self._whole(sketch, chosen)
        yield best
        for index, step in enumerate(sketch):
            for reading in step.slot.readings[:_WIDENINGS]:
                if reading == chosen[index]:
                    continue
                trial = [*chosen[:index], reading, *chosen[index + 1 :]]
                whole = self._whole(sketch, trial)
                if whole.cost < inf:
                    yield whole
                if whole.cost < best.cost:
                    best, chosen = whole, trial

    def evidence(self, pattern: Pattern) -> float:
        """What the negatives add to a pattern's cost. It is infinite if one matches."""
        if not self._weight:
            return 0.0
        if self._negatives.count(pattern):
            return inf
        return self._weight * log(max(_LEAST_REJECTED, 1 - self._slips.count(pattern) / _SLIPS))

    def _whole(self, sketch: Sketch, chosen: list[Reading]) -> Reading:
        pattern = fill(sketch, (reading.pattern for reading in chosen))
        cost = sum(step.cost + reading.cost for step, reading in zip(sketch, chosen, strict=True))
        return Reading(cost + self.evidence(pattern), pattern)

    def _narrow(
        self, sketch: Sketch, chosen: list[Reading], allowance: float
    ) -> list[Reading] | None:
        """Again and again, the change of one slot that costs least for each negative it rejects."""
        patterns = [reading.pattern for reading in chosen]
        while matched := self._negatives.matching(fill(sketch, patterns)):
            suspects, lowest, change = char_set("".join(matched)), inf, None
            for index, step in enumerate(sketch):
                before, after = patterns[:index], patterns[index + 1 :]
                if not self._rejects(sketch, [*before, step.slot.tightest, *after], matched):
                    continue
                exclusions = step.slot.exclusions(chosen[index], suspects)
                for reading in sorted([*step.slot.narrowings, *exclusions], key=lambda r: r.cost):
                    price = reading.cost - chosen[index].cost
                    if price > allowance or price / len(matched) >= lowest:
                        break
                    rejected = self._rejects(sketch, [*before, reading.pattern, *after], matched)
                    if rejected > 0 and price / rejected < lowest:
                        lowest, change = price / rejected, (index, reading)
            if change is None:
                return None
            index, reading = change
            allowance -= reading.cost - chosen[index].cost
            chosen[index], patterns[index] = reading, reading.pattern
        return chosen

    def _rejects(self, sketch: Sketch, patterns: list[Pattern], matched: list[str]) -> int:
        """How many fewer negatives match."""
        return len(matched) - self._negatives.count(fill(sketch, patterns))
