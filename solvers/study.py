"""The training set as every network of a solver sees it."""

from contextlib import AbstractContextManager
from functools import cached_property
from pathlib import Path

import torch
from torch import Tensor

from elframe import Setup, TrainingSet

from . import sizes
from .blueprint import Blueprint
from .syntax import Syntax
from .vocabulary import Alphabet, Things


class Study(Blueprint):
    """A blueprint drawn from a training set, with the solver's setup and the observations."""

    def __init__(self, training: TrainingSet, setup: Setup) -> None:
        self.training, self.setup, paper = training, setup, setup.preset == "paper"
        syntax = Syntax.induce(training.explanations, analysed=not paper)
        alphabet = Alphabet.of(training.observations.elements, training.ordered)
        super().__init__(syntax, alphabet, sizes.USUAL, paper, setup.device)

    @cached_property
    def things(self) -> Things:
        """Every observation's element."""
        return self.encode(self.training.observations.elements)

    @cached_property
    def tags(self) -> Tensor:
        return torch.tensor(self.training.observations.tags, device=self.device)

    def bench(self, name: str) -> AbstractContextManager[Path]:
        """The cache folder of something that is learned from this study."""
        setup = self.setup
        key = self.training.fingerprint, setup.seed, setup.preset, setup.options.effort
        return setup.workshop.bench(name, *key, self.device.type, torch.__version__)

    def draw_rules(self, count: int, held_out: bool = False) -> Tensor:
        """Random training rules. The paper's schedule holds some out, to know when to stop."""
        rules = torch.arange(len(self.syntax.sentences), device=self.device)
        if self.paper and len(rules) > 1:
            rules = rules[(rules % 20 == 1) == held_out]
        return rules[torch.randint(len(rules), (count,), device=self.device)]

    def draw(self, rules: Tensor, count: int, evenness: float | Tensor = 0.0) -> Tensor:
        """`[rules, count]`: random observations of each rule.

        The tags come as often as in the data at `evenness` 0, and equally often at 1.
        """
        order, starts, counts = self._by_tag
        weights = counts[rules].clamp(min=1) ** (1 - evenness) * (counts[rules] > 0)
        chances = torch.rand(2, len(rules), count, device=self.device)
        tags = (chances[0] * weights.sum(1, keepdim=True) >= weights[:, :1]).long()
        sizes = counts[rules].gather(1, tags)
        offsets = (chances[1] * sizes).long().minimum(sizes - 1)
        return order[starts[rules].gather(1, tags) + offsets]

    @cached_property
    def _by_tag(self) -> tuple[Tensor, Tensor, Tensor]:
        """The observations sorted by rule and tag; `[rules, 2]` starts and sizes of those runs."""
        sizes = torch.tensor(self.training.sizes, device=self.device)
        runs = 2 * torch.repeat_interleave(sizes.int()) + self.tags
        counts = runs.bincount(minlength=2 * len(sizes))
        starts = counts.cumsum(0) - counts
        return runs.argsort(stable=True), starts.view(-1, 2), counts.view(-1, 2)
