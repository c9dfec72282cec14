"""Groups of transformations that leave a predicate unchanged.

A group is given by its quotient map, which sends tuples of points, `[..., places, d]`, to vectors
that are equal for tuples in one orbit. That solves for the best transformation in closed form,
where the paper estimates it with a network.
"""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from ..learning.least_squares import Array

Group: TypeAlias = Callable[[Array], Array]

# A triangle whose height is under about a thousandth of its length is taken for a line.
_FLAT = 1e-6


def shift_and_scale(tuples: Array) -> Array:
    """Shifts and positive scalings. The scaling is soft, so that equal points have an orbit too."""
    centred = _flatten(_centre(tuples))
    return np.asarray(centred / np.sqrt((centred * centred).sum(axis=-1, keepdims=True) + 1))


def affine(tuples: Array) -> Array:
    """Invertible affine maps. What they keep is the span of the coordinates, as a projection."""
    gram = _gram(tuples)
    size = np.trace(gram, axis1=-2, axis2=-1)[..., None, None]
    gram = gram / np.where(size > 0, size, 1)
    return _flatten(np.linalg.solve(gram + _FLAT * np.eye(gram.shape[-1]), gram))


def euclidean(tuples: Array) -> Array:
    """Rotations, reflections and shifts, which keep inner products."""
    return _flatten(_gram(tuples))


def _centre(tuples: Array) -> Array:
    # Going by way of the first point leaves equal points at exactly zero.
    moved = tuples - tuples[..., :1, :]
    return np.asarray(moved - moved.mean(axis=-2, keepdims=True))


def _gram(tuples: Array) -> Array:
    centred = _centre(tuples)
    return np.asarray(centred @ centred.swapaxes(-1, -2))


def _flatten(matrices: Array) -> Array:
    return matrices.reshape(*matrices.shape[:-2], matrices.shape[-2] * matrices.shape[-1])
