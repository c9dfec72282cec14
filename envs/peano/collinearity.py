"""Collinearity by prototypes: the same model as for order, under another group."""

import numpy as np

from elframe.arrays import Bools
from elframe.hashing import Random, stream

from .learning.least_squares import Array
from .prototype.groups import Group, affine
from .prototype.predicates import Predicate, from_examples

MIN_AREA = 0.01
"""A triangle's least area, as a share of its longest side squared."""
_EXAMPLES = 400


def train_collinearity(group: Group = affine, *, prototypes: int = 6, seed: int = 0) -> Predicate:
    """A predicate on `[..., 3, 2]` arrays, learned from tagged triples."""
    return from_examples(group, *triples(_EXAMPLES, stream(seed, "collinearity")), prototypes)


def triples(count: int, random: Random) -> tuple[Array, Bools]:
    """Triples in the plane, of many sizes, and their tags. Every other one is collinear."""
    collinear = np.arange(count) % 2 == 0
    # Before it is moved, a triple has its longest side from (0, 0) to (1, 0).
    along = random.uniform(size=count)
    tallest = np.sqrt(1 - np.maximum(along, 1 - along) ** 2).clip(min=2 * MIN_AREA)
    height = np.exp(random.uniform(np.log(2.001 * MIN_AREA), np.log(tallest)))
    points = np.stack([np.zeros(count), np.ones(count), along + 1j * height * ~collinear], axis=1)
    points = np.take_along_axis(points, random.uniform(size=(count, 3)).argsort(axis=1), axis=1)

    turn = np.exp(random.uniform(-2, 2, count) + 2j * np.pi * random.uniform(size=count))
    shift = random.normal(scale=10, size=(count, 2)) @ np.array([1, 1j])
    points = points * turn[:, None] + shift[:, None]
    return np.stack([points.real, points.imag], axis=-1), collinear
