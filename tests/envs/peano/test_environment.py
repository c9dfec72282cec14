"""Peano's rules, their exact meaning, and the mental models as interpreters."""

import re
from collections import Counter

import numpy as np
import pytest

from elframe import Elements, ElframeError
from elframe.benchmark.builder import BenchmarkSettings, Builder
from elframe.hashing import stream
from elframe.semantics import Semantics
from elframe_peano.environment import build
from elframe_peano.models import parametric_interpreter, prototype_interpreter
from elframe_peano.rules import HELD_OUT


@pytest.fixture(scope="module")
def peano():
    return build()


@pytest.fixture(scope="module")
def semantics(peano):
    return Semantics(peano)


@pytest.fixture(scope="module")
def elements(peano):
    return peano.universe.sample(300, stream("tuples"))


def in_python(rule, x, y, z, w):
    """A rule's tag by Python's own arithmetic. No witness here need be above 30."""
    code = re.sub(r"\( (\w+) u \. (.*?) \)(?= and| or|$)", r"\1(\2 for u in range(32))", rule)
    scope = {"S": lambda n: n + 1, "exists": any, "forall": all, "x": x, "y": y, "z": z, "w": w}
    return eval(code.replace("=", "=="), scope)


def test_size(semantics):
    assert (len(semantics.rules), len(semantics.members)) == (23_136, 9_704)
    assert len(semantics.elements) == 16**4


def test_exact_tags_are_those_of_arithmetic(peano, semantics, elements):
    rules = [str(rule) for rule in stream("rules").choice(semantics.rules, 300)]
    rules += [rule for rule in semantics.rules if re.fullmatch(r"\( \w+ u \. x[^.]* \)", rule)]
    tuples = [[int(number) for (number,) in element] for element in elements[:40]]
    expected = [[in_python(rule, *numbers) for numbers in tuples] for rule in rules]
    assert peano.interpreter.tag(rules, elements[:40]).tolist() == expected


def test_listed_rules_mean_what_the_grammar_says(peano, semantics, elements):
    rules = semantics.rules[::97]
    bracketed = [f"({rule})" for rule in rules]
    assert all(peano.language.parse(rule).children for rule in rules)
    assert (
        peano.interpreter.tag(rules, elements) == peano.interpreter.tag(bracketed, elements)
    ).all()
    assert {word for rule in semantics.rules for word in rule.split()} == {
        *peano.language.vocabulary
    }


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("exists u . u > x + 1000", [True, True]),
        ("forall u . 1000000 > u", [False, False]),
        ("exists a b . x = a + a + a + b + b + b + b + b", [False, True]),
        ("forall a . exists b . a + x = b + b or a + y = b + b", [True, False]),
    ],
)
def test_quantifiers_range_over_all_naturals(peano, formula, expected):
    pair = Elements.of(map(peano.universe.parse, ["7 2 0 0", "8 2 0 0"]))
    assert peano.interpreter.tag([formula], pair).tolist() == [expected]


def test_benchmark(peano, semantics):
    benchmark = Builder(semantics, BenchmarkSettings(observations=10, games=200)).benchmark
    trained = benchmark.training.explanations
    assert not any(HELD_OUT in rule for rule in trained)
    assert Counter(map(peano.kind, trained)) == {"single": 359, "compound": 1079}
    games = benchmark.key.values()
    assert all(HELD_OUT in game.explanation for game in games if game.held_out)
    assert any(game.held_out for game in games)
    assert 30 < sum(game.kind == "single" for game in games) < 70


def test_parametric_interpreter_agrees_on_every_rule_and_tuple(peano, semantics):
    learned = parametric_interpreter(peano, 20)
    for start in range(0, len(semantics.rules), 4096):
        batch = semantics.rules[start : start + 4096], semantics.elements
        assert np.array_equal(learned.bits(*batch), peano.interpreter.bits(*batch))


def test_prototype_interpreter_is_right_on_its_fragment_and_abstains_elsewhere(
    peano, semantics, elements
):
    rules = semantics.rules
    chances = prototype_interpreter(peano, 20).probabilities(rules, elements)
    inside = np.array([not re.search(r"S|\+|exists|forall", rule) for rule in rules])
    assert np.isnan(chances[~inside]).all()
    assert (chances[inside] == peano.interpreter.tag(rules, elements)[inside]).all()


@pytest.mark.parametrize("make", [parametric_interpreter, prototype_interpreter])
def test_ill_formed_conjectures_are_abstained_on(peano, elements, make):
    interpreter = make(peano, 20)
    conjectures = ["x >", "x > y", "", "u > x", "x > y and", "x > y or or"]
    abstained = np.isnan(interpreter.probabilities(conjectures, elements)).all(axis=1)
    assert abstained.tolist() == [True, False, True, True, True, True]
    assert interpreter.probabilities([], elements).shape == (0, len(elements))
    assert interpreter.probabilities(["x > y"], elements[:0]).shape == (1, 0)
    with pytest.raises(ElframeError, match="Expected a term"):
        interpreter.tag(conjectures, elements)


def test_a_drawn_tuple_keeps_its_numbers_apart(peano):
    glyphs = peano.universe.draw(peano.universe.parse("1 11 0 15"))
    assert "".join(glyph.text for glyph in glyphs) == "1 11 0 15"
