"""Matching many patterns against the same few strings, all strings at once.

The strings lie end to end in one integer, with a bit for each place. A pattern moves a set of
places forwards. Nested repetitions multiply its work, so it serves only the search's own patterns.
"""

from collections.abc import Sequence
from functools import cache

import numpy as np

from ..characters import CODES, CharSet
from ..syntax import Alternation, Chars, Concatenation, Pattern, Repetition


class Matcher:
    def __init__(self, texts: Sequence[str]) -> None:
        self._texts = texts
        joined = "".join(text + chr(CODES) for text in texts)
        self._codes = np.frombuffer(joined.encode("latin-1"), dtype=np.uint8)
        self._places = cache(self._find_places)
        self._ends = self._places(1 << CODES)
        self.starts = (self._ends << 1 | 1) & ~(1 << len(joined))

    def count(self, pattern: Pattern) -> int:
        """How many of the strings match."""
        return (self.advance(pattern, self.starts) & self._ends).bit_count()

    def matching(self, pattern: Pattern) -> list[str]:
        reached, end, found = self.advance(pattern, self.starts), -1, []
        for text in self._texts:
            end += len(text) + 1
            if reached >> end & 1:
                found.append(text)
        return found

    def advance(self, pattern: Pattern, places: int) -> int:
        """Where a match that starts at any of the places can end."""
        match pattern:
            case Chars(characters):
                return (places & self._places(characters)) << 1
            case Repetition(Chars(characters), least, most):
                fitting = self._places(characters)
                for _ in range(least):
                    places = (places & fitting) << 1
                if most is None:
                    # The carry of an addition runs to the end of each run.
                    return ((places & fitting) + fitting) ^ fitting | places
                for _ in range(most - least):
                    places |= (places & fitting) << 1
                return places
            case Repetition(body, least, most):
                for _ in range(least):
                    places = self.advance(body, places)
                fresh, turns = places, least
                while fresh and turns != most:
                    fresh = self.advance(body, fresh) & ~places
                    places, turns = places | fresh, turns + 1
                return places
            case Concatenation(parts):
                for part in parts:
                    places = places and self.advance(part, places)
                return places
            case Alternation(branches):
                reached = 0
                for branch in branches:
                    reached |= self.advance(branch, places)
                return reached

    def _find_places(self, characters: CharSet) -> int:
        table = np.frombuffer(characters.to_bytes(CODES // 8 + 1, "little"), dtype=np.uint8)
        fitting = np.unpackbits(table, bitorder="little").take(self._codes)
        return int.from_bytes(np.packbits(fitting, bitorder="little").tobytes(), "little")
