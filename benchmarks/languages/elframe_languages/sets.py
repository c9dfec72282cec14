"""The universe that `map` and `cards` share: unordered sets of things with several fields."""

from collections.abc import Sequence

import numpy as np

from elframe import Element, Elements, ElframeError, Symbol, Universe
from elframe.elements import PAD, code_type
from elframe.hashing import Random


class Sets(Universe):
    """Each of `slots` lists equally many things, of which a set has at most one.

    A thing is written with hyphens between its fields, as in `7-hearts`.
    """

    ordered = False

    def __init__(self, slots: Sequence[Sequence[Symbol]], sizes: range) -> None:
        self._alphabet = tuple(thing for slot in slots for thing in slot)
        self._codes = {"-".join(thing): code for code, thing in enumerate(self._alphabet)}
        self._slots, self._choices, self._sizes = len(slots), len(slots[0]), sizes

    def parse(self, text: str) -> Element:
        words = text.replace(",", " ").split()
        for word in words:
            if word not in self._codes:
                raise ElframeError(f"{word!r} is not a thing like {next(iter(self._codes))}.")
        if len(words) not in self._sizes:
            raise ElframeError(
                f"A set has {self._sizes[0]} to {self._sizes[-1]} things, and not {len(words)}."
            )
        if len({self._codes[word] // self._choices for word in words}) < len(words):
            raise ElframeError(f"Two things in {text!r} are the same, or in the same spot.")
        return tuple(self._alphabet[self._codes[word]] for word in words)

    def format(self, element: Element) -> str:
        return " ".join(map("-".join, element))

    def sample(self, count: int, random: Random) -> Elements:
        """Each size is equally likely. Places are sorted, so that a set has one form."""
        places = self._sizes[-1]
        slots = random.random_sample((count, self._slots)).argsort(axis=1)[:, :places]
        codes = slots * self._choices + random.randint(self._choices, size=slots.shape)
        absent = np.arange(places) >= random.choice(np.array(self._sizes), size=(count, 1))
        codes = np.where(absent, PAD, np.sort(np.where(absent, len(self._alphabet), codes)))
        return Elements(self._alphabet, codes.astype(code_type(len(self._alphabet))))
