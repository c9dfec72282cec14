"""Holding conjectures against boards."""

from collections.abc import Iterator, Sequence
from itertools import count, groupby, takewhile
from typing import NamedTuple

import numpy as np

from elframe.arrays import Bools, Floats, Ints
from elframe.elements import Elements
from elframe.errors import ElframeError
from elframe.interfaces import Interpreter
from elframe.records import Observations, alternate, spans

ROUND = 8
LEADERS = 6
"""Unless a conjecture fits, at least this many of the best are found, to be revised."""
FEW = 400
"""Up to this many conjectures meet the whole board at once, as rounds would cost more."""


class Verdicts(NamedTuple):
    """The conjectures that met the whole board. All with the most hits are among them."""

    positions: Ints
    hits: Ints
    calls: int
    """How many times an explanation was held against an element."""


def criticise(
    interpreter: Interpreter, cases: Sequence[tuple[Sequence[str], Observations]]
) -> Iterator[Verdicts]:
    """Each board's verdicts on its conjectures."""
    rounds = [_rounds(board, len(conjectures)) for conjectures, board in cases]
    # The first round is most of the work. An enumeration offers every board the same list, and
    # those boards share one question.
    pairs = zip(cases, rounds, strict=True)
    groups = [
        (conjectures, [parts for _, parts in group])
        for conjectures, group in groupby(pairs, key=lambda pair: pair[0][0])
    ]
    questions = [
        (conjectures, Elements.concatenate([parts[0].elements for parts in group]))
        for conjectures, group in groups
    ]
    readings = map(np.asarray, interpreter.each(questions))
    for (conjectures, group), (_, asked), opened in zip(groups, questions, readings, strict=True):
        if opened.shape != (shape := (len(conjectures), len(asked))):
            raise ElframeError(
                f"`probabilities` must return [explanations, elements], here {shape}, and not "
                f"{opened.shape}."
            )
        for parts, span in zip(group, spans(len(parts[0]) for parts in group), strict=True):
            misses = _misses(opened[:, span], parts[0].tags)
            yield _continue(interpreter, conjectures, parts, misses)


def _continue(
    interpreter: Interpreter, conjectures: Sequence[str], rounds: list[Observations], misses: Ints
) -> Verdicts:
    """Takes only flawless conjectures further, then those with one miss, until some finish."""
    reached = np.ones(len(conjectures), dtype=np.int64)
    calls = len(conjectures) * len(rounds[0])
    for allowed in count(int(misses.min())):
        for number, part in enumerate(rounds[1:], start=1):
            if len(rows := np.flatnonzero((reached == number) & (misses <= allowed))):
                chosen = [conjectures[row] for row in rows.tolist()]
                misses[rows] += _misses(interpreter.probabilities(chosen, part.elements), part.tags)
                reached[rows] += 1
                calls += len(rows) * len(part)
        finished = np.flatnonzero(reached == len(rounds))
        leaders = np.count_nonzero(misses[finished] <= allowed)
        if leaders >= min(LEADERS if allowed else 1, len(conjectures)):
            break
    return Verdicts(finished, sum(map(len, rounds)) - misses[finished], calls)


def _rounds(board: Observations, conjectures: int) -> list[Observations]:
    if conjectures <= FEW:
        return [board]
    ends = takewhile(len(board).__gt__, (ROUND**power for power in count(1)))
    parts = np.split(alternate(board.tags), list(ends))
    return [board[rows] for rows in parts]


def hits(chances: Floats, tags: Bools) -> Bools:
    """`[conjectures, elements]`: which tags each gets right. To abstain is to miss."""
    return np.where(tags, chances > 0.5, chances <= 0.5)


def _misses(chances: Floats, tags: Bools) -> Ints:
    return np.asarray(len(tags) - hits(chances, tags).sum(axis=1))
