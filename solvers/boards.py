"""Boards as networks see them, and the small network that reads one."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor, nn

from elframe import Elements, Observations

from .places import RELATIONS, positions, relations
from .study import Study
from .vocabulary import Alphabet, Things

BOARD = 32
SYMBOL, PLACE, FEATURES, MEMORY = 24, 96, 256, 256


class Boards(NamedTuple):
    things: Things
    """Codes of shape `[boards, elements, places]`, or `[1, ...]` if the boards share them."""
    tags: Tensor
    """`[boards, elements]`: 1 for true, -1 for false, 0 for an element that is not on the board."""


def stack_boards(study: Study, boards: Sequence[Observations]) -> Boards:
    sizes = np.array([len(board) for board in boards])
    present = np.arange(sizes.max()) < sizes[:, None]
    tags = np.zeros(present.shape, dtype=np.float32)
    tags[present] = np.where(np.concatenate([board.tags for board in boards]), 1, -1)
    elements = Elements.concatenate([board.elements for board in boards])
    rows = torch.from_numpy((present.cumsum() - 1).clip(min=0).reshape(present.shape))
    return Boards(study.encode(elements).at(rows), torch.from_numpy(tags).to(study.device))


def draw_boards(study: Study, count: int) -> tuple[Tensor, Boards]:
    """Random training rules, each with a board of its own observations."""
    rules = torch.randint(len(study.syntax.sentences), (count,), device=study.device)
    # A board that singles a rule out must show both tags, however rare one of them is.
    evenness = 0.0 if study.paper else torch.rand(count, 1, device=study.device) ** 0.5
    rows = study.draw(rules, BOARD, evenness)
    return rules, Boards(study.things.at(rows), study.tags[rows] * 2.0 - 1)


class Features(nn.Module):
    """Learned yes-or-no properties of an element."""

    def __init__(self, alphabet: Alphabet) -> None:
        super().__init__()
        self._alphabet = alphabet
        self.symbols = nn.Linear(len(alphabet), SYMBOL, bias=False)
        self.symbols.weight.data.normal_(std=0.5)
        self.surroundings = nn.Linear(RELATIONS * SYMBOL, PLACE)
        self.anchored = nn.Parameter(0.1 * torch.randn(alphabet.places * SYMBOL, PLACE))
        self.properties = nn.Linear(2 * PLACE, FEATURES)

    def forward(self, things: Things) -> Tensor:
        """`[..., FEATURES]`, each from 0 to 1."""
        *batch, places = things.codes.shape
        known, ordered = self._alphabet.places, self._alphabet.ordered
        codes, device = things.codes.reshape(-1, places).T.long(), things.codes.device
        symbols = F.embedding(codes, self.symbols(things.symbols))  # [places, n, SYMBOL]
        around = relations(places, ordered, device) @ symbols.flatten(1)
        around = around.view(RELATIONS, *symbols.shape).permute(1, 2, 0, 3).flatten(2)
        counted = (self.surroundings(around).relu() * (codes > 0)[..., None]).sum(dim=0)
        table = self.anchored.view(known, SYMBOL, PLACE)[positions(places, known, ordered, device)]
        anchored = (symbols.transpose(0, 1).flatten(1) @ table.flatten(0, 1)).relu()
        return torch.sigmoid(self.properties(torch.cat([counted, anchored], 1))).view(*batch, -1)


def tally(features: Tensor, tags: Tensor) -> Tensor:
    """`[boards, 2, features]`: the log odds of each feature among the true, and among the false.

    Odds make "all of them" and "none of them" stand out, and those are what refutes a rule.
    """
    sides = torch.stack([tags > 0, tags < 0], dim=1).float()
    having = sides @ features.squeeze(0)
    lacking = (sides.sum(dim=2, keepdim=True) - having).clamp(min=0)
    return ((having + 0.2) / (lacking + 0.2)).log()


class BoardEncoder(nn.Module):
    """Sums a board up in one vector, whatever its size and order."""

    def __init__(self, alphabet: Alphabet) -> None:
        super().__init__()
        self.features = Features(alphabet)
        self.odds = nn.Linear(2 * FEATURES, MEMORY)
        self.sizes = nn.Linear(2, MEMORY, bias=False)
        self.reflection = Reflection(MEMORY)

    def forward(self, boards: Boards) -> Tensor:
        return self.summarise(tally(self.features(boards.things), boards.tags), boards.tags)

    def summarise(self, odds: Tensor, tags: Tensor) -> Tensor:
        sizes = torch.stack([tags > 0, tags < 0], dim=1).sum(dim=2).clamp(max=BOARD)
        summary = self.odds(odds.flatten(1)) + self.sizes(sizes.log1p() - 2)
        return F.layer_norm(self.reflection(summary), (MEMORY,))


class Reflection(nn.Module):
    """A residual layer with a gate."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.inner, self.outer = nn.Linear(width, width), nn.Linear(width // 2, width)

    def forward(self, state: Tensor) -> Tensor:
        gate, value = self.inner(F.layer_norm(state, state.shape[-1:])).chunk(2, dim=-1)
        return torch.add(state, self.outer(F.silu(gate) * value))
