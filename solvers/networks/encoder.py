"""Summing a board up in one vector, whatever its size and order."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from ..data.boards import BOARD, Boards
from .features import Features
from .spec import ModelSpec


def log_odds(features: Tensor, tags: Tensor) -> Tensor:
    """`[boards, 2, features]`: the log odds of each feature among the true, and among the false.

    Odds make "all of them" and "none of them" stand out, and those are what refutes a rule.
    `features` is `[boards, elements, features]`, or lacks the first axis if boards share elements.
    """
    sides = _sides(tags)
    having = sides @ features
    lacking = (sides.sum(dim=2, keepdim=True) - having).clamp(min=0)
    return ((having + 0.2) / (lacking + 0.2)).log()


def _sides(tags: Tensor) -> Tensor:
    return torch.stack([tags, -tags], dim=1).clamp(min=0)


class GatedResidual(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.inner, self.outer = nn.Linear(width, width), nn.Linear(width // 2, width)

    def forward(self, state: Tensor) -> Tensor:
        gate, value = self.inner(F.layer_norm(state, state.shape[-1:])).chunk(2, dim=-1)
        return torch.add(state, self.outer(F.silu(gate) * value))


class BoardEncoder(nn.Module):
    def __init__(self, spec: ModelSpec) -> None:
        super().__init__()
        memory = spec.sizes.memory
        self.features = Features(spec)
        self.odds = nn.Linear(2 * spec.sizes.features, memory)
        self.sizes = nn.Linear(2, memory, bias=False)
        self.residual = GatedResidual(memory)

    def forward(self, boards: Boards) -> Tensor:
        """`[boards, memory]`."""
        return self.summarise(self.features(boards.elements), boards.tags)

    def summarise(self, features: Tensor, tags: Tensor) -> Tensor:
        # A board beyond the sizes met in training counts as if it were that large.
        tags = tags * (1.5 * BOARD / tags.abs().sum(dim=1, keepdim=True)).clamp(max=1)
        sizes = _sides(tags).sum(dim=2).log1p() - 2
        summary = self.odds(log_odds(features, tags).flatten(1)) + self.sizes(sizes)
        return F.layer_norm(self.residual(summary), summary.shape[1:])
