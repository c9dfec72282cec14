"""The scientist problem, on a user's own board."""

from collections.abc import Sequence

import numpy as np
from attrs import evolve, frozen

from elframe.benchmark.pools import some_elements, some_examples
from elframe.data.board_csv import BoardRow, observations
from elframe.elements import Elements
from elframe.environment import Environment
from elframe.hashing import stream
from elframe.interfaces import Interpreter, Universe
from elframe.semantics import MAX_ELEMENTS
from elframe.sparse import classify, counterexamples

from .criticism import hits
from .questions import choose_question

MAX_COMPARED = 2_000
_NETWORK_ELEMENTS = 1024  # Enough to tell most meanings apart, and quick for any interpreter.
_EXEMPLIFIED, _EXAMPLES = 16, 1024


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


def examine(
    conjectures: list[str],
    rows: Sequence[BoardRow],
    interpreter: Interpreter,
    environment: Environment | None,
    universe: Universe,
) -> Explained:
    """Holds a solver's conjectures, the likeliest first, against the board."""
    board = observations(rows)
    found = Explained(rows=len(rows), checked_by="exact" if environment else "learned")
    if not conjectures:
        return found
    chances = interpreter.probabilities(conjectures, board.elements)
    wrong = ~hits(chances, board.tags)
    readable = np.flatnonzero(~np.isnan(chances).any(axis=1))
    if fitting := [conjectures[index] for index in readable if not wrong[index].any()]:
        meanings, pool = _meanings(fitting[:MAX_COMPARED], interpreter, environment, universe)
        return _compare(found, meanings, interpreter, pool, universe)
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
        first, *others = leading = [members[0] for members in classes[:_EXEMPLIFIED]]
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
    best = order[[choose_question(interpreter, kept, pool[order]) or 0]]
    return evolve(
        found,
        explanation=first,
        alternatives=tuple(others),
        question=universe.format(*pool[best]),
        predictions=tuple(interpreter.tag(kept, pool[best])[:, 0].tolist()),
    )
