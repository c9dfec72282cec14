"""The mental models by name: as judges of sentences, and as interpreters of explanations."""

from collections.abc import Callable, Sequence

from elframe import ElframeError, Environment, Interpreter
from elframe.errors import suggest

from .interpreter import FormulaInterpreter
from .logic.verdicts import Judge
from .parametric.model import ParametricModel
from .parametric.refuters import Adversary, PossibleWorlds, Sampling
from .parametric.training import DIMENSION, train
from .parser import Sentence
from .prototype.training import train_order
from .rules import LARGEST

_REFUTERS: dict[str, Callable[[ParametricModel, int], Judge]] = {
    "adversarial": Adversary,
    "worlds": PossibleWorlds,
    "sampling": Sampling,
}
MODELS = ("parametric", "prototype", *_REFUTERS)


def make_judge(
    model: str = "parametric",
    axioms: Sequence[Sentence] | None = None,
    *,
    dimension: int | None = None,
    seed: int = 0,
) -> Judge:
    """Trains one of `MODELS`, on its built-in axioms unless given others."""
    if model not in MODELS:
        raise ElframeError(f"There is no model {model!r}. {suggest(model, MODELS)}")
    if model == "prototype":
        if dimension is not None:
            raise ElframeError(
                "The prototype model takes no dimension: its numbers are points on a line. "
                "Leave the dimension out, or choose another model."
            )
        return train_order(axioms, seed=seed)
    network = train(axioms, dimension=DIMENSION if dimension is None else dimension, seed=seed)
    return _REFUTERS[model](network, seed) if model in _REFUTERS else network


def parametric_interpreter(environment: Environment, seed: int) -> Interpreter:
    return FormulaInterpreter(train(seed=seed).holds)


def prototype_interpreter(environment: Environment, seed: int) -> Interpreter:
    return FormulaInterpreter(train_order(constants=LARGEST + 1, seed=seed).holds)
