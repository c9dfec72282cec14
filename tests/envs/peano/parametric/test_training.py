"""Learning the parametric model from axioms, and every reason to refuse it."""

import numpy as np
import pytest

from elframe import ElframeError
from elframe_peano.parametric.model import ParametricModel
from elframe_peano.parametric.training import train
from elframe_peano.parser import parse

ADDITION = ("forall y . 0 + y = y", "forall x y . S(x) + y = S(x + y)")
ORDER = ("forall x . S(x) > x", "forall x . not x > x")


def verdicts(model, *texts):
    return [model.judge(parse(text)).verdict for text in texts]


@pytest.mark.parametrize("dimension", [2, 4, 8])
def test_the_network_adds_and_compares_up_to_1e12(dimension):
    model = train(dimension=dimension, seed=21)
    x, y = (1e12 ** np.random.RandomState(0).rand(2, 2000)).astype(np.int64) - 1
    for miss in (-1, 0, 1):
        values = {"x": x, "y": y + 1, "z": x + y + 1 + miss}
        assert (model.holds(parse("x + y = z", "xyz"), values) == (miss == 0)).all()
        assert (model.holds(parse("x + y > z", "xyz"), values) == (miss < 0)).all()


def test_numerals_are_repeated_successors(model):
    point = model.weights.zero
    for _ in range(1000):
        point = model.weights.successor(point)
    assert np.allclose(point, model.weights.numeral(1000))


def test_the_weights_decide(theory):
    shifted = train(theory("forall y . 0 + y = S(y)", ADDITION[1], *ORDER))
    assert verdicts(shifted, "forall x . x + 0 = x", "2 + 2 = 5") == ["false", "true"]
    lopsided = train(theory(ADDITION[0], "forall x y . S(x) + y = S(S(x + y))", *ORDER))
    assert verdicts(lopsided, "forall x y . x + y = y + x", "3 + 1 = 7") == ["false", "true"]
    backwards = train(theory(*ADDITION, "forall x . x > S(x)", ORDER[1]))
    assert verdicts(backwards, "forall x . not x > 0", "3 > 2") == ["true", "false"]


@pytest.mark.parametrize(
    "axioms",
    [
        (*ADDITION, *ORDER, "forall x y z . x > y and y > z -> x > z", "1000 + 1000 = 2000"),
        (*ADDITION, "forall x . S(x) > 0 and not 0 > x", "forall x y . S(x) > S(y) <-> x > y"),
        (
            "forall x . S(x) != 0",
            "forall x y . S(x) = S(y) -> x = y",
            "forall x . x + 0 = x",
            "forall x y . x + S(y) = S(x + y)",
            "forall x . not 0 > x",
            "forall x y . S(x) > y <-> x > y or x = y",
        ),
    ],
    ids=["redundant", "inductive", "peano"],
)
def test_other_axioms_for_the_same_arithmetic(theory, axioms):
    model = train(theory(*axioms), dimension=2)
    claims = "forall x y . x > y <-> exists z . x = S(z + y)", "forall x y . x + y > x"
    assert verdicts(model, *claims) == ["true", "false"]


def test_a_multiple_is_a_sum_by_the_learned_addition(theory):
    shifted = train(theory("forall y . 0 + y = S(y)", ADDITION[1], *ORDER))
    claims = "forall x . 5x = x + x + x + x + x", "3 * 2 = 6", "3 * 2 = 8", "forall x . 0x = 0"
    assert verdicts(shifted, *claims) == ["true", "false", "true", "true"]
    assert verdicts(train(theory(*ORDER)), "2 * 1 = 2") == ["unknown"]
    assert verdicts(train(theory(*ADDITION, "forall x . 2S(x) = 2x + 2")), "2 + 2 = 4") == ["true"]


def test_a_sign_that_the_axioms_omit_is_unknown(theory):
    model = train(theory(*ORDER))
    assert verdicts(model, "forall x . S(S(x)) > x", "1 + 1 = 2") == ["true", "unknown"]


@pytest.mark.parametrize(
    ("axioms", "reason"),
    [
        ((*ORDER, "forall x . x > x"), r"(?s)contradictory.*line 3: forall x . x > x"),
        ((*ADDITION, "1 + 1 = 3"), "contradictory"),
        ((*ADDITION, "1000000000 = 1000000001"), r"(?s)contradictory.*line 3"),
        ((*ORDER, "forall x . x < 1000000000000"), r"(?s)contradictory.*line 3"),
        (("forall x . S(x) = x",), "contradictory"),
        ((*ORDER, "forall x . exists y . y > x"), "line 3: Only axioms whose quantifiers"),
        (("forall x y . x + y = y + x",), r"too much open.*\+ takes numerals"),
        (ORDER[:1], "too much open.* that >"),
        ((*ADDITION[1:], *ORDER), r"too much open.* that \+"),
        (("forall a b c d e . a > b",), "at most 4 variables"),
        (("forall x . 1000x >= x",), "60 symbols"),
        (ORDER * 20, "line 33: .* more than 32 cases"),
    ],
)
def test_refused_axioms(theory, axioms, reason):
    with pytest.raises(ElframeError, match=reason):
        train(theory(*axioms), dimension=2)


def test_a_model_that_did_not_converge_is_refused(model):
    with pytest.raises(ElframeError, match="did not converge"):
        train(steps=4)
    with pytest.raises(ElframeError, match="did not converge"):
        ParametricModel(model.weights, 4e-7, [])
