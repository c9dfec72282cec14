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
from .specs import EVALUATORS, GENERAL, build_network

Context = TrainingContext[InterpreterOptions]

_TRIALS = {
    "trial": Schedule(steps=100, batch=48, rate=0.01, decay=0.05, rounds=1),
    "longer trial": Schedule(steps=300, batch=48, rate=0.007, decay=0.05, rounds=1),
}
# Shares of wrong tags. A flat language is the special evaluators' own, so less proof is asked.
_GOOD_START, _GOOD, _HOPELESS, _MASTERED = 0.1, 0.04, 0.33, 0.004
_LOW_EFFORT = 0.5  # Below it no trial goes well, and the general evaluator has no time to learn.


def train_interpreter(context: Context) -> Trained[InterpreterNetwork]:
    """A special evaluator is quicker where it suits, so it goes first if its trial goes well.

    If it then fails to master the training data, the general one gets its turn.
    """
    kinds = _able(context)
    kind = (
        context.choose("evaluator", partial(_audition, context, kinds)) if kinds[1:] else kinds[0]
    )
    network = _train_fully(context, "interpreter", kind)
    if GENERAL in kinds and kind != GENERAL and (error := _error(context, network)) > _MASTERED:
        general = _train_fully(context, "general interpreter", GENERAL)
        if _error(context, general) < error:
            kind, network = GENERAL, general
    choice = {"evaluator": kind}
    return Trained(context.spec, network, "interpreter", choice, context.losses, choice)


def _able(context: Context) -> list[str]:
    named = context.options.evaluator
    kinds = list(context.recipe.evaluators) if named == AUTO else [named]
    if named == AUTO and context.options.effort < _LOW_EFFORT and context.spec.syntax.is_flat:
        kinds = [kind for kind in kinds if kind != GENERAL]
    obstacles = {kind: EVALUATORS[kind].obstacle(context.spec) for kind in kinds}
    if not (able := [kind for kind in kinds if not obstacles[kind]]):
        raise ElframeError(f"The evaluator {kinds[0]!r} cannot serve here: {obstacles[kinds[0]]}.")
    return able


def _audition(context: Context, kinds: list[str]) -> str:
    """The first special evaluator that learns quickly, or else the general one if it can serve."""
    errors, flat = {}, context.spec.syntax.is_flat
    for kind in (kind for kind in kinds if kind != GENERAL):
        for name, schedule in _TRIALS.items():
            errors[kind] = _try(context, name, kind, schedule)
            if errors[kind] < (_GOOD_START if flat else _GOOD):
                return kind
            if errors[kind] > _HOPELESS and GENERAL in kinds and not flat:
                break
    return GENERAL if GENERAL in kinds else min(errors, key=errors.__getitem__)


def _train_fully(context: Context, name: str, kind: str) -> InterpreterNetwork:
    # Named or picked, it is the same training, and so has the same key.
    context.options = evolve(context.options, evaluator=kind)
    schedule, share = context.recipe.evaluators[kind], EVALUATORS[kind].share(context.spec)
    return _train(context, name, kind, evolve(schedule, steps=round(share * schedule.steps)))


def _try(context: Context, name: str, kind: str, schedule: Schedule) -> float:
    try:
        return _error(context, _train(context, f"{name} {kind}", kind, schedule))
    except Diverged:
        return 1.0


def _error(context: Context, network: InterpreterNetwork) -> float:
    """The share of training tags that are read wrongly, both tags counting alike."""
    dataset = context.dataset
    with context.seeded("trial"):
        rules = dataset.draw_rules(512)
        rows = dataset.draw(rules, 32, evenness=1.0)
    parsed = network.parse(dataset.syntax.sentences)
    batches = zip(rules.split(48), rows.split(48), strict=True)
    logits = [network(parsed.at(some), dataset.elements.at(its)) for some, its in batches]
    return float(((torch.cat(logits) > 0) != dataset.tags[rows]).float().mean())


def _train(context: Context, name: str, kind: str, schedule: Schedule) -> InterpreterNetwork:
    objective = partial(EVALUATORS[kind].objective, context.dataset, schedule)
    return context.train(
        Job[InterpreterNetwork](name, partial(build_network, context.spec, kind), objective)
    )
