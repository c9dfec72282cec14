"""The search for an integer point, on forms with inexact coefficients."""

from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from elframe_peano.logic.verdicts import Undecided
from elframe_peano.presburger.branch_and_bound import find_point
from elframe_peano.presburger.forms import Form, half_space
from elframe_peano.presburger.regions import Budget, join


@given(st.lists(st.tuples(*[st.integers(-7, 7)] * 3, st.integers(-20, 20)), max_size=5))
def test_branch_and_bound_finds_a_point_exactly_when_there_is_one(rows):
    box = [(*(sign * np.eye(3, dtype=int)[axis]), 4) for axis in range(3) for sign in (1, -1)]
    matrix = np.array([*rows, *box])
    forms = [Form(dict(enumerate(map(float, row[:3]))), float(row[3]) + 0.5) for row in matrix]
    point = find_point(join(True, map(half_space, forms)), Budget())
    tried = list(product(range(-4, 5), repeat=3))
    if point is not None:
        tried = [[point.get(axis, 0) for axis in range(3)]]
    inside = (np.array(tried) @ matrix[:, :3].T + matrix[:, 3] >= 0).all(axis=1)
    assert inside.any() == (point is not None)


def test_slopes_with_no_common_measure_are_not_rounded():
    with pytest.raises(Undecided):
        half_space(Form({0: 1.0, 1: -1.0001}, 0.5, {0: 1e-15, 1: 1e-15}))
