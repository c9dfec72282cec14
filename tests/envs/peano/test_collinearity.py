"""Collinearity by prototypes."""

import numpy as np

from elframe.hashing import stream
from elframe_peano.collinearity import MIN_AREA, train_collinearity, triples
from elframe_peano.prototype.groups import affine, euclidean


def test_triples_are_what_they_are_tagged():
    points, collinear = triples(2000, stream("triples"))
    area = abs(np.linalg.det(points[:, 1:] - points[:, :1])) / 2
    share = area / ((points - np.roll(points, 1, axis=1)) ** 2).sum(axis=2).max(axis=1)
    assert collinear.mean() == 0.5
    assert share[collinear].max() < 1e-12
    assert MIN_AREA <= share[~collinear].min() < 1.1 * MIN_AREA


def test_collinearity_needs_the_affine_group():
    points, collinear = triples(2000, stream("fresh triples"))
    model = train_collinearity(affine, seed=20)
    for scale in (1e-9, 1, 1e9):
        assert (model.holds(scale * points) == collinear).all()
    assert model.holds(np.array([[[0.1, 2]] * 3, [[0, 0], [0, 0], [1, 3]]])).all()
    assert (train_collinearity(euclidean, seed=20).holds(points) == collinear).mean() < 0.8
