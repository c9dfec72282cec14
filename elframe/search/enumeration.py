"""The generator of exhaustive search."""

from collections.abc import Mapping, Sequence
from functools import cached_property

from elframe.interfaces import ConjectureGenerator
from elframe.plugins.specs import Setup
from elframe.records import Observations


class Enumeration(ConjectureGenerator):
    """The whole language, shortest first, less the rules with a word that cannot be read."""

    convincing_board = 0  # No rival is ever overlooked.

    def __init__(self, setup: Setup) -> None:
        self._all, self._interpreter = setup.rules or (), setup.interpreter

    @cached_property
    def _rules(self) -> list[str]:
        """Made on first use, by when the interpreter has learned its words."""
        words = {word for rule in self._all for word in rule.split()}
        unknown = {w for w in words if self._interpreter and not self._interpreter.knows(w)}
        readable = (rule for rule in self._all if unknown.isdisjoint(rule.split()))
        return sorted(readable, key=lambda rule: rule.count(" "))

    def propose(self, boards: Sequence[Observations], count: int) -> list[Sequence[str]]:
        return [self._rules[:count]] * len(boards)

    def stages(self, budget: int) -> Sequence[int]:
        return [len(self._rules)]

    def cost(self, count: int) -> Mapping[str, float]:
        return {"skipped": len(self._all) - len(self._rules)}
