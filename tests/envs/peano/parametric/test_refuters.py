"""The three searches for a counterexample."""

import pytest

from elframe.hashing import stream
from elframe_peano.logic.random_sentences import universal_sentence
from elframe_peano.logic.syntax import instantiate
from elframe_peano.logic.verdicts import Verdict
from elframe_peano.parametric.refuters import Adversary, PossibleWorlds, Sampling
from elframe_peano.parser import parse


@pytest.mark.parametrize("kind", [Adversary, PossibleWorlds, Sampling])
def test_refuters_refute_and_never_prove(model, is_true, kind):
    refuter, random = kind(model), stream("refuters")
    assert refuter.judge(parse("forall x y . x + y = y + x")).verdict == "unrefuted"
    assert refuter.judge(parse("forall x . exists y . y > x")).verdict == "unknown"
    assert refuter.judge(parse("2 + 2 = 5")) == Verdict("false")
    claims = [parse(universal_sentence(random)) for _ in range(40)]
    examples = [(claim, refuter.judge(claim).counterexample) for claim in claims]
    refuted = [instantiate(claim.body, example) for claim, example in examples if example]
    assert len(refuted) >= 25
    assert not any(map(is_true, refuted))


def test_gradients_find_what_sampling_misses(model):
    needle = parse("forall x y . x + y = 123456789 -> x != y + 1001")
    assert Adversary(model).judge(needle).counterexample == {"x": 61728895, "y": 61727894}
    assert Sampling(model).judge(needle).verdict == "unrefuted"
