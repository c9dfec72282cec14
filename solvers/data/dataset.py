"""The training set as tensors, and random batches of it."""

from functools import cached_property, lru_cache

import torch
from torch import Tensor

from elframe import TrainingSet

from ..induction.syntax import Syntax
from ..recipes import Recipe
from .boards import BOARD, Boards
from .elements import Alphabet, EncodedElements
from .limits import check_limits

# The parts of a solver are fitted one after another, to the same explanations.
_induce = lru_cache(maxsize=1)(Syntax.induce)


class Dataset:
    """The syntax and the alphabet that a training set shows, and its observations."""

    def __init__(self, training: TrainingSet, recipe: Recipe, device: torch.device) -> None:
        self._training, self._recipe, self.device = training, recipe, device
        self.alphabet = Alphabet.of(training.observations.elements, training.ordered)
        check_limits(training, self.alphabet)
        self.syntax = _induce(tuple(training.explanations), recipe.segments)

    @cached_property
    def elements(self) -> EncodedElements:
        """Every observation's element."""
        return self.alphabet.encode(self._training.observations.elements, self.device)

    @cached_property
    def tags(self) -> Tensor:
        return torch.tensor(self._training.observations.tags, device=self.device)

    def draw_rules(self, count: int, held_out: bool = False) -> Tensor:
        """Random training rules. A recipe may hold some out, to know when to stop."""
        rules = torch.arange(len(self.syntax.sentences), device=self.device)
        if (every := self._recipe.held_out_every) and len(rules) > 1:
            rules = rules[(rules % every == 1) == held_out]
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

    def draw_boards(self, rules: Tensor) -> tuple[Boards, Tensor]:
        """For each rule, a board of its own observations, and which those are."""
        evenness: float | Tensor = 0.0
        if self._recipe.evens_boards:
            # A board that singles a rule out must show both tags, however rare one of them is.
            evenness = torch.rand(len(rules), 1, device=self.device) ** 0.5
        rows = self.draw(rules, BOARD, evenness)
        return Boards(self.elements.at(rows), self.tags[rows] * 2.0 - 1), rows

    @cached_property
    def _by_tag(self) -> tuple[Tensor, Tensor, Tensor]:
        """The observations sorted by rule and tag; `[rules, 2]` starts and sizes of those runs."""
        sizes = torch.tensor(self._training.sizes, device=self.device)
        runs = 2 * torch.repeat_interleave(sizes.int()) + self.tags
        counts = runs.bincount(minlength=2 * len(sizes))
        starts = counts.cumsum(0) - counts
        return runs.argsort(stable=True), starts.view(-1, 2), counts.view(-1, 2)
