"""The critical rationalist network."""

from elframe import ConjectureGenerator, Interpreter, Setup

from .generator.learned import LearnedGenerator
from .rationalists import Rationalist


class Crn(Rationalist):
    """Conjectures come from a learned generator."""

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self._learned = LearnedGenerator(setup)
        self._parts = {"generator": self._learned, **self._parts}

    def _generator(self, interpreter: Interpreter) -> tuple[ConjectureGenerator, int]:
        return self._learned, self.setup.conjectures
