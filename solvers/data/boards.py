"""Boards as networks see them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from elframe import Elements, Observations
from elframe.records import alternate

from .elements import Alphabet, EncodedElements

BOARD = 32
_MOST_SHOWN = 256


class Boards(NamedTuple):
    elements: EncodedElements
    """With codes of shape `[boards, elements, places]`."""
    tags: Tensor
    """`[boards, elements]`: 1 for true, -1 for false, 0 past the end of a smaller board."""


def stack_boards(
    boards: Sequence[Observations], alphabet: Alphabet, device: torch.device
) -> Boards:
    boards = [thin(board) for board in boards]
    sizes = np.array([len(board) for board in boards])
    present = np.arange(sizes.max(initial=1)) < sizes[:, None]
    tags = np.zeros(present.shape, dtype=np.float32)
    tags[present] = np.where(np.concatenate([board.tags for board in boards]), 1, -1)
    # The blank is what empty boards are padded with, if all are empty.
    elements = Elements.concatenate([*(board.elements for board in boards), Elements.of([()])])
    rows = torch.from_numpy((present.cumsum() - 1).clip(min=0).reshape(present.shape))
    return Boards(alphabet.encode(elements, device).at(rows), torch.from_numpy(tags).to(device))


def thin(board: Observations) -> Observations:
    """At most so many observations, of both tags. Criticism still sees them all."""
    if len(board) <= _MOST_SHOWN:
        return board
    return board[np.sort(alternate(board.tags)[:_MOST_SHOWN])]
