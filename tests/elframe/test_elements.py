"""Batches of elements, and the ready-made universe."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from elframe import Elements, ElframeError, Sequences
from elframe.hashing import stream

symbols = st.sampled_from([("a",), ("b", "round"), ("b",), ("10",)])
rows = st.lists(st.lists(symbols, max_size=5).map(tuple), min_size=1, max_size=8)


@given(rows, rows)
def test_batching_keeps_every_element(first, second):
    joined = Elements.concatenate([Elements.of(first), Elements.of(second)])
    assert list(joined) == list(joined.canonical()) == first + second
    assert joined.lengths.tolist() == list(map(len, first + second))
    assert list(joined.unique()) == list(dict.fromkeys(first + second))
    assert list(joined[np.array([-1, 0])]) == list(joined[[-1, 0]]) == [second[-1], first[0]]


@given(rows, rows)
def test_the_fingerprint_depends_on_the_elements_alone(first, second):
    recoded = Elements.of(second + first)[len(second) :]
    assert recoded.fingerprint == Elements.of(first).fingerprint
    assert (recoded.fingerprint == Elements.of(second).fingerprint) == (first == second)


@pytest.mark.parametrize("count", [127, 128, 129, 40_000])
def test_large_alphabets_do_not_overflow(count):
    elements = [((str(number),),) for number in range(count)]
    assert list(Elements.of(elements).canonical()) == elements


def test_has_looks_at_every_field_and_not_at_padding():
    batch = Elements.of([(("b", "round"), ("a",)), (("b",),)])
    assert batch.has("b").tolist() == [[True, False], [True, False]]
    assert batch.has("b", "round").tolist() == [[True, False], [False, False]]


@pytest.mark.parametrize("tokens", ["ab", ["1", "10"]])
def test_sequences_read_back_what_they_print(tokens):
    universe = Sequences(tokens, range(4))
    everything = list(universe.enumerate(15))
    assert len(set(everything)) == 15
    assert universe.enumerate(14) is None
    assert [universe.parse(universe.format(element)) for element in everything] == everything
    assert set(universe.sample(500, stream(0))) == set(everything)


@pytest.mark.parametrize(
    ("text", "message"),
    [("axb", "axb\n   \\^"), ("ab", "3 places, and this one has 2"), ("abab", "abab\n     \\^")],
)
def test_sequences_point_at_a_fault(text, message):
    with pytest.raises(ElframeError, match=message):
        Sequences("ab", 3).parse(text)
