"""The parametric model's network: numbers are vectors, S and + are affine, > is a half-space."""

from collections.abc import Mapping
from functools import cached_property
from math import prod

import numpy as np
from attrs import frozen

from ..learning.least_squares import Array
from ..logic.syntax import Numeral, Plus, Successor, Term, Times, Variable, repeated_sum


@frozen(eq=False)
class Weights:
    """Each array may have a leading batch axis, which training uses to take derivatives.

    Points are rows, and a set of them is `[points, d]`. Every map ends in a row for its offset.
    """

    zero: Array  # [1, d]
    successor_map: Array  # [d + 1, d]
    plus_map: Array  # [2d + 1, d]
    greater_map: Array  # [2d + 1, 1]

    @staticmethod
    def shapes(d: int) -> list[tuple[int, int]]:
        return [(1, d), (d + 1, d), (2 * d + 1, d), (2 * d + 1, 1)]

    @classmethod
    def size(cls, d: int) -> int:
        return sum(map(prod, cls.shapes(d)))

    @classmethod
    def unflatten(cls, parameters: Array, d: int) -> "Weights":
        shapes = cls.shapes(d)
        *pieces, _ = np.split(parameters, np.cumsum([prod(shape) for shape in shapes]), axis=-1)
        batch = parameters.shape[:-1]
        return cls(*(p.reshape(*batch, *shape) for p, shape in zip(pieces, shapes, strict=True)))

    @cached_property
    def step(self) -> Array:
        """From 0 to S(0)."""
        return np.asarray(self.successor(self.zero) - self.zero)

    def numeral(self, n: Array | float) -> Array:
        """The point that is n steps from 0, for one n or for an array of them."""
        return np.asarray(self.zero + np.asarray(n, dtype=float)[..., None] * self.step)

    def successor(self, x: Array) -> Array:
        return _affine(self.successor_map, x)

    def plus(self, x: Array, y: Array) -> Array:
        return _affine(self.plus_map, x, y)

    def greater(self, x: Array, y: Array) -> Array:
        """Positive where x > y."""
        return _affine(self.greater_map, x, y)[..., 0]

    def along(self, offset: Array) -> Array:
        """How many steps a vector goes along the number line."""
        step = self.step
        return np.asarray((offset * step).sum(axis=-1) / (step * step).sum(axis=-1))

    def point(self, term: Term, variables: Mapping[str, Array]) -> Array:
        """The forward pass."""
        match term:
            case Variable(name):
                return variables[name]
            case Numeral(value):
                return self.numeral(value)
            case Successor(inner):
                return self.successor(self.point(inner, variables))
            case Plus(left, right):
                return self.plus(self.point(left, variables), self.point(right, variables))
            case Times(Numeral(count), inner):
                return repeated_sum(count, self.point(inner, variables), self.plus, self.zero)


def _affine(matrix: Array, *arguments: Array) -> Array:
    d = arguments[0].shape[-1]
    result = matrix[..., -1:, :]
    for index, argument in enumerate(arguments):
        result = result + argument @ matrix[..., index * d : (index + 1) * d, :]
    return result
