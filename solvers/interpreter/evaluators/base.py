"""What every network that evaluates clauses has in common."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from torch import Tensor, nn

from ...data.elements import EncodedElements
from ...data.tokenizer import pad
from ...induction.clauses import Sentence

Programs = Sequence[Tensor]
"""Clauses made ready to run: tensors with one row for each."""


class Evaluator(nn.Module, ABC):
    """Encodes each clause once, and runs the result on any number of elements."""

    noise = 0.0
    """How much of its regularising noise a network should add now, from 0 to 1."""

    def tokenise(self, clauses: Sequence[Sentence]) -> Tensor:
        """`[clauses, words]`: the input of `encode`, which training computes just once."""
        return pad(clauses)

    @abstractmethod
    def encode(self, word_ids: Tensor) -> Programs: ...

    @abstractmethod
    def forward(self, programs: Programs, encoded: EncodedElements) -> Tensor:
        """`[clauses, elements]` logits, for codes of shape `[clauses or 1, elements, places]`."""
