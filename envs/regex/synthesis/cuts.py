"""Where the next slot may end in each example."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import zip_longest
from operator import getitem

from ..characters import (
    ALPHANUMERIC,
    ANY,
    BLANK,
    CONTROL,
    DIGIT,
    LETTER,
    LOWER,
    PRINTABLE,
    PUNCTUATION,
    UPPER,
    WORD,
    CharSet,
    members,
)
from .classes import LOWER_HEX, UPPER_HEX, classes
from .slots import Field, Loop

Places = tuple[int, ...]
"""A place in each example. One that takes no part is at its end."""
Lengths = tuple[int, ...]

_NARROW = (DIGIT, LOWER, UPPER, BLANK)
_SCANNED = (
    *_NARROW,
    LETTER,
    LOWER_HEX,
    UPPER_HEX,
    LOWER | DIGIT,
    UPPER | DIGIT,
    ALPHANUMERIC,
    WORD,
    PUNCTUATION,
    PUNCTUATION | BLANK,
    CONTROL,
    PRINTABLE,
    ANY,
)
_FEW, _CHANGES = 4, 3
_COLUMNS = 11  # How far from either end of a run a change of class is looked for.
_LANDMARKS, _LACKING = 6, 0.3


class Cutter:
    def __init__(self, texts: tuple[str, ...]) -> None:
        self._texts = texts
        self._bits = [[1 << ord(character) for character in text] + [0] for text in texts]
        self._landmarks = _landmarks(texts)
        self._runs = cache(self._measure_runs)
        self._changes = cache(self._find_changes)

    def cuts(self, places: Places) -> list[Lengths]:
        """How many characters of each example the next field may take."""
        found: dict[Lengths, None] = {}
        caps = self._changes(places, 1)
        for reach in dict.fromkeys(self._reaches(places)):
            if not (longest := max(reach)):
                continue
            found[reach] = None
            shortest = min(filter(None, reach))
            for cap in {shortest, *caps}:
                if cap < longest:
                    found[tuple([cap if n > cap else n for n in reach])] = None
            ends = tuple([p + n if n else 0 for p, n in zip(places, reach, strict=True)])
            for left in {shortest, *self._changes(ends, -1)}:
                if left < longest:
                    found[tuple([n - left if n > left else 0 for n in reach])] = None
            if shortest > _FEW:
                found.update(dict.fromkeys(self._without_tails(reach, ends)))
        return [lengths for lengths in found if any(lengths)]

    def loops(self, places: Places) -> Iterator[tuple[Lengths, Loop]]:
        """Repeated groups that start here, and how many characters of each example they take."""
        rests = [text[place:] for text, place in zip(self._texts, places, strict=True)]
        firsts = (re.search("[^0-9A-Za-z]", rest) for rest in rests)
        for delimiter, leads in dict.fromkeys((m[0], m.start() == 0) for m in firsts if m):
            if sum(rest.count(delimiter) > 1 for rest in rests) < 2:
                continue
            for field in (r"(\d+)", "([0-9A-Za-z]+)"):
                turn = re.escape(delimiter) + field if leads else field + re.escape(delimiter)
                lengths = tuple(len(_prefix(f"(?:{turn})*", rest)) for rest in rests)
                pieces = [re.findall(turn, r[:n]) for r, n in zip(rests, lengths, strict=True) if n]
                turns = tuple(sorted(map(len, pieces)))
                if turns and turns[-1] > (2 if turns[0] == turns[-1] and all(lengths) else 1):
                    body = Field(tuple(piece for row in pieces for piece in row))
                    yield lengths, Loop(body, delimiter, leads, turns)

    def _reaches(self, places: Places) -> Iterator[Lengths]:
        """How far a class runs on in each example, or how far it is to a landmark."""
        ahead = Counter(filter(None, map(getitem, self._bits, places)))
        seen = sum(ahead)
        literals = [bit for bit, times in ahead.items() if times > 1 or not bit & ALPHANUMERIC]
        own = literals if len(ahead) <= _FEW else [b for b in literals if ahead[b] > 2]
        if 1 < len(ahead) <= _FEW:
            own.append(seen)
        for characters in (*own, *_SCANNED):
            if characters & seen:
                yield tuple(map(getitem, self._runs(characters), places))
        rests = [text[place:] for text, place in zip(self._texts, places, strict=True)]
        ended = rests.count("")
        for landmark in self._landmarks:
            for find in (str.find, str.rfind):
                found = [find(rest, landmark) for rest in rests]
                # An example that lacks the landmark runs on to its end.
                if found.count(-1) - ended <= _LACKING * (len(rests) - ended):
                    yield tuple(
                        [len(r) if at < 0 else at for r, at in zip(rests, found, strict=True)]
                    )

    def _without_tails(self, reach: Lengths, ends: Places) -> Iterator[Lengths]:
        """A wide run may have swallowed a narrower one that follows it."""
        lasts = [bits[end - 1] for bits, end in zip(self._bits, ends, strict=True) if end]
        for characters in (*_NARROW, lasts[0]):
            if all(last & characters for last in lasts):
                signs = members(characters)
                pairs = zip(self._texts, ends, reach, strict=True)
                yield tuple([len(text[end - n : end].rstrip(signs)) for text, end, n in pairs])

    def _measure_runs(self, characters: CharSet) -> list[list[int]]:
        """`[examples, places]`: how many characters of the class stand in a row from there."""
        table = []
        for bits in self._bits:
            run = 0
            table.append([run := run + 1 if bit & characters else 0 for bit in bits[::-1]][::-1])
        return table

    def _find_changes(self, places: Places, direction: int) -> list[int]:
        """After how many characters, forwards or backwards, the columns change in kind."""
        pairs = zip(self._texts, places, strict=True)
        if direction > 0:
            rows = [text[place : place + _COLUMNS] for text, place in pairs]
        else:
            rows = [text[:place][: -_COLUMNS - 1 : -1] for text, place in pairs]
        looks = list(map(_look, zip_longest(*rows, fillvalue="")))
        return [at for at in range(1, len(looks)) if looks[at] != looks[at - 1]][:_CHANGES]


@lru_cache(2**14)
def _look(column: tuple[str, ...]) -> CharSet:
    """The class that a column would have by itself."""
    return classes("".join(column))[0].characters


def _prefix(pattern: str, text: str) -> str:
    found = re.match(pattern, text)
    return found[0] if found else ""


def _landmarks(texts: tuple[str, ...]) -> list[str]:
    """Short strings that the examples share, and that could end a run of a wide class."""
    shortest = min(texts, key=len)
    candidates = dict.fromkeys(
        shortest[start : start + size] for size in (3, 2, 1) for start in range(len(shortest))
    )
    shared = [one for one in candidates if all(one in text for text in texts)]
    holders = Counter(sign for text in texts for sign in set(text) if not sign.isalnum())
    signs = sorted(sign for sign, times in holders.items() if times >= (1 - _LACKING) * len(texts))
    words = [
        w for w in shared if w.isalnum() and not any(w != o and o.startswith(w) for o in shared)
    ]

    def oddity(landmark: str) -> tuple[int, int]:
        times = [text.count(landmark) for text in texts]
        return times.count(0), sum(times)

    return sorted(signs + words, key=oddity)[:_LANDMARKS]
