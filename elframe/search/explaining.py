"""The scientist problem, on a user's own board."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from attrs import asdict, evolve, field, filters, frozen

from elframe.benchmark.pools import some_elements, some_examples
from elframe.data.board_csv import BoardRow, observations
from elframe.elements import Elements
from elframe.environment import Environment, Notation
from elframe.hashing import stream
from elframe.interfaces import Interpreter, Universe
from elframe.jsonl import Record
from elframe.semantics import MAX_ELEMENTS
from elframe.sparse import classify, counterexamples

from .criticism import hits
from .questions import choose_question

MAX_COMPARED = 2_000
LEADING = 10
"""So many meanings are shown. Where rules have their own examples, these choose the question."""
_NETWORK_ELEMENTS = 1024  # Enough to tell most meanings apart, and quick for any interpreter.
_EXAMPLES = 1024


@frozen
class Refutation:
    """A row of the board that an explanation gets wrong."""

    line: int
    element: str
    tag: bool


@frozen(kw_only=True)
class Explained:
    """What a board says. Elements are written as their universe prints them."""

    explanation: str | None = None
    """The solver's first choice among those that fit every row."""
    alternatives: tuple[str, ...] = ()
    """Others that fit, each different in meaning from all before it."""
    question: str | None = None
    """The element whose tag would best divide the explanation and the alternatives."""
    predictions: tuple[bool, ...] = ()
    """The tag that the explanation, and then each alternative, gives to the question."""
    nearest: str | None = None
    """If none fits, the one that gets most rows right."""
    refuted_by: tuple[Refutation, ...] = ()
    rows: int
    checked_by: str
    """The interpreter on whose word all this rests."""
    notation: Notation | None = field(default=None, repr=False)

    def written(self, explanation: str) -> str:
        """An explanation as people write it."""
        return self.notation.write(explanation) if self.notation else explanation

    @property
    def summary(self) -> Record:
        """What `elframe explain --json` prints."""
        return asdict(self, filter=filters.exclude("notation")) | self._in_notation()

    def _in_notation(self) -> Record:
        if self.notation is None:
            return {}
        name, write = self.notation.name, self.notation.write
        return {
            name: self.explanation and write(self.explanation),
            f"alternative_{name}s": tuple(map(write, self.alternatives)),
            f"nearest_{name}": self.nearest and write(self.nearest),
        }

    def __getattr__(self, name: str) -> Any:
        """The keys that a notation adds to `summary` are attributes, as the others are."""
        if name == "notation" or name not in (added := self._in_notation()):
            raise AttributeError(f"'Explained' object has no attribute {name!r}")
        return added[name]


def examine(
    conjectures: list[str],
    rows: Sequence[BoardRow],
    interpreter: Interpreter,
    environment: Environment | None,
    universe: Universe,
) -> Explained:
    """Holds a solver's conjectures, the likeliest first, against the board."""
    board = observations(rows)
    found = Explained(rows=len(rows), checked_by="learned")
    if environment:
        found = evolve(found, checked_by="exact", notation=environment.notation)
    if not conjectures:
        return found
    chances = interpreter.probabilities(conjectures, board.elements)
    wrong = ~hits(chances, board.tags)
    readable = np.flatnonzero(~np.isnan(chances).any(axis=1))
    if fitting := [conjectures[index] for index in readable if not wrong[index].any()]:
        meanings, pool = _meanings(fitting[:MAX_COMPARED], interpreter, environment, universe)
        voters = LEADING if environment and environment.examples else len(meanings)
        return _compare(found, meanings, voters, interpreter, pool, universe)
    if not len(readable):
        return found
    nearest = readable[wrong[readable].sum(axis=1).argmin()]
    refuters = [row for row, missed in zip(rows, wrong[nearest], strict=True) if missed]
    refuted_by = tuple(Refutation(n, universe.format(element), tag) for n, element, tag in refuters)
    return evolve(found, nearest=conjectures[nearest], refuted_by=refuted_by)


def _meanings(
    fitting: list[str],
    interpreter: Interpreter,
    environment: Environment | None,
    universe: Universe,
) -> tuple[list[list[str]], Elements]:
    """The ways to say each meaning, and elements that tell the meanings apart."""
    random = stream("explain")
    if environment and (examples := environment.examples):
        classes = classify(examples, interpreter, fitting)
        first, *others = leading = [members[0] for members in classes[:LEADING]]
        decisive = [counterexamples(examples, interpreter, first, other) for other in others]
        drawn = some_examples(examples, leading, _EXAMPLES, random)
        return classes, Elements.concatenate([drawn, *decisive])
    pool = some_elements(universe, MAX_ELEMENTS if environment else _NETWORK_ELEMENTS, random)
    meanings: dict[bytes, list[str]] = {}
    for text, row in zip(fitting, interpreter.bits(fitting, pool), strict=True):
        meanings.setdefault(row.tobytes(), []).append(text)
    return list(meanings.values()), pool


def _compare(
    found: Explained,
    meanings: list[list[str]],
    voters: int,
    interpreter: Interpreter,
    pool: Elements,
    universe: Universe,
) -> Explained:
    """Keeps the shortest way to say each meaning, and finds the element that divides them best."""
    first, *others = kept = [min(alike, key=lambda text: text.count(" ")) for alike in meanings]
    if not others:
        return evolve(found, explanation=first)
    # Among equally good questions the first is chosen, and a short one is the easiest to answer.
    order = np.argsort(pool.lengths, kind="stable")
    best = order[[choose_question(interpreter, kept[:voters], pool[order]) or 0]]
    return evolve(
        found,
        explanation=first,
        alternatives=tuple(others),
        question=universe.format(*pool[best]),
        predictions=tuple(interpreter.tag(kept, pool[best])[:, 0].tolist()),
    )
