"""Every meaning up to some length, as far as a fixed sample of traces tells meanings apart.

`python -m elframe_temporal.census WORDS` counts them.
"""

import sys
from collections.abc import Iterator
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from elframe.arrays import Bools, Floats
from elframe.hashing import stream

from .operators import BINARY, UNARY, Truths, propositions
from .traces import LENGTHS, Traces

Hashes = NDArray[np.uint64]

_TRACES = 128
ATOMS = propositions(Traces(LENGTHS[-1:]).sample(_TRACES, stream("census")))
"""The propositions along the sample, whose traces all have the greatest length."""

# Each suffix that is long enough is a trace of the universe too.
_STARTS = np.uint8(2 ** LENGTHS[-1] - 2 ** (LENGTHS[0] - 1))
_MULTIPLIERS = stream("census", "hash").randint(2**64, size=_TRACES // 8, dtype=np.uint64) | 1


def meanings(truths: Truths) -> Hashes:
    """A hash for each formula. Two whose hashes differ disagree on some trace of the universe."""
    return _hash(truths & _STARTS)


def shares(truths: Truths) -> Floats:
    """The share of the sample's traces that each formula holds of."""
    hits = np.bitwise_count(truths & _STARTS).mean(axis=-1, dtype=np.float32)
    return np.asarray(hits / len(LENGTHS))


class Census:
    """Enumerates bottom up, building only on the shortest operand with each truth table."""

    def __init__(self, words: int) -> None:
        self._operands = {1: np.stack(list(ATOMS.values()))}
        self._within = {0: np.empty(0, np.uint64), 1: _distinct(meanings(self._operands[1]))}
        for length in range(2, words + 1):
            self._add_operands(length)
            found = map(meanings, chain([self._operands[length]], self._binaries(length)))
            self._within[length] = _distinct(self._within[length - 1], *found)

    def count(self, words: int) -> int:
        """There are at least this many meanings among the formulas of up to so many words."""
        return len(self._within[words])

    def can_say(self, truths: Truths, words: int) -> Bools:
        """False only where no formula of up to so many words means the same."""
        known, wanted = self._within[words], meanings(truths)
        return np.searchsorted(known, wanted, "right") > np.searchsorted(known, wanted)

    def _add_operands(self, length: int) -> None:
        unary = (operator(self._operands[length - 1]) for operator in UNARY.values())
        truths = np.concatenate([*unary, *self._binaries(length - 2)])
        hashes, firsts = np.unique(_hash(truths), return_index=True)
        shorter = np.concatenate(list(map(_hash, self._operands.values())))
        self._operands[length] = truths[firsts[~np.isin(hashes, shorter)]]

    def _binaries(self, length: int) -> Iterator[Truths]:
        """The binary formulas of this length without their brackets, in batches."""
        for on_left in range(1, length - 1):
            lefts, rights = self._operands[on_left], self._operands[length - 1 - on_left]
            for batch in np.array_split(lefts, 1 + len(lefts) * len(rights) // 4096):
                for operator in BINARY.values():
                    yield operator(batch[:, None], rights).reshape(-1, _TRACES)


def _hash(truths: Truths) -> Hashes:
    words = truths.view("<u8")
    # A product forgets nothing of the low bits, but much of the high ones.
    return np.asarray((words ^ (words >> 29)) @ _MULTIPLIERS)


def _distinct(*parts: Hashes) -> Hashes:
    hashes = np.sort(np.concatenate(parts))
    return np.delete(hashes, np.flatnonzero(hashes[1:] == hashes[:-1]))


if __name__ == "__main__":
    longest = int(sys.argv[1])
    census = Census(longest)
    for words in range(1, longest + 1):
        print(f"Up to {words:2} words: at least {census.count(words):9,} meanings")
