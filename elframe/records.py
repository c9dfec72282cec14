"""What flows from a benchmark to a solver, and back."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import accumulate, pairwise

import numpy as np
from attrs import field, frozen

from .arrays import Bools, Floats, Ints
from .elements import Elements
from .hashing import digest


def spans(sizes: Iterable[int]) -> Iterator[slice]:
    """Where parts of these sizes are, if they lie end to end."""
    return (slice(*span) for span in pairwise(accumulate(sizes, initial=0)))


def alternate(tags: Bools) -> Ints:
    """An order in which true and false take turns, so that any first few refute the most."""
    return np.argsort(np.where(tags, tags.cumsum(), (~tags).cumsum()), kind="stable")


@frozen(eq=False)
class Observations:
    """Elements with their tags. The observations of a game are its board."""

    elements: Elements
    tags: Bools

    def __len__(self) -> int:
        return len(self.tags)

    def __getitem__(self, rows: slice | Ints | Bools) -> "Observations":
        return Observations(self.elements[rows], self.tags[rows])


@frozen(eq=False)
class Phenomenon:
    """An explanation, as tokens separated by single spaces, and observations of what it says."""

    explanation: str
    observations: Observations


@frozen(eq=False)
class TrainingSet:
    """Explained phenomena: all that a solver learns from."""

    phenomena: tuple[Phenomenon, ...]
    ordered: bool = True
    """Whether the order of an element's places matters."""

    @classmethod
    def of(
        cls, explanations: Sequence[str], sizes: Sequence[int], whole: Observations, ordered: bool
    ) -> "TrainingSet":
        """Cuts observations that lie end to end into phenomena of these sizes."""
        parts = (whole[span] for span in spans(sizes))
        return cls(tuple(map(Phenomenon, explanations, parts)), ordered)

    @property
    def explanations(self) -> list[str]:
        return [phenomenon.explanation for phenomenon in self.phenomena]

    @cached_property
    def words(self) -> frozenset[str]:
        return frozenset(word for text in self.explanations for word in text.split())

    @property
    def sizes(self) -> list[int]:
        """How many observations each phenomenon has."""
        return [len(phenomenon.observations) for phenomenon in self.phenomena]

    @cached_property
    def observations(self) -> Observations:
        """Every phenomenon's observations, end to end, over just the symbols that occur."""
        parts = [phenomenon.observations for phenomenon in self.phenomena]
        elements = Elements.concatenate([part.elements for part in parts]).canonical()
        return Observations(elements, np.concatenate([part.tags for part in parts]))

    @cached_property
    def fingerprint(self) -> str:
        elements, tags = self.observations.elements, self.observations.tags
        return digest(
            self.explanations, self.sizes, self.ordered, elements.alphabet, elements.codes, tags
        )


@frozen(eq=False)
class Game:
    """An unexplained phenomenon: a board to explain, and queries to tag."""

    board: Observations
    queries: Elements
    id: str = field()
    """A hash of the content, unless the game came with a name."""

    @id.default
    def _hash_content(self) -> str:
        return digest(self.board.elements.fingerprint, self.board.tags, self.queries.fingerprint)


@frozen(eq=False)
class Solution:
    """A game's entry in the answer key, which no solver sees."""

    tags: Bools
    explanation: str | None = None
    kind: str | None = None
    held_out: bool = False
    """Whether the phenomenon can only be said with a phrase that training never shows."""


@frozen
class Conjecture:
    """An explanation, and how many of a board's tags it gets right."""

    explanation: str
    hits: int


@frozen
class Call:
    """A prompt to a language model, and its reply."""

    role: str
    """Who asked: the solver, the generator or the interpreter."""
    prompt: str
    reply: str
    fault: str | None = None
    """Why the reply is no answer: it is `empty`, `cut off`, `refused` or `unreadable`."""


@frozen(eq=False)
class Answer:
    """A solver's reply to a game. With no tags, it means "unknown"."""

    tags: Bools | None = None
    explanation: str | None = None
    hits: int | None = None
    """How many of the board's tags the explanation gets right."""
    rivals: tuple[Conjecture, ...] = ()
    """The best conjectures other than the explanation, most hits first."""
    rank: int | None = None
    """The explanation's place, from 1, in the order in which conjectures were tried."""
    cost: Mapping[str, float] = field(factory=dict)
    """Counts of work: `conjectures` tried and `skipped`, `questions`, and each network's calls."""
    tried: Sequence[str] = field(default=(), repr=False)
    """Every conjecture that met the board, from which a failure's cause is told."""
    probabilities: Floats | None = field(default=None, repr=False)
    """Each query's chance of being true. Where rivals are many, it may differ from the tag."""
    transcript: tuple[Call, ...] = field(default=(), repr=False)
    """The calls behind the answer, which are stored with the game."""


@frozen(kw_only=True)
class Workload:
    """What a run is about to ask. But for `games`, each count is the most for one game."""

    games: int
    board: int
    queries: int
    questions: int
    """Those that the solver chooses."""
    conjectures: int
    """Those that are tried first. More follow if none of them fits."""
    not_before: float
    """With `--fresh`, the time from which stored replies may be used, and otherwise 0."""


@frozen(kw_only=True)
class FitReport:
    """What a solver or one of its parts says of its own training."""

    device: str | None = None
    threads: int | None = None
    """Where its networks run. Arithmetic differs with these two, so such runs share no row."""
    choices: Mapping[str, str] = field(factory=dict)
    """What it settled by itself, as in `{"evaluator": "counter"}`."""
    losses: Mapping[str, Sequence[tuple[int, float]]] = field(factory=dict)
    """For each training by name, its loss after so many steps."""


@frozen(eq=False)
class Benchmark:
    """Training data, games, and the answer key by game id, which is empty if there is none."""

    training: TrainingSet
    games: tuple[Game, ...]
    key: Mapping[str, Solution]
    notes: tuple[str, ...] = ()
    """What a reader of the scores should know, such as a size that was scaled down."""
