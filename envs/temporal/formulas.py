"""The language of formulas, with a sampler that passes over the trivial ones."""

from functools import cache
from importlib.resources import files
from typing import NamedTuple

import numpy as np

from elframe import Grammar
from elframe.arrays import Bools, Ints
from elframe.hashing import Random

from .census import ATOMS, Census, shares
from .operators import BINARY, UNARY, Truths

TRAINED_WORDS = 11
"""The most words in a training rule, brackets included."""
LONGEST = 14

_RAREST = 0.05
_LEAST_DRAWS = 64


class Formulas(Grammar):
    def __init__(self) -> None:
        super().__init__((files(__package__) / "temporal.lark").read_text(encoding="utf-8"))

    def sample(self, count: int, random: Random) -> list[str]:
        """Each length up to `LONGEST` is equally likely.

        No formula is nearly constant, and neither it nor any part has a shorter equivalent that
        the census knows of.
        """
        stock = _Stock(max(count // LONGEST, _LEAST_DRAWS), random)
        lengths = random.randint(1, LONGEST + 1, size=count, dtype=np.int64).tolist()
        rules = {length: stock.rules(length) for length in range(1, LONGEST + 1)}
        places = random.random_sample(count).tolist()
        return [rules[n][int(at * len(rules[n]))] for n, at in zip(lengths, places, strict=True)]


class _Batch(NamedTuple):
    texts: list[str]
    truths: Truths

    def take(self, rows: Ints) -> "_Batch":
        return _Batch([self.texts[row] for row in rows.tolist()], self.truths[rows])

    def where(self, kept: Bools) -> "_Batch":
        return self.take(np.flatnonzero(kept))


class _Stock:
    """Random formulas of each length, made from those of the shorter lengths."""

    def __init__(self, draws: int, random: Random) -> None:
        self._draws, self._random = draws, random
        self._operands = {1: _Batch(list(ATOMS), np.stack(list(ATOMS.values())))}
        self._whole = {1: self._operands[1]}
        binaries: dict[int, _Batch] = {}
        for length in range(2, LONGEST + 1):
            unary = _irreducible(self._prefix(length), length)
            self._operands[length] = self._whole[length] = unary
            if length >= 3:
                binaries[length] = _irreducible(self._join(length), length)
                self._whole[length] = _concatenate([unary, binaries[length]])
            if inner := binaries.get(length - 2):
                bracketed = _Batch([f"( {text} )" for text in inner.texts], inner.truths)
                self._operands[length] = _concatenate([unary, bracketed])

    def rules(self, length: int) -> list[str]:
        batch = self._whole[length]
        share = shares(batch.truths)
        return batch.where(np.minimum(share, 1 - share) >= _RAREST).texts

    def _prefix(self, length: int) -> _Batch:
        batches = []
        for word, operator in UNARY.items():
            texts, truths = self._draw(length - 1, self._draws // 2)
            batches.append(_Batch([f"{word} {text}" for text in texts], operator(truths)))
        return _concatenate(batches)

    def _join(self, length: int) -> _Batch:
        batches, count = [], -(-self._draws // (length - 2))
        for on_left in range(1, length - 1):
            for word, operator in BINARY.items():
                left, right = self._draw(on_left, count), self._draw(length - 1 - on_left, count)
                texts = [f"{a} {word} {b}" for a, b in zip(left.texts, right.texts, strict=True)]
                batches.append(_Batch(texts, operator(left.truths, right.truths)))
        return _concatenate(batches)

    def _draw(self, length: int, count: int) -> _Batch:
        operands = self._operands[length]
        return operands.take(self._random.randint(len(operands.texts), size=count, dtype=np.int64))


def _concatenate(batches: list[_Batch]) -> _Batch:
    texts = [text for batch in batches for text in batch.texts]
    return _Batch(texts, np.concatenate([batch.truths for batch in batches]))


def _irreducible(batch: _Batch, length: int) -> _Batch:
    return batch.where(~_census().can_say(batch.truths, min(length - 1, TRAINED_WORDS)))


@cache
def _census() -> Census:
    return Census(TRAINED_WORDS)
