"""The base of exact interpreters."""

from abc import abstractmethod
from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from elframe.arrays import Bools, Floats
from elframe.elements import Elements
from elframe.errors import ElframeError
from elframe.interfaces import Interpreter


class ExactInterpreter(Interpreter):
    """An interpreter that is certain of every well-formed explanation, and abstains on others."""

    @abstractmethod
    def tag(self, explanations: Sequence[str], elements: Elements) -> Bools:
        """Raises an `ElframeError` that points at the fault in an ill-formed explanation."""

    def probabilities(self, explanations: Sequence[str], elements: Elements) -> Floats:
        if not len(elements):  # An empty board, which has too few places for some rules to look at.
            return np.empty((len(explanations), 0), dtype=np.float32)
        with suppress(ElframeError):
            return self.tag(explanations, elements).astype(np.float32)
        if len(explanations) == 1:
            return np.full((1, len(elements)), np.nan, dtype=np.float32)
        # Halving finds the few ill-formed explanations and keeps the others batched.
        half = len(explanations) // 2
        halves = explanations[:half], explanations[half:]
        return np.concatenate([self.probabilities(part, elements) for part in halves])
