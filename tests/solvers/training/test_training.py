from itertools import count

import pytest
import torch

from elframe_solvers.interpreter.objectives import HardExampleObjective
from elframe_solvers.interpreter.selection import train_interpreter
from elframe_solvers.recipes import Schedule
from elframe_solvers.training import context, trainer
from elframe_solvers.training.objective import Job, Objective


def same(first, second):
    return all(map(torch.equal, first.state_dict().values(), second.state_dict().values()))


@pytest.fixture
def steps(monkeypatch):
    """Counts the interpreter's steps in `taken`, and interrupts the one numbered `stop`."""
    loss = HardExampleObjective.loss

    def counted(objective, annealing):
        counted.taken += 1
        if counted.taken == counted.stop:
            raise KeyboardInterrupt
        return loss(objective, annealing)

    counted.taken = counted.stop = 0
    monkeypatch.setattr(HardExampleObjective, "loss", counted)
    return counted


def test_interrupted_training_resumes_and_ends_the_same(make_context, steps, monkeypatch):
    monkeypatch.setattr(trainer, "CHECKPOINT_SECONDS", 0)
    whole = train_interpreter(make_context(effort=0.01, folder="whole"))
    total = steps.taken
    steps.taken, steps.stop = 0, total - 15
    with pytest.raises(KeyboardInterrupt):
        train_interpreter(make_context(effort=0.01))
    resumed = train_interpreter(make_context(effort=0.01))
    assert same(resumed.network, whole.network)
    assert resumed.losses == whole.losses
    assert total < steps.taken <= total + 10


def test_a_network_is_reused_until_something_that_decides_it_changes(
    toy, make_context, trainings, monkeypatch
):
    def trains(data=None, effort=0.002, **settings):
        trainings.clear()
        train_interpreter(make_context(data, effort=effort, **settings))
        return bool(trainings)

    assert trains()
    assert not trains(conjectures=5, strict=True)
    assert trains(seed=1)
    assert trains(effort=0.003)
    assert trains(type(toy.training)(toy.training.phenomena[1:]))
    # Any option that training can see is in the key.
    assert trains(options={"dreaming": False})
    monkeypatch.setattr(torch, "get_num_threads", lambda: 1000)
    assert trains()


def test_training_leaves_the_callers_random_numbers_alone(make_context):
    state = torch.get_rng_state()
    with torch.no_grad():
        train_interpreter(make_context(effort=0.002))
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
def test_training_ends_when_learned_stuck_or_out_of_rounds(losses, over):
    assert Schedule(600, 1, 0.01, rounds=6, gain=0.05, enough=0.01).is_over(losses) is over


def test_a_forecast_counts_only_the_steps_after_the_checkpoint(make_context, listener, monkeypatch):
    class Flat(Objective):
        schedule = Schedule(steps=50, batch=1, rate=0.01, rounds=1, plain=True)

        def __init__(self, network):
            super().__init__()
            self.network = network

        def loss(self, annealing):
            if stop and next(taken) == 25:
                raise KeyboardInterrupt
            return self.network.weight.sum()

    taken, stop = count(), True
    job = Job("flat", lambda: torch.nn.Linear(1, 1), Flat)
    slow = make_context(effort=1, preset="paper", progress=listener)
    monkeypatch.setattr(trainer, "CHECKPOINT_SECONDS", 0)
    for module in (trainer, context):
        monkeypatch.setattr(module, "monotonic", count(step=60).__next__)  # A minute a step.
    with pytest.raises(KeyboardInterrupt):
        slow.train(job)
    stop = False
    slow.train(job)
    assert "about 50.0 minutes" in listener.notes[0]
    assert "about 30.0 minutes" in listener.notes[1]
