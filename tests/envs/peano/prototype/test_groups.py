"""Groups, as their quotient maps."""

import numpy as np

from elframe.hashing import stream
from elframe_peano.prototype.groups import affine, euclidean, shift_and_scale


def test_quotients_are_constant_on_orbits():
    random = stream("orbits")
    points, shift = random.randn(20, 3, 2), random.randn(2)
    assert np.allclose(affine(points @ [[2, 1], [0, -1]] + shift), affine(points), atol=0.01)
    assert np.allclose(euclidean(points @ [[0, 1], [-1, 0]] + shift), euclidean(points))
    assert np.allclose(shift_and_scale(1e4 * points + shift), shift_and_scale(1e6 * points))
