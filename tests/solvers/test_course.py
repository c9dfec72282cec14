from itertools import count

import pytest
import torch

from elframe_solvers import training
from elframe_solvers.lessons import Lesson, Part, Schedule
from elframe_solvers.reading import Reading, learn_reader
from elframe_solvers.study import Study


def same(first, second):
    return all(map(torch.equal, first.state_dict().values(), second.state_dict().values()))


@pytest.fixture
def steps(monkeypatch):
    """Counts the interpreter's steps in `taken`, and interrupts the one numbered `stop`."""
    loss = Reading.loss

    def counted(lesson, heat):
        counted.taken += 1
        if counted.taken == counted.stop:
            raise KeyboardInterrupt
        return loss(lesson, heat)

    counted.taken = counted.stop = 0
    monkeypatch.setattr(Reading, "loss", counted)
    return counted


def test_interrupted_training_resumes_and_ends_the_same(toy, make_setup, steps, monkeypatch):
    monkeypatch.setattr(training, "CHECKPOINT_SECONDS", 0)
    whole = learn_reader(Study(toy.training, make_setup(0.01, "whole")))
    total, study = steps.taken, Study(toy.training, make_setup(0.01))
    steps.taken, steps.stop = 0, total - 15
    with pytest.raises(KeyboardInterrupt):
        learn_reader(study)
    assert same(learn_reader(study), whole)
    assert total < steps.taken <= total + 10


def test_a_part_is_reused_until_something_that_decides_it_changes(toy, make_setup, steps):
    def trains(data=toy.training, effort=0.002, **settings):
        before = steps.taken
        learn_reader(Study(data, make_setup(effort, **settings)))
        return steps.taken > before

    assert trains()
    assert not trains(conjectures=5, strict=True)
    assert trains(seed=1)
    assert trains(effort=0.003)
    assert trains(type(toy.training)(toy.training.phenomena[1:]))


def test_training_leaves_the_callers_random_numbers_alone(toy, make_setup):
    state = torch.get_rng_state()
    with torch.no_grad():
        learn_reader(Study(toy.training, make_setup(0.002)))
    assert torch.equal(torch.get_rng_state(), state)


@pytest.mark.parametrize(
    ("losses", "over"),
    [
        ([0.9, 0.5, 0.3, 0.2], False),
        ([0.9, 0.5, 0.3, 0.001], True),
        ([0.9, 0.5, 0.5, 0.49, 0.5], True),
        ([0.9, 0.8, 0.7, 0.6, 0.5, 0.4], True),
    ],
)
def test_a_lesson_ends_when_learned_stuck_or_out_of_rounds(losses, over):
    assert Schedule(600, 0.01, rounds=6, gain=0.05, enough=0.01).is_over(losses) is over


def test_a_forecast_counts_only_the_steps_after_the_checkpoint(
    toy, make_setup, listener, monkeypatch
):
    class Flat(Lesson):
        schedule = Schedule(steps=50, rate=0.01, rounds=1, plain=True)

        def __init__(self, network):
            super().__init__()
            self.network = network

        def loss(self, heat):
            if stop and next(taken) == 20:
                raise KeyboardInterrupt
            return self.network.weight.sum()

    taken, stop = count(), True
    part = Part("flat", lambda: torch.nn.Linear(1, 1), Flat)
    study = Study(toy.training, make_setup(1, progress=listener))
    monkeypatch.setattr(training, "CHECKPOINT_SECONDS", 0)
    monkeypatch.setattr(training, "monotonic", count(step=60).__next__)  # A minute a step.
    with pytest.raises(KeyboardInterrupt):
        training.train(study, part)
    stop = False
    training.forecast(study, part)
    assert "about 30.0 minutes" in listener.notes[-1]
