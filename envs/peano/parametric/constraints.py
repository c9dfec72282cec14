"""Axioms as constraints on the weights, with no sampled inputs and no examples.

Every term is an affine map, which its value at one point and its slopes describe in full.
An equation asks that two such maps be the same. Anything else is denied, and each way in which the
denial could hold must be an empty intersection of half-spaces.
"""

from collections.abc import Iterator
from itertools import product
from typing import TypeAlias

import numpy as np
from attrs import frozen

from ..learning.axioms import Literal, cases, universal_axiom
from ..learning.least_squares import Array, excess
from ..logic.syntax import Atom, Equal, Greater
from ..parser import Sentence
from .weights import Weights

_MARGIN = 1.0


@frozen
class Identity:
    """Both sides of an equation are the same map, on all of the space."""

    names: tuple[str, ...]
    equation: Equal
    multipliers: int = 0

    def residuals(self, weights: Weights, multipliers: Array) -> Array:
        batch, _, d = weights.zero.shape
        # Row 0 puts every variable at 0, and each other row moves one coordinate.
        probes = np.eye(len(self.names) * d + 1)[:, 1:]
        inputs = {
            name: weights.zero + probes[:, i * d :][:, :d] for i, name in enumerate(self.names)
        }
        left, right = (weights.point(t, inputs) for t in (self.equation.left, self.equation.right))
        apart = np.broadcast_to(left - right, (batch, len(probes), d))
        return np.hstack(_offset_and_slopes(apart)).reshape(batch, -1)


@frozen
class HalfSpace:
    """Where `sign` times an atom's level is above `least`. For =, the level is left - right."""

    atom: Atom
    sign: int
    least: float = 0.0

    def level(self, weights: Weights, inputs: dict[str, Array]) -> Array:
        left, right = weights.point(self.atom.left, inputs), weights.point(self.atom.right, inputs)
        is_order = isinstance(self.atom, Greater)
        level = weights.greater(left, right) if is_order else weights.along(left - right)
        return np.asarray(self.sign * level - self.least)


@frozen
class Infeasibility:
    """No numbers lie in all of some half-spaces.

    By Farkas' lemma, some weighted mean of them is then not positive at 0, and never rises along
    the number line. Its multipliers are trained too. A lone half-space must miss by a margin,
    which gives > its scale.
    """

    names: tuple[str, ...]
    spaces: tuple[HalfSpace, ...]

    @property
    def multipliers(self) -> int:
        return len(self.spaces) if len(self.spaces) > 1 else 0

    def residuals(self, weights: Weights, multipliers: Array) -> Array:
        probes = np.eye(len(self.names) + 1)
        inputs = {name: weights.numeral(probes[i + 1]) for i, name in enumerate(self.names)}
        multipliers = multipliers * np.sign(multipliers.real)
        total = np.zeros((len(multipliers), len(probes)))
        for index, space in enumerate(self.spaces):
            times = multipliers[:, index, None] if self.multipliers else 1.0
            total = total + times * space.level(weights, inputs)
        at_zero, slopes = _offset_and_slopes(total)
        if not self.multipliers:
            return excess(np.concatenate([at_zero + _MARGIN, slopes], axis=1))
        bounds = excess(np.concatenate([at_zero, slopes], axis=1))
        return np.concatenate([bounds, multipliers.sum(axis=1, keepdims=True) - 1], axis=1)


Constraint: TypeAlias = Identity | Infeasibility


def compile_axiom(axiom: Sentence) -> Iterator[Constraint]:
    claim = universal_axiom(axiom)
    for case in cases(claim.body, False):
        match case:
            case ((Equal() as equation, False),):
                yield Identity(claim.names, equation)
            case _:
                for choice in product(*map(_half_spaces, case)):
                    yield Infeasibility(claim.names, sum(choice, ()))


def _offset_and_slopes(values: Array) -> tuple[Array, Array]:
    return values[:, :1], values[:, 1:] - values[:, :1]


def _half_spaces(literal: Literal) -> list[tuple[HalfSpace, ...]]:
    """A literal as a union of intersections."""
    atom, holds = literal
    if isinstance(atom, Greater):
        return [(HalfSpace(atom, 1 if holds else -1),)]
    # Numbers are whole steps apart, so these boundaries may lie close to where the numbers are.
    if holds:
        return [(HalfSpace(atom, 1, -0.1), HalfSpace(atom, -1, -0.1))]
    return [(HalfSpace(atom, 1, 0.9),), (HalfSpace(atom, -1, 0.9),)]
