"""The learned interpreter."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np
import torch

from elframe import Elements, ElframeError, Interpreter, Setup, TrainingSet
from elframe.arrays import Floats
from elframe.interfaces import Question
from elframe.semantics import MAX_RULES

from ..plugin import AUTO, InterpreterOptions
from ..training.context import TrainingContext
from ..training.learner import NetworkLearner
from ..training.trained import Trained
from .network import InterpreterNetwork
from .selection import train_interpreter
from .specs import build_network

DREAMER = "dreamer"
"""Where in its own folder a saved generator keeps the interpreter that tagged its dreams."""


class LearnedInterpreter(NetworkLearner[InterpreterNetwork], Interpreter):
    """Reads any words, well formed or not, unless they join clauses in a way never seen.

    Its setup's options are `InterpreterOptions`.
    """

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup, {"interpreter": build_network})
        if (named := setup.options.evaluator) not in (AUTO, *self._recipe.evaluators):
            raise ElframeError(
                f"The {setup.preset} preset has no evaluator {named!r}. "
                f"It has {', '.join(self._recipe.evaluators)}."
            )

    def load(self, folder: Path) -> None:
        super().load(folder / DREAMER if (folder / DREAMER).is_dir() else folder)

    def _train(self, training: TrainingSet) -> Trained[InterpreterNetwork]:
        return train_interpreter(TrainingContext(training, self._setup, InterpreterOptions))

    def _adopt(self, trained: Trained[InterpreterNetwork]) -> None:
        super()._adopt(trained)
        # An exhaustive search brings the whole rule list to every game.
        self._encode = lru_cache(2 * MAX_RULES)(trained.spec.syntax.vocabulary.encode)

    def knows(self, word: str) -> bool:
        return word in self.spec.syntax.vocabulary

    def probabilities(self, explanations: Sequence[str], elements: Elements) -> Floats:
        return next(self.each([(explanations, elements)]))

    @torch.inference_mode()
    def each(self, questions: Sequence[Question]) -> Iterator[Floats]:
        asked = [(texts, elements) for texts, elements in questions if texts and len(elements)]
        answers = self.network.each(
            [(list(map(self._encode, texts)), self.spec.encode(some)) for texts, some in asked]
        )
        for texts, elements in questions:
            if texts and len(elements):
                yield next(answers).cpu().numpy()
            else:
                yield np.zeros((len(texts), len(elements)), dtype=np.float32)
