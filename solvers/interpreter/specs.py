"""The table of evaluators. A recipe names those that it may pick, with their schedules."""

from collections.abc import Callable

from attrs import frozen

from ..data.dataset import Dataset
from ..networks.spec import ModelSpec
from ..recipes import Schedule
from ..training.objective import Objective
from .evaluators.base import Evaluator
from .evaluators.counter import CountingEvaluator
from .evaluators.matcher import MatchingEvaluator
from .evaluators.transformer import TransformerEvaluator
from .network import InterpreterNetwork
from .objectives import HardExampleObjective, UniformObjective

_MAX_PATTERN = 40


@frozen
class EvaluatorSpec:
    build: Callable[[ModelSpec], Evaluator]
    objective: Callable[[Dataset, Schedule, InterpreterNetwork], Objective] = HardExampleObjective
    obstacle: Callable[[ModelSpec], str | None] = lambda spec: None
    """Why it cannot serve for this language, if it cannot."""


def _matcher_obstacle(spec: ModelSpec) -> str | None:
    if not spec.alphabet.ordered:
        return "it reads from left to right, and these elements have no order"
    if (longest := max(map(len, spec.syntax.clauses))) > _MAX_PATTERN:
        return f"it weighs every pair of words in clauses of up to {_MAX_PATTERN}, not {longest}"
    return None


EVALUATORS = {
    "counter": EvaluatorSpec(CountingEvaluator),
    "matcher": EvaluatorSpec(MatchingEvaluator, obstacle=_matcher_obstacle),
    "transformer": EvaluatorSpec(TransformerEvaluator, UniformObjective),
}


def build_network(spec: ModelSpec, evaluator: str) -> InterpreterNetwork:
    return InterpreterNetwork(spec.syntax, EVALUATORS[evaluator].build(spec))
