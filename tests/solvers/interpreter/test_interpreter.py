from itertools import product

import numpy as np
import pytest
import torch

from elframe import ElframeError, TrainingSet
from elframe_solvers.interpreter.evaluators import counter
from elframe_solvers.interpreter.learned import LearnedInterpreter
from elframe_solvers.interpreter.specs import EVALUATORS, build_network
from elframe_solvers.networks.features import Features
from elframe_solvers.recipes import FAST, RECIPES
from elframe_solvers.training.trained import Trained

RULES = ["first is red", "last isnt blue or second is green"]


@pytest.fixture
def untrained(make_setup):
    """`untrained(spec, kind)`: an interpreter with random weights."""

    def make(spec, kind="counter"):
        torch.manual_seed(0)
        network, interpreter = build_network(spec, kind), LearnedInterpreter(make_setup())
        for parameter in network.eval().requires_grad_(False).parameters():
            parameter += 0.05 * torch.randn_like(parameter)
        interpreter._adopt(Trained(spec, network, "interpreter", {}, {}))
        return interpreter

    return make


@pytest.mark.parametrize("kind", FAST.evaluators)
def test_a_tag_does_not_depend_on_the_rest_of_the_batch(spec, kind, untrained, rows):
    interpreter, texts = untrained(spec, kind), ["rg", "rgbb", "r?gbbrg"]
    rules = [*RULES, "first is red is", "nonsense"]
    together = interpreter.probabilities(rules, rows(*texts))
    alone = [[interpreter.probabilities([r], rows(text))[0, 0] for text in texts] for r in rules]
    assert together == pytest.approx(np.array(alone), rel=0.02, abs=1e-6)


@pytest.mark.parametrize("kind", FAST.evaluators)
def test_a_list_long_enough_to_be_kept_reads_as_its_parts_do(spec, kind, untrained, rows):
    interpreter, elements = untrained(spec, kind), rows("rgbb", "bbgr")
    words = ["first", "last", "second", "is", "isnt", "red", "green", "blue", "third"]
    rules = list(map(" ".join, product(words, repeat=4)))
    parts = [interpreter.probabilities(part, elements) for part in (rules[:3000], rules[3000:])]
    kept = interpreter.probabilities(rules, elements)
    assert kept == pytest.approx(np.concatenate(parts), rel=0.02, abs=1e-6)


@pytest.mark.parametrize("kind", FAST.evaluators)
def test_questions_get_the_same_answers_together_as_apart(toy, spec, kind, untrained):
    interpreter, random = untrained(spec, kind), np.random.RandomState(0)
    rules, pool = [*toy.semantics.rules, "and is", "nonsense"], toy.semantics.elements
    questions = [
        (random.choice(rules, count).tolist(), pool[random.randint(len(pool), size=size)])
        for count, size in [(3, 5), (1, 40), (200, 3), (100, 1), (0, 2), (2, 0), (300, 2), (1, 1)]
    ]
    for question, chances in zip(questions, interpreter.each(questions), strict=True):
        alone = interpreter.probabilities(*question)
        assert chances == pytest.approx(alone, rel=0.02, abs=1e-6, nan_ok=True)


def test_large_alphabets_take_another_route_to_the_same_tags(spec, monkeypatch, untrained, rows):
    interpreter, elements = untrained(spec), rows("rg", "rgbb", "bbgr")
    expected = interpreter.probabilities(RULES, elements)
    monkeypatch.setattr(counter, "_FEW_SYMBOLS", 0)
    assert interpreter.probabilities(RULES, elements) == pytest.approx(expected, abs=1e-3)


def test_clauses_joined_in_a_new_way_are_abstained_on(spec, untrained, rows):
    rules = ["first is red and last is red or second is red", "and last is red", RULES[1]]
    chances = untrained(spec).probabilities(rules, rows("rgbb"))
    assert np.isnan(chances[:, 0]).tolist() == [True, True, False]


def test_order_means_nothing_in_an_unordered_universe(toy, make_context, untrained, rows):
    spec = make_context(TrainingSet(toy.training.phenomena, ordered=False)).spec
    elements = rows("rgbb", "bbgr")
    first, second = untrained(spec).probabilities(RULES, elements).T
    assert first == pytest.approx(second, abs=1e-3)
    assert torch.allclose(*Features(spec)(spec.encode(elements)), atol=1e-5)


def test_every_evaluator_is_in_a_recipe():
    assert {kind for recipe in RECIPES.values() for kind in recipe.evaluators} == set(EVALUATORS)


@pytest.mark.parametrize("kind", FAST.evaluators)
def test_a_named_evaluator_skips_the_trial(toy, make_setup, trainings, kind):
    interpreter = LearnedInterpreter(make_setup(0.002, options={"evaluator": kind}))
    interpreter.fit(toy.training)
    assert (trainings, interpreter.report().choices) == (["interpreter"], {"evaluator": kind})


def test_naming_the_evaluator_that_was_picked_trains_nothing(toy, make_setup, trainings):
    (picking := LearnedInterpreter(make_setup(0.002))).fit(toy.training)
    trainings.clear()
    LearnedInterpreter(make_setup(0.002, options=picking.report().choices)).fit(toy.training)
    assert not trainings


def test_an_evaluator_that_cannot_serve_is_refused(toy, make_setup):
    with pytest.raises(ElframeError, match="paper preset has no evaluator 'matcher'"):
        LearnedInterpreter(make_setup(options={"evaluator": "matcher"}, preset="paper"))
    matcher = LearnedInterpreter(make_setup(options={"evaluator": "matcher"}))
    with pytest.raises(ElframeError, match="have no order"):
        matcher.fit(TrainingSet(toy.training.phenomena, ordered=False))


def test_an_untrained_interpreter_says_so(make_setup, rows):
    with pytest.raises(ElframeError, match="Call fit or load"):
        LearnedInterpreter(make_setup()).probabilities(RULES, rows("rgbb"))
