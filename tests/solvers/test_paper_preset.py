from itertools import product

import numpy as np
import pytest
import torch
from attrs import evolve
from torch import nn

import elframe
from elframe import Config, ElframeError
from elframe_solvers.empiricists.objective import TaggingObjective
from elframe_solvers.empiricists.taggers import build_tagger
from elframe_solvers.interpreter.specs import build_network
from elframe_solvers.networks.transformer import Positions, Stack
from elframe_solvers.recipes import PAPER, RECIPES, Schedule
from elframe_solvers.sizes import Sizes
from elframe_solvers.training import trainer
from elframe_solvers.training.objective import Job, Objective


@pytest.fixture
def use_recipe(monkeypatch):
    """`use_recipe(schedule)` gives the paper preset small networks, and this schedule."""

    def use(schedule):
        sizes = Sizes(layers=2, heads=4, transformer=32, interpreter=32, dropout=0)
        tagger = evolve(PAPER.tagger, schedule=schedule)
        small = evolve(PAPER, sizes=sizes, evaluators={"transformer": schedule}, tagger=tagger)
        monkeypatch.setitem(RECIPES, "paper", small)

    return use


@pytest.fixture
def networks(make_context):
    """The evaluator and the conscious empiricist, untrained."""
    spec = make_context(preset="paper").spec
    return build_network(spec, "transformer").evaluator, build_tagger(spec, "transformer", True)


def test_the_paper_preset_has_the_papers_sizes(make_context):
    training = elframe.Problem(Config(env="odeen", observations=10)).training
    spec = make_context(training, preset="paper").spec
    networks = build_network(spec, "transformer"), build_tagger(spec, "transformer", conscious=True)
    millions = [sum(p.numel() for p in network.parameters()) / 1e6 for network in networks]
    assert np.round(millions, 1).tolist() == [1.1, 6.9]


def test_the_paper_preset_forecasts_its_time_and_learns(
    tmp_path, write_lines, use_recipe, listener
):
    # One round, since the single rule held out here could not tell which of several is best.
    use_recipe(Schedule(steps=300, batch=64, rate=3e-3, rounds=1, plain=True))
    # Small transformers need a small language: "a or c" holds of a row with either letter.
    rows = ["".join(letters) for letters in product("abcd.", repeat=2)]
    rules = [f"{first} or {second}" for first, second in product("abcd", repeat=2)]
    tags = {rule: [bool(set(row) & set(rule.split())) for row in rows] for rule in rules}
    seen = {rule: list(zip(rows, tags[rule], strict=True)) for rule in rules}
    folder = {
        "train": [{"explanation": rule, "observations": seen[rule]} for rule in rules],
        "test": [{"id": r, "observations": seen[r][::2], "queries": rows[1::2]} for r in rules],
        "key": [{"id": rule, "answers": tags[rule][1::2]} for rule in rules],
    }
    for name, lines in folder.items():
        write_lines(tmp_path / f"{name}.jsonl", lines)
    # Guessing scores a half.
    for solver, least in {"crn": 0.8, "emp-c": 0.8, "emp-r": 0.6}.items():
        settings = {"solver": solver, "preset": "paper", "allow_seen": True}
        run = elframe.run(data=tmp_path, progress=listener, **settings)
        assert run.metrics["balanced_acc"] > least
    # The generator of crn is emp-c, which is therefore trained already.
    assert sum("will take about" in note for note in listener.notes) == 3


def test_every_stack_has_layers_that_start_unlike_and_ends_in_a_norm(networks):
    stacks = [part for part in nn.ModuleList(networks).modules() if isinstance(part, Stack)]
    assert len(stacks) == 5
    for stack in stacks:
        assert len({layer.linear1.weight.sum().item() for layer in stack.layers}) == 4
        assert isinstance(stack.norm, nn.LayerNorm)


def test_only_the_interpreter_and_the_rule_decoder_scale_their_inputs(networks):
    def scale(part):
        ones = torch.ones(3, 16)
        return (part.positions.eval()(ones) - part.positions(0 * ones)).mean().item()

    evaluator, tagger = networks
    parts = evaluator, evaluator.labels, tagger.decoder, tagger.labels
    assert list(map(scale, parts)) == pytest.approx([4, 4, 4, 1])


def test_dropout_comes_after_the_positions():
    torch.manual_seed(0)
    dropped = Positions(Sizes(), scaled=False)(torch.ones(1000, 3, 16)) == 0
    assert dropped[:, 1:].float().mean() == pytest.approx(0.1, abs=0.01)


def test_the_conscious_empiricist_is_validated_on_its_tags_alone(make_context, networks):
    recipe = evolve(PAPER.tagger, schedule=evolve(PAPER.tagger.schedule, batch=4))
    objective = TaggingObjective(make_context(preset="paper").dataset, recipe, networks[1])
    for training in (False, True):
        objective.train(training).loss(0).backward()
        assert (networks[1].decoder.choice.weight.grad is not None) == training


@pytest.mark.parametrize("interrupted", [False, True])
def test_the_best_round_is_kept(make_context, monkeypatch, interrupted):
    class Overshooting(Objective):
        """The weight rises by one in each round, and is best at 2."""

        schedule = Schedule(steps=200, batch=1, rate=0.1, rounds=20, gain=0, plain=True)

        def __init__(self, network):
            super().__init__()
            self.network = network

        def loss(self, annealing):
            weight = self.network["weight"]
            if weight > 3.5 and stops:
                raise stops.pop()
            return -weight if self.training else (weight - 2).abs()

    monkeypatch.setattr(trainer, "CHECKPOINT_SECONDS", 0)
    job = Job("line", lambda: nn.ParameterDict({"weight": torch.tensor(0.0)}), Overshooting)
    context, stops = make_context(effort=1, preset="paper"), [KeyboardInterrupt] * interrupted
    if interrupted:
        with pytest.raises(KeyboardInterrupt):
            context.train(job)
    assert context.train(job)["weight"].item() == pytest.approx(2, abs=0.01)
    assert context.losses["line"][-1][0] == 50


@pytest.mark.parametrize(("options", "beams"), [({}, 300), ({"solver.beams": 1}, 1)])
def test_the_conscious_empiricist_guesses_from_300_beams(use_recipe, options, beams):
    use_recipe(Schedule(steps=2, batch=4, rate=1e-3, rounds=1, plain=True))
    run = elframe.run(env="toy", solver="emp-c", preset="paper", games=2, options=options)
    assert run.summary["cost"]["generator"] == beams


def test_switching_dreams_off_is_refused_before_any_training(use_recipe, trainings):
    use_recipe(Schedule(steps=2, batch=4, rate=1e-3, rounds=1, plain=True))
    with pytest.raises(ElframeError, match="paper preset never dreams"):
        elframe.run(env="toy", preset="paper", options={"solver.dreaming": False})
    assert not trainings
