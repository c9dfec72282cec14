"""Strings of ASCII characters. A place has its character, and that character's kind."""

from collections.abc import Iterable
from itertools import groupby

import numpy as np

from elframe import Element, Elements, ElframeError, Glyph, Universe
from elframe.elements import PAD
from elframe.errors import point_at
from elframe.hashing import Random

from .characters import CODES, KINDS, members

MAX_LENGTH = 128

_ALPHABET = tuple(sorted((c, kind) for kind, chars in KINDS.items() for c in members(chars)))
_PICTURES = {chr(code): chr(0x2400 + code) for code in range(32)} | {" ": "␣", "\x7f": "␡"}
_KIND_SHARES = {"digit": 6, "lower": 5, "upper": 4, "punctuation": 3, "space": 1, "control": 1}
_MEAN_LENGTH, _MEAN_RUN = 8, 3


def to_elements(texts: Iterable[str]) -> Elements:
    """Batches strings that belong to the universe."""
    rows = [text.encode("ascii") for text in texts]
    width = max([1, *map(len, rows)])
    # As a signed byte, the filler is `PAD`.
    codes = np.frombuffer(b"".join(row.ljust(width, b"\xff") for row in rows), dtype=np.int8)
    return Elements(_ALPHABET, codes.reshape(len(rows), width).copy())


def to_texts(elements: Elements) -> list[str]:
    codes = elements.lookup([ord(symbol[0]) for symbol in elements.alphabet], PAD).astype(np.int8)
    return [row.tobytes().rstrip(b"\xff").decode("ascii") for row in codes]


class Strings(Universe):
    """A string is written as itself, with no quotes and no escapes."""

    verbatim = True

    def parse(self, text: str) -> Element:
        for place, character in enumerate(text):
            if ord(character) >= CODES:
                raise ElframeError(f"{character!r} is not ASCII:\n{point_at(text, place)}")
        if len(text) > MAX_LENGTH:
            raise ElframeError(
                f"A string has at most {MAX_LENGTH} characters, and this one has {len(text):,}."
            )
        return tuple(_ALPHABET[ord(character)] for character in text)

    def format(self, element: Element) -> str:
        return "".join(symbol[0] for symbol in element)

    def draw(self, element: Element) -> list[Glyph]:
        """What cannot be seen gets a sign from outside ASCII, so that none is mistaken."""
        glyphs = [
            Glyph("".join(_PICTURES.get(c, c) for c in run), "magenta" if unseen else None)
            for unseen, run in groupby(self.format(element), _PICTURES.__contains__)
        ]
        return glyphs or [Glyph("ε", "magenta")]

    def sample(self, count: int, random: Random) -> Elements:
        """Mostly short strings, in runs of one kind. Even so, few match a given pattern."""
        lengths = np.minimum(random.geometric(1 / (_MEAN_LENGTH + 1), count) - 1, MAX_LENGTH)
        total = int(lengths.sum())
        bag = [members(KINDS[kind]) for kind, share in _KIND_SHARES.items() for _ in range(share)]
        runs = np.cumsum(random.random_sample(total) < 1 / _MEAN_RUN)
        kinds = random.randint(len(bag), size=total + 1, dtype=np.int64)[runs]
        table = np.array([[ord(c) for c in (kind * CODES)[:CODES]] for kind in bag], dtype=np.int8)
        sizes = np.array([len(kind) for kind in bag])[kinds]
        codes = np.full((count, lengths.max(initial=1)), PAD, dtype=np.int8)
        filled = np.arange(codes.shape[1]) < lengths[:, None]
        codes[filled] = table[kinds, (random.random_sample(total) * sizes).astype(np.int64)]
        return Elements(_ALPHABET, codes)
