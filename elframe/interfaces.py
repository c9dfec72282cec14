"""The five interfaces. An explanation is always a string of tokens separated by spaces."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from itertools import starmap
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Self

import numpy as np

from .arrays import Bits, Bools, Floats
from .elements import Element, Elements
from .errors import ElframeError
from .hashing import Random
from .records import Answer, Conjecture, FitReport, Game, Observations, TrainingSet, Workload

if TYPE_CHECKING:
    from lark import Token, Tree  # Slow to import, and most commands parse nothing.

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
    verbatim: bool = False
    """Whether elements are free text, so that what a user types is never trimmed or decoded."""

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
    def parse(self, explanation: str) -> "Tree[Token]":
        """The explanation's syntax tree. Raises an `ElframeError` that points at any fault."""

    @abstractmethod
    def enumerate(self, limit: int) -> list[str] | None:
        """Every explanation, in a fixed order, or None if there are more than `limit`."""

    def sample(self, count: int, random: Random) -> list[str]:
        """Random explanations, which may repeat. Needed only where `enumerate` gives up."""
        raise ElframeError(f"{type(self).__name__} is too large to list: give it a sample method.")

    def reword(self, explanation: str, random: Random) -> str:
        """A random wording of the same rule, given in any wording.

        Where a rule has many, let `enumerate` and `sample` give just one, and override this.
        """
        return explanation

    def __deepcopy__(self, memo: object) -> Self:
        """A language never changes, and a copy of one of lark's parsers does not work."""
        return self


class Learner:
    """What solvers, generators and interpreters share. Each method is optional."""

    metered: bool = False
    """Whether each call costs money, so that a run makes none that its answers do not need."""
    concurrency: int | None = None
    """If set, so many games are under way at once, each solved alone: see `elframe.metering`."""

    def fit(self, training: TrainingSet) -> None:
        """Learns from explained phenomena. Leave it out if there is nothing to learn."""

    def prepare(self, workload: Workload) -> None:
        """Called after `fit`, before the first game of a run."""

    def save(self, folder: Path) -> None:
        """Writes what `fit` learned into an existing folder."""
        raise ElframeError(f"{type(self).__name__} cannot be saved.")

    def load(self, folder: Path) -> None:
        """Reads what `save` wrote, in place of `fit`."""
        raise ElframeError(f"{type(self).__name__} cannot be loaded.")

    def report(self) -> FitReport:
        """What a run records of the fitting, or of the loading."""
        return FitReport()

    @property
    def needs_training(self) -> bool:
        """Whether it has a `fit` of its own. If not, no training set is built or asked for."""
        return overrides(self, "fit")


def overrides(instance: object, method: str) -> bool:
    """Whether an object has its own version of an interface's optional method."""
    return getattr(getattr(instance, method), "__module__", None) != __name__


class Interpreter(Learner, ABC):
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


class ConjectureGenerator(Learner, ABC):
    """What might explain this board?"""

    convincing_board: int = 16
    """On a smaller board a lone survivor may be a lucky one, so an active solver asks on."""

    @abstractmethod
    def propose(self, boards: Sequence[Observations], count: int) -> list[Sequence[str]]:
        """For each board, up to `count` different explanations, the most promising first."""

    def revise(self, board: Observations, refuted: Sequence[Conjecture]) -> Sequence[str]:
        """New tries, the most promising first, in the light of the best refuted conjectures."""
        return ()

    def log_prior(self, explanations: Sequence[str]) -> Floats | None:
        """How likely each is before any board is seen. With None, the order of proposal says."""
        return None

    def stages(self, budget: int) -> Sequence[int]:
        """The counts that `propose` is asked for, one after another until a conjecture fits.

        What they leave of the budget goes to revisions: a third, if there is a `revise`.
        """
        return [max(1, budget * 2 // 3) if overrides(self, "revise") else budget]

    def cost(self, count: int) -> Mapping[str, float]:
        """What proposing this many adds to the cost of an answer."""
        return {"generator": count}

    def revision_cost(self, count: int) -> Mapping[str, float]:
        """What a call of `revise` that returned this many adds to the cost of an answer."""
        return {"generator": count}


class Solver(Learner, ABC):
    """Given training data, how are new games tagged?"""

    interpreter: Interpreter | None = None
    """Once fitted, what the solver reads explanations with, if it reads them at all."""

    @abstractmethod
    def solve(self, games: Sequence[Game]) -> Iterator[Answer]:
        """Yields one answer for each game, in order, as they come."""

    def explain(self, board: Observations) -> Answer:
        """Answers one board. A solver that stops at the first fit goes on here, to find rivals."""
        return next(self.solve([Game(board, board.elements)]))

    def ask(self, board: Observations, candidates: Elements) -> int | None:
        """The candidate whose tag would teach the most, or None if one meaning is left."""
        raise ElframeError("This solver cannot choose its own questions.")
