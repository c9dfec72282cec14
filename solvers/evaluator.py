"""What every network that evaluates clauses has in common."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from torch import Tensor, nn

from .clauses import Sentence
from .vocabulary import Things, pad

Programs = Sequence[Tensor]
"""Clauses made ready to run: tensors with one row for each."""


class Evaluator(nn.Module, ABC):
    """Reads each clause once, and runs the result on any number of elements."""

    noise = 0.0
    """How much of its regularising noise a network should add now, from 0 to 1."""

    def spell(self, clauses: Sequence[Sentence]) -> Tensor:
        """`[clauses, words]`: the input of `read`, which training computes just once."""
        return pad(clauses)

    @abstractmethod
    def read(self, spellings: Tensor) -> Programs: ...

    @abstractmethod
    def forward(self, programs: Programs, things: Things) -> Tensor:
        """`[clauses, elements]` logits, for codes of shape `[clauses or 1, elements, places]`."""
