"""Exhaustive search. Torch is imported late, as a ready-made interpreter has no need of it."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from elframe import ConjectureGenerator, ElframeError, Interpreter, Observations, TrainingSet
from elframe.search.loop import SearchLoop

from .rationalists import Rationalist

if TYPE_CHECKING:
    from .learned import Learned


class Enumeration(ConjectureGenerator):
    """The whole language, shortest first, less the rules with a word that cannot be read."""

    def __init__(self, rules: Sequence[str], interpreter: Interpreter) -> None:
        words = {word for rule in rules for word in rule.split()}
        unknown = {word for word in words if not interpreter.knows(word)}
        self.rules = [rule for rule in rules if unknown.isdisjoint(rule.split())]
        self.rules.sort(key=lambda rule: rule.count(" "))
        self._skipped = len(rules) - len(self.rules)

    def propose(self, boards: Sequence[Observations], count: int) -> list[Sequence[str]]:
        return [self.rules[:count]] * len(boards)

    def cost(self, count: int) -> Mapping[str, float]:
        return {"skipped": self._skipped}


class Exhaustive(Rationalist):
    """Tries every rule of the language."""

    _learned: "Learned | None" = None

    def fit(self, training: TrainingSet) -> None:
        if not self.setup.interpreter:
            from .learned import Learned
            from .reading import learn_reader
            from .study import Study

            study = Study(training, self.setup)
            self._learned = Learned(study, learn_reader(study))
        self._adopt()

    def save(self, folder: Path) -> None:
        if self._learned is None:
            raise ElframeError(
                "With a ready-made interpreter, `exhaustive` learns nothing to save."
            )
        self._learned.save(folder)

    def load(self, folder: Path) -> None:
        from .learned import Learned

        self._learned = Learned.load(folder, self.setup.device)
        self._adopt()

    def _adopt(self) -> None:
        interpreter = self._critic(self._learned.interpreter if self._learned else None)
        generator = Enumeration(self.setup.rules or (), interpreter)
        count = len(generator.rules)
        self._equip(SearchLoop(generator, interpreter, [count], count))
