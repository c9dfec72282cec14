"""Single random choices, drawn from a seeded generator in batches."""

from collections.abc import Mapping, Sequence
from itertools import chain
from typing import TypeVar

from elframe.hashing import Random

T = TypeVar("T")


class Dice:
    def __init__(self, random: Random) -> None:
        # NumPy takes far longer to draw one number than many.
        batches = iter(lambda: random.random_sample(256).tolist(), None)
        self._uniform = chain.from_iterable(batches).__next__

    def chance(self, probability: float) -> bool:
        return bool(self._uniform() < probability)

    def between(self, least: int, most: int) -> int:
        return least + int(self._uniform() * (most - least + 1))

    def pick(self, choices: Sequence[T]) -> T:
        return choices[int(self._uniform() * len(choices))]

    def weighted(self, weights: Mapping[T, float]) -> T:
        left = self._uniform() * sum(weights.values())
        for choice, weight in weights.items():
            if (left := left - weight) < 0:
                return choice
        return next(iter(weights))  # Rounding may leave a trace.
