"""The parametric model's verdicts, checked against z3, and the limits of its search."""

from itertools import product

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from elframe.hashing import stream
from elframe_peano.logic.random_sentences import forall_exists_sentence, universal_sentence
from elframe_peano.logic.syntax import instantiate, universal_form
from elframe_peano.logic.verdicts import Verdict
from elframe_peano.parametric.refuters import Sampling
from elframe_peano.parser import parse
from elframe_peano.presburger.regions import Budget


def nested_sentence(random, names=(), size=4):
    """Quantifiers anywhere, which may alternate and shadow each other."""
    if not names or random.rand() < 0.35:
        name = random.choice(list("abcd"))
        body = nested_sentence(random, (*names, name, name), size)
        return f"({random.choice(['forall', 'exists'])} {name} . {body})"
    if size > 1:
        left, right = (nested_sentence(random, names, size // 2) for _ in range(2))
        return f"({left} {random.choice(['and', 'or', '->', '<->'])} {right})"
    terms = [*names, str(random.randint(12))]
    left, right = (" + ".join(random.choice(terms, random.randint(1, 4))) for _ in range(2))
    return f"{left} {random.choice(['>', '='])} {right}"


@pytest.mark.parametrize(
    "family", [universal_sentence, forall_exists_sentence, nested_sentence, "needle", "near_miss"]
)
def test_verdicts_and_counterexamples_agree_with_z3(model, is_true, sentences, family):
    generate = getattr(sentences, family) if isinstance(family, str) else family
    random, seen = stream("test", generate.__name__), []
    for _ in range(120):
        result = model.judge(sentence := parse(text := generate(random)))
        seen.append(result.verdict)
        if result.verdict != "unknown":
            assert is_true(sentence) in (result.verdict == "true", None), text
        if result.counterexample:
            assert not is_true(instantiate(universal_form(sentence).body, result.counterexample))
    assert seen.count("unknown") <= 1
    assert min(seen.count("true"), seen.count("false")) >= 10


def test_textbook_facts(model, sentences):
    for pair in sentences.TEXTBOOK:
        assert [model.judge(parse(text)).verdict for text in pair] == ["true", "false"], pair


@settings(max_examples=60)
@given(st.integers(0, 2**32), st.lists(st.integers(0, 10**12), min_size=4, max_size=4))
def test_quantifier_consistency(model, seed, numbers):
    """Whatever is judged true holds when the network is run on numerals."""
    random = stream("consistency", seed)
    claims = (parse(universal_sentence(random)) for _ in range(200))
    claim = next((claim for claim in claims if model.judge(claim).verdict == "true"), None)
    assume(claim)
    chosen = [*numbers, numbers[0] + 1, 0, 1]
    grid = np.array(list(product(chosen, repeat=len(claim.names)))).T
    assert model.holds(claim.body, dict(zip(claim.names, grid, strict=True))).all()


def test_large_counterexamples_and_witnesses(model):
    assert model.judge(parse("forall x . not x = 200000000")).counterexample == {"x": 200000000}
    chain = " and ".join(f"x{i + 1} = x{i} + x{i}" for i in range(35))
    names = " ".join(f"x{i}" for i in range(36))
    found = model.judge(parse(f"forall {names} . {chain} -> x0 != 3")).counterexample
    assert found["x35"] == 3 * 2**35
    assert model.judge(parse("exists x . x + x = 10")) == Verdict("true", witness={"x": 5})


def test_examples_cover_every_use_of_a_name(model):
    both = parse("(forall x . x >= 0) and (forall x . x = 0)")
    assert model.judge(both).counterexample == {"x": 1}
    assert Sampling(model).judge(both).counterexample == {"x": 1}
    pair = parse("(exists x . x = 3) and (exists x . x = 4)")
    assert model.judge(pair).witness == {"x": 3, "x'": 4}


@pytest.mark.parametrize("digits", range(11, 30, 2))
def test_huge_numerals_are_judged_rightly_or_not_at_all(model, digits):
    n = 10**digits
    for text, right in [
        (f"{n} + 1 > {n}", "true"),
        (f"{n} = {n + 1}", "false"),
        (f"forall x . x != {n}", "false"),
        (f"exists x . x + x = {n + 1}", "false"),
    ]:
        result = model.judge(parse(text))
        assert result.verdict == right or (digits > 12 and "precision" in result.reason)


def test_a_search_past_its_budget_is_unknown(model):
    pigeons = [f"p{i}" for i in range(10)]
    apart = [f"{a} != {b}" for i, a in enumerate(pigeons) for b in pigeons[:i]]
    housed = " and ".join([*(f"{pigeon} < 9" for pigeon in pigeons), *apart])
    assert "steps" in model.judge(parse(f"exists {' '.join(pigeons)} . {housed}")).reason


@pytest.mark.parametrize("outside", ["not (v{} = 0 and ", "forall v{} . ("])
def test_nesting_around_a_large_region_counts_as_work(model, outside):
    chain = " <-> ".join(f"v0 > v{i} + {i}" for i in range(1, 7))
    names = [f"v{i}" for i in range(7)]
    costs = []
    for depth in (0, 20):
        text = "".join(outside.format(i % 7) for i in range(depth)) + f"({chain})" + ")" * depth
        model.line.read(parse(text, names), names, budget := Budget())
        costs.append(budget.spent)
    # The chain has 2 ** 5 copies of its first comparison alone, and each level negates them all.
    assert costs[1] - costs[0] > 20 * 2**5
