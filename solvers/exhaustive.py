"""Exhaustive search."""

from collections.abc import Mapping, Sequence

from elframe import ConjectureGenerator, Interpreter, Observations

from .rationalists import Rationalist


class Enumeration(ConjectureGenerator):
    """The whole language, shortest first, less the rules with a word that cannot be read."""

    convincing_board = 0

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

    def _generator(self, interpreter: Interpreter) -> tuple[ConjectureGenerator, int]:
        generator = Enumeration(self.setup.rules or (), interpreter)
        return generator, len(generator.rules)
