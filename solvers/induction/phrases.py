"""Dividing a clause into phrases, within which the order of words carries no meaning."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from itertools import accumulate

from .clauses import Sentence

MAX_PHRASES = 16


class Phrasing:
    """A phrase ends at a pivot, and pivots are chosen so that no phrase has a word class twice.

    In `old dog chases young dog`, the verb is the pivot. Sentences here are patterns:
    they have word classes in place of words.
    """

    def __init__(self, pivots: Iterable[int], phrases: Iterable[Sequence[int]]) -> None:
        self.pivots = frozenset(pivots)
        self.ids = {tuple(path): index for index, path in enumerate(phrases)}

    @classmethod
    def induce(cls, patterns: Sequence[Sentence]) -> "Phrasing":
        patterns = list(dict.fromkeys(patterns))
        counts = Counter(name for pattern in patterns for name in pattern)
        common = dict(counts.most_common(MAX_PHRASES))
        uses = {name: count for name, count in counts.items() if name in common}
        pivots: set[int] = set()
        while len(pivots) < len(uses) and (repeats := _repeats(patterns, pivots)):
            gains = {
                name: (repeats - _repeats(patterns, pivots | {name})) / count
                for name, count in uses.items()
                if name not in pivots
            }
            pivots.add(max(gains, key=gains.__getitem__))
        phrases = Counter(path for pattern in patterns for path in _paths(pattern, pivots))
        return cls(pivots, (path for path, _ in phrases.most_common(MAX_PHRASES)))

    def __len__(self) -> int:
        return len(self.ids)

    def phrases(self, pattern: Sentence) -> list[int]:
        """Each word's phrase. Rare and unseen phrases share the last id."""
        return [self.ids.get(path, len(self) - 1) for path in _paths(pattern, self.pivots)]


def _paths(pattern: Sentence, pivots: Collection[int]) -> list[Sentence]:
    """For each word, the pivots up to it, which name its phrase."""
    return list(accumulate((name,) if name in pivots else () for name in pattern))


def _repeats(patterns: Sequence[Sentence], pivots: Collection[int]) -> int:
    return sum(len(p) - len(set(zip(_paths(p, pivots), p, strict=True))) for p in patterns)
