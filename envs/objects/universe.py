"""Scenes: sets of one to five objects, of which one is the focus."""

import re
from itertools import product

import numpy as np

from elframe import Element, Elements, ElframeError, Glyph, Symbol, Universe
from elframe.elements import PAD
from elframe.errors import point_at
from elframe.hashing import Random

SHAPES = ("circle", "rectangle", "triangle")
COLOURS = ("blue", "green", "yellow")
SIZES = ("1", "2", "3")
FOCUS, OTHER = "focus", "other"
MAX_OBJECTS = 5

_ALPHABET = tuple(product(SHAPES, COLOURS, SIZES, (FOCUS, OTHER)))
_OUTLINES = dict(zip(SHAPES, "●■▲", strict=True))


def _spell(symbol: Symbol) -> str:
    text = "-".join(symbol[:-1])
    return f"[{text}]" if symbol[-1] == FOCUS else text


_SYMBOLS = {_spell(symbol): symbol for symbol in _ALPHABET}


class Scenes(Universe):
    """A scene is written as `[circle-blue-2] triangle-green-1`, with the focus in brackets."""

    ordered = False

    def parse(self, text: str) -> Element:
        found = list(re.finditer(r"[^\s,]+", text))
        for word in found:
            if word[0] not in _SYMBOLS:
                raise ElframeError(
                    f"{word[0]!r} is not an object:\n{point_at(text, word.start(), len(word[0]))}\n"
                    f"Write a shape ({', '.join(SHAPES)}), a colour ({', '.join(COLOURS)}) and a "
                    f"size ({', '.join(SIZES)}), as in circle-blue-2."
                )
        if len(found) > MAX_OBJECTS:
            raise ElframeError(
                f"A scene has at most {MAX_OBJECTS} objects, and this one has {len(found)}:\n"
                f"{point_at(text, found[MAX_OBJECTS].start())}"
            )
        foci = [word for word in found if _SYMBOLS[word[0]][-1] == FOCUS]
        if len(foci) != 1:
            raise ElframeError(
                f"A scene has one focus, and this one has {len(foci)}:\n"
                f"{point_at(text, foci[1].start() if foci else 0)}\n"
                "Put the focus in brackets, as in [circle-blue-2] triangle-green-1."
            )
        return tuple(_SYMBOLS[word[0]] for word in found)

    def format(self, element: Element) -> str:
        return " ".join(map(_spell, element))

    def draw(self, element: Element) -> list[Glyph]:
        """The focus comes first, and a letter repeats each colour: `[●b2] ▲g1`."""
        focus, *others = (
            Glyph(f"{_OUTLINES[shape]}{colour[0]}{size}", colour)
            for shape, colour, size, _ in sorted(element, key=lambda symbol: symbol[-1] != FOCUS)
        )
        spaced = (Glyph(f" {text}", colour) for text, colour in others)
        return [Glyph("["), focus, Glyph("]"), *spaced]

    def sample(self, count: int, random: Random) -> Elements:
        """Each number of objects is equally likely. Places are sorted, so a scene has one form."""
        # In the alphabet, each object stands as the focus and then as another.
        codes = 2 * random.randint(len(_ALPHABET) // 2, size=(count, MAX_OBJECTS), dtype=np.int64)
        codes[:, 1:] += 1
        lengths = random.randint(1, MAX_OBJECTS + 1, size=count, dtype=np.int64)
        absent = np.arange(MAX_OBJECTS) >= lengths[:, None]
        codes = np.sort(np.where(absent, len(_ALPHABET), codes))
        return Elements(_ALPHABET, np.where(absent, PAD, codes).astype(np.int8))
