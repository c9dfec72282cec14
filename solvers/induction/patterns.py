"""The shapes that clauses take: those that were seen, and their likely relatives."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache

from elframe.hashing import Random

from .clauses import Sentence
from .invariants import Invariants
from .vocabulary import END

_CROSSINGS = 40  # Tries at a new pattern for each one that was seen only once.
_MAX_CROSSINGS = 40_000


class Patterns:
    """A distribution over clauses' patterns, which are sentences of word classes."""

    def __init__(self, seen: Sequence[Sentence], words: int) -> None:
        self._seen = Counter(seen)
        self._invariants = Invariants(seen, words)
        self._longest = max(map(len, seen))
        self._most: Counter[int] = Counter()
        for pattern in self._seen:
            self._most |= Counter(pattern)
        self._runs = {run for p in self._seen for n in (2, 3) for run in _runs(p, n)}
        self.admits = lru_cache(maxsize=2**16)(self._admits)

    def weights(self, random: Random) -> dict[Sentence, float]:
        """Seen patterns by their counts, and new ones that are crossed from two of them.

        Together the new ones weigh as much as those seen once, which is Good and Turing's
        estimate of what is still unseen.
        """
        seen = list(self._seen.elements())
        once = sum(count == 1 for count in self._seen.values())
        new: Counter[Sentence] = Counter()
        for a, b, at, to in random.rand(min(_CROSSINGS * once, _MAX_CROSSINGS), 4).tolist():
            head, tail = seen[int(a * len(seen))], seen[int(b * len(seen))]
            place = int(at * len(head))
            if joints := [p for p, name in enumerate(tail) if name == head[place]]:
                child = head[:place] + tail[joints[int(to * len(joints))] :]
                if child not in self._seen and self.admits(child, 3):
                    new[child] += 1
        share = once / max(new.total(), 1)
        return {**self._seen, **{child: min(1, count * share) for child, count in new.items()}}

    def _admits(self, pattern: Sentence, run: int) -> bool:
        """Whether the pattern breaks no law of those seen, and has no new run of this length."""
        return (
            len(pattern) <= self._longest
            and self._runs.issuperset(_runs(pattern, run))
            and Counter(pattern) <= self._most
            and self._invariants.hold(pattern)
        )


def _runs(pattern: Sentence, length: int) -> Iterator[Sentence]:
    edged = (END, *pattern, END)
    return (edged[start : start + length] for start in range(len(edged) - length + 1))
