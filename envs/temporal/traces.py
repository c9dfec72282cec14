"""Traces: a few steps, at each of which some of the propositions hold."""

from itertools import product

import numpy as np

from elframe import Element, Elements, Glyph, Sequences
from elframe.elements import PAD
from elframe.hashing import Random

COLOURS = {"p": "red", "q": "blue", "r": "green"}
PROPOSITIONS = tuple(COLOURS)
LENGTHS = range(4, 9)

_ABSENT = "."
_RATES = (0.15, 0.5, 0.85)


class Traces(Sequences):
    """A step is written as `p.r`, and has the propositions that hold there as attributes."""

    def __init__(self, lengths: range = LENGTHS) -> None:
        steps = ["".join(step) for step in product(*((_ABSENT, name) for name in PROPOSITIONS))]
        attributes = {step: tuple(step.replace(_ABSENT, "")) for step in steps}
        super().__init__(steps, lengths, attributes=attributes)

    def sample(self, count: int, random: Random) -> Elements:
        """In each trace, each proposition is rare, even or common.

        With fair coins alone, `always` would hardly ever hold, and `eventually` hardly ever fail.
        """
        steps, names = self.lengths[-1], len(PROPOSITIONS)
        rates = random.choice(_RATES, size=(count, 1, names))
        holds = random.random_sample((count, steps, names)) < rates
        codes = (holds @ 2 ** np.arange(names)[::-1]).astype(np.int8)
        lengths = random.choice(np.array(self.lengths), size=count)
        codes[np.arange(steps) >= lengths[:, None]] = PAD
        return Elements(self.alphabet, codes)

    def draw(self, element: Element) -> list[Glyph]:
        text = "›".join(step[0] for step in element).replace(_ABSENT, "·")
        return [Glyph(sign, COLOURS.get(sign)) for sign in text]
