"""Boards as networks see them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from elframe import Elements, Observations
from elframe.search.criticism import alternate

from .blueprint import Blueprint
from .study import Study
from .vocabulary import Things

BOARD = 32
_MOST_SHOWN = 256


class Boards(NamedTuple):
    things: Things
    """With codes of shape `[boards, elements, places]`."""
    tags: Tensor
    """`[boards, elements]`: 1 for true, -1 for false, 0 past the end of a smaller board."""


def stack_boards(blueprint: Blueprint, boards: Sequence[Observations]) -> Boards:
    boards = [_thin(board) for board in boards]
    sizes = np.array([len(board) for board in boards])
    present = np.arange(sizes.max()) < sizes[:, None]
    tags = np.zeros(present.shape, dtype=np.float32)
    tags[present] = np.where(np.concatenate([board.tags for board in boards]), 1, -1)
    elements = Elements.concatenate([board.elements for board in boards])
    rows = torch.from_numpy((present.cumsum() - 1).clip(min=0).reshape(present.shape))
    return Boards(blueprint.encode(elements).at(rows), torch.from_numpy(tags).to(blueprint.device))


def _thin(board: Observations) -> Observations:
    """At most so many observations, of both tags. Criticism still sees them all."""
    if len(board) <= _MOST_SHOWN:
        return board
    return board[np.sort(alternate(board.tags)[:_MOST_SHOWN])]


def draw_boards(study: Study, rules: Tensor) -> tuple[Boards, Tensor]:
    """For each training rule, a board of its own observations, and which those are."""
    # A board that singles a rule out must show both tags, however rare one of them is.
    evenness = 0.0 if study.paper else torch.rand(len(rules), 1, device=study.device) ** 0.5
    rows = study.draw(rules, BOARD, evenness)
    return Boards(study.things.at(rows), study.tags[rows] * 2.0 - 1), rows
