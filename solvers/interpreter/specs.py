"""The table of evaluators. A recipe names those that it may pick, with their schedules."""

from collections.abc import Callable
from statistics import fmean
from typing import Any

from attrs import frozen

from ..data.dataset import Dataset
from ..networks.spec import ModelSpec
from ..recipes import Schedule
from ..training.objective import Objective
from .clause_network import ClauseNetwork
from .evaluators.base import Evaluator
from .evaluators.counter import CountingEvaluator
from .evaluators.matcher import MatchingEvaluator
from .evaluators.transformer import TransformerEvaluator
from .general_network import GeneralNetwork
from .network import InterpreterNetwork
from .objectives import HardExampleObjective, UniformObjective

_MAX_PATTERN = 40
_MAX_RELATED, _MAX_LAYERS = 40, 1000
_AFFORDABLE = 300  # The cost of a step at which the whole schedule takes about six minutes.


@frozen
class EvaluatorSpec:
    build: Callable[[ModelSpec], InterpreterNetwork]
    objective: Callable[[Dataset, Schedule, Any], Objective] = HardExampleObjective
    obstacle: Callable[[ModelSpec], str | None] = lambda spec: None
    """Why it cannot serve for this language, if it cannot."""
    share: Callable[[ModelSpec], float] = lambda spec: 1.0
    """How much of its schedule a language can afford."""
    decodes: bool = False
    """Whether, in a flat language, it goes with the decoder of clauses, which is the quickest."""


def _matcher_obstacle(spec: ModelSpec) -> str | None:
    if not spec.alphabet.ordered:
        return "it reads from left to right, and these elements have no order"
    if (longest := max(map(len, spec.syntax.clauses))) > _MAX_PATTERN:
        return f"it weighs every pair of words in clauses of up to {_MAX_PATTERN}, not {longest}"
    return None


def _general_obstacle(spec: ModelSpec) -> str | None:
    if (places := spec.alphabet.places) > _MAX_RELATED:
        return f"it relates every pair of up to {_MAX_RELATED} places, not {places}"
    if (words := len(spec.syntax.vocabulary.words)) > _MAX_LAYERS:
        return f"it has a layer for each of up to {_MAX_LAYERS:,} words, not {words:,}"
    return None


def _general_share(spec: ModelSpec) -> float:
    places, words = spec.alphabet.places, fmean(map(len, spec.syntax.sentences))
    return min(1.0, max(0.4, _AFFORDABLE / (words * places * (1 + places / 16))))


def _of_clauses(
    evaluator: Callable[[ModelSpec], Evaluator],
) -> Callable[[ModelSpec], ClauseNetwork]:
    return lambda spec: ClauseNetwork(spec.syntax, evaluator(spec))


GENERAL = "general"
EVALUATORS = {
    GENERAL: EvaluatorSpec(GeneralNetwork, obstacle=_general_obstacle, share=_general_share),
    "counter": EvaluatorSpec(_of_clauses(CountingEvaluator), decodes=True),
    "matcher": EvaluatorSpec(_of_clauses(MatchingEvaluator), obstacle=_matcher_obstacle),
    "transformer": EvaluatorSpec(_of_clauses(TransformerEvaluator), UniformObjective),
}


def build_network(spec: ModelSpec, evaluator: str) -> InterpreterNetwork:
    return EVALUATORS[evaluator].build(spec)
