"""The five interfaces. An explanation is always a string of tokens separated by spaces."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from itertools import starmap
from pathlib import Path
from typing import NamedTuple

import numpy as np
from lark import Token, Tree

from .arrays import Bits, Bools, Floats
from .elements import Element, Elements
from .errors import ElframeError
from .hashing import Random
from .records import Answer, Conjecture, Game, Observations, TrainingSet

Question = tuple[Sequence[str], Elements]
"""Explanations, and the elements that they are asked about."""


class Glyph(NamedTuple):
    """A piece of a drawing. The colour is a name that terminals and CSS share, such as `red`."""

    text: str
    colour: str | None = None


class Universe(ABC):
    """What things exist?"""

    ordered: bool = True
    """Whether the order of an element's places matters."""

    @abstractmethod
    def parse(self, text: str) -> Element:
        """The element that `text` spells. Raises an `ElframeError` that points at any fault."""

    @abstractmethod
    def format(self, element: Element) -> str:
        """The text that `parse` reads back as `element`."""

    @abstractmethod
    def sample(self, count: int, random: Random) -> Elements:
        """Random elements, which may repeat."""

    def enumerate(self, limit: int) -> Elements | None:
        """Every element, in a fixed order, or None if there are more than `limit`."""
        return None

    def draw(self, element: Element) -> list[Glyph]:
        """The element as a terminal or a page shows it."""
        return [Glyph(self.format(element))]


class Language(ABC):
    """What can be said? A language has a grammar and no meaning."""

    @property
    @abstractmethod
    def vocabulary(self) -> tuple[str, ...]:
        """Every word that an enumerated or sampled explanation can contain."""

    @abstractmethod
    def parse(self, explanation: str) -> Tree[Token]:
        """The explanation's syntax tree. Raises an `ElframeError` that points at any fault."""

    @abstractmethod
    def enumerate(self, limit: int) -> list[str] | None:
        """Every explanation, in a fixed order, or None if there are more than `limit`."""

    def sample(self, count: int, random: Random) -> list[str]:
        """Random explanations, which may repeat. Needed only where `enumerate` gives up."""
        raise ElframeError(f"{type(self).__name__} is too large to list: give it a sample method.")


class Interpreter(ABC):
    """Does this explanation hold of this element?"""

    @abstractmethod
    def probabilities(self, explanations: Sequence[str], elements: Elements) -> Floats:
        """`[explanations, elements]`: the chance that each holds of each.

        NaN abstains, as on an explanation that cannot be read. It is never taken for false.
        """

    def each(self, questions: Sequence[Question]) -> Iterator[Floats]:
        """`probabilities` for each pair of arguments. Override it if work can be shared."""
        return starmap(self.probabilities, questions)

    def tag(self, explanations: Sequence[str], elements: Elements) -> Bools:
        """`[explanations, elements]`: whether each holds of each. Abstaining is an error here."""
        probabilities = self.probabilities(explanations, elements)
        if (abstained := np.isnan(probabilities).any(axis=1)).any():
            first = explanations[int(abstained.argmax())]
            raise ElframeError(f"This interpreter cannot judge {first!r}.")
        return probabilities > 0.5

    def bits(self, explanations: Sequence[str], elements: Elements) -> Bits:
        """`tag`, packed. Benchmarks are built through this, so it is the one to speed up."""
        return np.packbits(self.tag(explanations, elements), axis=1)

    def knows(self, word: str) -> bool:
        """Whether the word means anything to this interpreter."""
        return True


class ConjectureGenerator(ABC):
    """What might explain this board?"""

    @abstractmethod
    def propose(self, boards: Sequence[Observations], count: int) -> list[Sequence[str]]:
        """For each board, up to `count` different explanations, the most promising first."""

    def revise(self, board: Observations, refuted: Sequence[Conjecture]) -> Sequence[str]:
        """New tries, the most promising first, in the light of the best refuted conjectures."""
        return ()

    def cost(self, count: int) -> Mapping[str, int]:
        """What proposing this many adds to the cost of an answer."""
        return {"generator": count}


class Solver(ABC):
    """Given training data, how are new games tagged?"""

    interpreter: Interpreter | None = None
    """Once fitted, what the solver reads explanations with, if it reads them at all."""

    @abstractmethod
    def fit(self, training: TrainingSet) -> None:
        """Learns from explained phenomena."""

    @abstractmethod
    def solve(self, games: Sequence[Game]) -> Iterator[Answer]:
        """Yields one answer for each game, in order, as they come."""

    def explain(self, board: Observations) -> Answer:
        """Answers one board. A solver that stops at the first fit goes on here, to find rivals."""
        return next(self.solve([Game(board, board.elements)]))

    def ask(self, board: Observations, candidates: Elements) -> int | None:
        """The candidate whose tag would teach the most, or None if one meaning is left."""
        raise ElframeError("This solver cannot choose its own questions.")

    def save(self, folder: Path) -> None:
        """Writes what `fit` learned into an existing folder."""
        raise ElframeError("This solver cannot be saved.")

    def load(self, folder: Path) -> None:
        """Reads what `save` wrote, in place of `fit`."""
        raise ElframeError("This solver cannot be loaded.")
