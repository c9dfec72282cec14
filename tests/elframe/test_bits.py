"""Packed arithmetic against the same on plain booleans."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from elframe import bits


@st.composite
def matrices(draw):
    shape = draw(st.integers(1, 600)), draw(st.integers(1, 150))
    density = draw(st.sampled_from([0.01, 0.5, 1.0]))
    return np.random.default_rng(draw(st.integers(0, 99))).random(shape) < density


def pack(matrix):
    return np.packbits(matrix, axis=1)


@given(matrices())
def test_unpack_and_pick(matrix):
    columns = np.arange(matrix.shape[1])[::-3]
    assert np.array_equal(bits.unpack(pack(matrix), matrix.shape[1]), matrix)
    assert np.array_equal(bits.pick(pack(matrix), columns), matrix[:, columns])


@given(matrices())
def test_transpose(matrix):
    rows, columns = matrix.shape
    transposed = bits.transpose(pack(matrix))
    assert np.array_equal(bits.unpack(transposed[:columns], rows), matrix.T)
    assert np.bitwise_count(transposed).sum() == matrix.sum()


@given(matrices())
def test_counting_columns(matrix):
    words, sums = bits.widen(pack(matrix)), matrix.sum(axis=0)
    assert np.array_equal(bits.count_columns(words, len(sums)), sums)
    assert np.array_equal(bits.empty_columns(words, len(sums)), np.flatnonzero(sums == 0))
    if sums.any():
        assert np.array_equal(bits.fullest_columns(words), np.flatnonzero(sums == sums.max()))
    assert np.array_equal(bits.count_columns(words, len(sums), overwrite=True), sums)


@given(matrices())
def test_disagree(matrix):
    words = bits.disagree(pack(matrix), matrix[:, 0])
    found = bits.unpack(words.view(np.uint8), matrix.shape[1])
    assert np.array_equal(found, matrix != matrix[:, :1])
