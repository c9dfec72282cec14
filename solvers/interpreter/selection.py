"""Choosing the kind of evaluator that suits the language, and training the interpreter with it."""

from functools import partial

import torch
from attrs import evolve

from elframe import ElframeError

from ..plugin import AUTO, InterpreterOptions
from ..recipes import Schedule
from ..training.context import TrainingContext
from ..training.objective import Job
from ..training.trained import Trained
from ..training.trainer import Diverged
from .network import InterpreterNetwork
from .objectives import OBSERVATIONS
from .specs import EVALUATORS, build_network

Context = TrainingContext[InterpreterOptions]

TRIALS = {
    "trial": Schedule(steps=100, batch=48, rate=0.01, decay=0.05, rounds=1),
    "longer trial": Schedule(steps=300, batch=48, rate=0.007, decay=0.05, rounds=1),
}
_CLEAR_LEAD = 1.5


def train_interpreter(context: Context) -> Trained[InterpreterNetwork]:
    kind = _choose(context)
    # Named or picked, it is the same training, and so has the same key.
    context.options = evolve(context.options, evaluator=kind)
    network = _train(context, "interpreter", kind, context.recipe.evaluators[kind])
    choice = {"evaluator": kind}
    return Trained(context.spec, network, "interpreter", choice, context.losses, choice)


def _choose(context: Context) -> str:
    named = context.options.evaluator
    kinds = list(context.recipe.evaluators) if named == AUTO else [named]
    obstacles = {kind: EVALUATORS[kind].obstacle(context.spec) for kind in kinds}
    if not (able := [kind for kind in kinds if not obstacles[kind]]):
        raise ElframeError(f"The evaluator {kinds[0]!r} cannot serve here: {obstacles[kinds[0]]}.")
    if len(able) == 1:
        return able[0]
    return context.choose("evaluator", partial(_compete, context, able))


def _compete(context: Context, kinds: list[str]) -> str:
    """The kind that does best after a few steps, or after some more if it is close."""
    for name, schedule in TRIALS.items():
        errors = {kind: _try(context, name, kind, schedule) for kind in kinds}
        best, second, *_ = sorted(kinds, key=errors.__getitem__)
        if errors[second] > _CLEAR_LEAD * errors[best]:
            break
    return best


def _try(context: Context, name: str, kind: str, schedule: Schedule) -> float:
    """The share of training tags that are read wrongly after a trial, both tags counting alike."""
    try:
        network = _train(context, f"{name} {kind}", kind, schedule)
    except Diverged:
        return 1.0
    dataset = context.dataset
    with context.seeded("trial"):
        rules = dataset.draw_rules(512)
        rows = dataset.draw(rules, OBSERVATIONS, evenness=1.0)
    parsed = network.parse(dataset.syntax.sentences)
    batches = zip(rules.split(schedule.batch), rows.split(schedule.batch), strict=True)
    logits = [network(parsed.at(some), dataset.elements.at(its)) for some, its in batches]
    return float(((torch.cat(logits) > 0) != dataset.tags[rows]).float().mean())


def _train(context: Context, name: str, kind: str, schedule: Schedule) -> InterpreterNetwork:
    objective = partial(EVALUATORS[kind].objective, context.dataset, schedule)
    return context.train(
        Job[InterpreterNetwork](name, partial(build_network, context.spec, kind), objective)
    )
