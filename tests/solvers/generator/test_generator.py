import pytest

from elframe import Conjecture
from elframe_solvers.generator.learned import LearnedGenerator
from elframe_solvers.interpreter.learned import LearnedInterpreter
from elframe_solvers.networks.decoder import Decoder

COUNTER = {"evaluator": "counter"}


@pytest.fixture
def generator(toy, make_setup):
    generator = LearnedGenerator(make_setup(0.002, options=COUNTER))
    generator.fit(toy.training)
    return generator


@pytest.mark.parametrize("order", [1, -1])
def test_the_two_parts_share_one_training_of_the_interpreter(toy, make_setup, trainings, order):
    for part in (LearnedInterpreter, LearnedGenerator)[::order]:
        part(make_setup(0.002, options=COUNTER)).fit(toy.training)
    assert trainings == ["interpreter", "features", "generator"]


def test_without_dreams_no_interpreter_is_trained(toy, make_setup, trainings):
    LearnedGenerator(make_setup(0.002, options={"dreaming": False})).fit(toy.training)
    assert trainings == ["dreamless generator"]


def test_a_third_of_the_budget_is_left_for_revisions(generator):
    assert [generator.stages(budget) for budget in (1, 20, 300)] == [[1], [16], [16, 200]]


def test_a_revision_costs_every_edit_that_is_scored(toy, generator, monkeypatch):
    scored, log_chances = [], Decoder.log_chances

    def counted(decoder, memory, owners, sentences):
        scored.append(len(sentences))
        return log_chances(decoder, memory, owners, sentences)

    monkeypatch.setattr(Decoder, "log_chances", counted)
    refuted = [Conjecture("first is red or last is blue", 20), Conjecture("last isnt red", 19)]
    edits = generator.revise(toy.benchmark.games[0].board, refuted)
    assert generator.revision_cost(len(edits)) == {"generator": sum(scored)}
    assert sum(scored) > 0
