"""What the interpreter's networks have in common."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from itertools import starmap
from typing import Any, Protocol, Self

import torch
from torch import Tensor, nn

from ..data.elements import EncodedElements
from ..induction.clauses import Sentence

EncodedQuestion = tuple[Sequence[Sentence], EncodedElements]


class Batch(Protocol):
    """Sentences, in the form that a network is trained on."""

    def at(self, rows: Tensor) -> Self: ...


class InterpreterNetwork(nn.Module, ABC):
    """Trains on sentences that each have their own elements, and answers for shared ones."""

    expense = 1.0
    """The time that it takes for a word and a place, beside the general network's."""

    @abstractmethod
    def parse(self, sentences: Sequence[Sentence]) -> Batch: ...

    @abstractmethod
    def forward(self, parsed: Any, encoded: EncodedElements) -> Tensor:
        """`[sentences, elements]` logits, for codes of shape `[sentences, elements, places]`."""

    @abstractmethod
    def chances(self, sentences: Sequence[Sentence], encoded: EncodedElements) -> Iterator[Tensor]:
        """`[sentences, elements]` for codes of shape `[elements, places]`, some rows at a time."""

    def answer(self, sentences: Sequence[Sentence], encoded: EncodedElements) -> Tensor:
        """`chances`, whole."""
        return torch.cat(list(self.chances(sentences, encoded)))

    def each(self, questions: Sequence[EncodedQuestion]) -> Iterator[Tensor]:
        """`answer` for each pair of arguments. Override it if work can be shared."""
        return starmap(self.answer, questions)

    def anneal(self, annealing: float) -> None:
        """Tells a network that adds noise how far training has cooled down, from 1 to 0."""
