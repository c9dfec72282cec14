"""A predicate as a few prototype inputs, each of which answers for its whole orbit."""

import numpy as np
from attrs import frozen

from elframe.arrays import Bools

from ..learning.least_squares import Array
from .groups import Group

_SHARPNESS = 30.0


@frozen(eq=False)
class Predicate:
    group: Group
    prototypes: Array  # [m, places, d]
    responses: Array  # [m]

    def degree(self, tuples: Array) -> Array:
        """From 0 to 1, for `[..., places, d]`: the prototypes' responses, weighted by nearness."""
        return np.asarray(attention(self.group, self.prototypes, tuples) @ self.responses)

    def holds(self, tuples: Array) -> Bools:
        return self.degree(tuples) > 0.5


def distances(group: Group, prototypes: Array, tuples: Array) -> Array:
    """`[..., m]`: how far each tuple stays from each prototype's orbit, squared."""
    apart = group(tuples)[..., None, :] - group(prototypes)
    return np.asarray((apart * apart).sum(axis=-1))


def attention(group: Group, prototypes: Array, tuples: Array) -> Array:
    """A softmax of the negated distances. The paper's, without the sign, favours the farthest."""
    far = distances(group, prototypes, tuples)
    weights = np.exp(-_SHARPNESS * (far - far.min(axis=-1, keepdims=True)))
    return np.asarray(weights / weights.sum(axis=-1, keepdims=True))


def from_examples(group: Group, tuples: Array, tags: Bools, count: int) -> Predicate:
    """Takes `count` examples as prototypes, each the farthest from those before, and fits them."""
    chosen = [0]
    while len(chosen) < count:
        chosen.append(int(distances(group, tuples[chosen], tuples).min(axis=-1).argmax()))
    prototypes = tuples[chosen]
    responses, *_ = np.linalg.lstsq(attention(group, prototypes, tuples), tags.astype(float))
    return Predicate(group, prototypes, responses.clip(0, 1))
