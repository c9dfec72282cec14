"""Order by prototypes."""

import numpy as np
import pytest

from elframe import ElframeError
from elframe.hashing import stream
from elframe_peano.logic.syntax import instantiate
from elframe_peano.parser import parse
from elframe_peano.prototype.order import weak_orderings
from elframe_peano.prototype.training import train_order


@pytest.fixture(scope="module")
def order():
    return train_order(seed=20)


# The first prototypes of seed 126 are not closed under swapping, and must be learned again.
@pytest.mark.parametrize(("constants", "seed"), [(10, 126), (100, 21), (1000, 22)])
def test_every_pair_is_ordered_from_the_chain_alone(constants, seed):
    model = train_order(constants=constants, seed=seed)
    x, y = np.indices((constants, constants), sparse=True)
    assert (model.holds(parse("x > y", "xy"), {"x": x, "y": y}) == (x > y)).all()
    assert (model.holds(parse("x = y", "xy"), {"x": x, "y": y}) == (x == y)).all()


def test_weak_orderings():
    assert [len(weak_orderings(count)) for count in range(6)] == [1, 1, 3, 13, 75, 541]


def test_sentences_about_order_agree_with_z3(order, is_true):
    random, seen = stream("order sentences"), set()
    for _ in range(100):
        a, b, c = (
            f"{x} {random.choice(['>', '=', '>=', '!='])} {y}"
            for x, y in random.choice(list("xyz"), (3, 2))
        )
        sentence = parse(f"forall x y z . {a} and {b} -> {c}")
        result = order.judge(sentence)
        seen.add(result.verdict)
        assert (result.verdict == "true") == is_true(sentence)
        if result.verdict == "false":
            assert not is_true(instantiate(sentence.body, result.counterexample))
    assert seen == {"true", "false"}


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("forall x y . x > y -> exists z . x > z and z > y", "dense"),
        ("forall x . not 0 > x", "numeral under a quantifier"),
        ("forall x . S(x) > x", "neither S nor +"),
        ("1000 > 3", "end at 999"),
        ("9" * 30 + " > 3", "end at 999"),
        ("forall a b c d e f g . a = a", "6 variables"),
    ],
)
def test_beyond_the_fragment_is_unknown(order, text, reason):
    result = order.judge(parse(text))
    assert result.verdict == "unknown"
    assert reason in result.reason


def test_the_responses_come_from_the_axioms(theory):
    weak = theory(
        "forall x . x > x", "forall x y . x > y and y > x -> x = y", "forall x y . x > y or y > x"
    )
    model = train_order(weak, constants=10)
    assert [model.judge(parse(t)).verdict for t in ("3 > 3", "7 > 3", "3 > 7")] == [
        "true",
        "true",
        "false",
    ]
    with pytest.raises(ElframeError, match="contradictory"):
        train_order(theory("forall x y . not x > y"), constants=10)
    with pytest.raises(ElframeError, match=r"line 1: .* only compare variables"):
        train_order(theory("forall x . S(x) > x"))


@pytest.mark.parametrize(
    "axiom",
    ["forall x . not x > x", "forall x y . x > y or y > x or x = y", "forall x . x = x"],
)
def test_axioms_that_leave_a_response_to_the_seed_are_refused(theory, axiom):
    with pytest.raises(ElframeError, match="too much open"):
        train_order(theory(axiom), constants=10)


def test_asymmetry_and_the_chain_settle_the_order(theory):
    model = train_order(theory("forall x y . x > y -> not y > x"), constants=10)
    x, y = np.indices((10, 10), sparse=True)
    assert (model.holds(parse("x > y", "xy"), {"x": x, "y": y}) == (x > y)).all()
