"""Collecting a solver's answers, so that neither a fault nor an interruption loses any."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from decimal import Decimal
from math import inf
from numbers import Real
from pathlib import Path
from time import perf_counter
from typing import Any

import attrs
import numpy as np
from attrs import frozen

from elframe import bits
from elframe.arrays import Bools
from elframe.cache.journal import appending, entries
from elframe.errors import ElframeError, FatalError, describe
from elframe.interfaces import Solver
from elframe.jsonl import Record
from elframe.metering import side_by_side
from elframe.progress import Progress
from elframe.records import Answer, Call, Conjecture, Game


@frozen(eq=False)
class Outcome:
    """How a game went. After an error the answer is empty, and does not mean "unknown"."""

    answer: Answer
    error: str | None = None
    seconds: float = 0.0
    cause: str | None = None
    """Why the answer is wrong, if it is."""
    interpreted: bool = False
    """Whether the solver gave only an explanation, and left its tags to the exact interpreter."""


def solve_all(
    solver: Solver,
    games: Sequence[Game],
    journal: Path,
    progress: Progress,
    mark: Callable[[Game, Answer], Outcome],
    concurrency: int | None = None,
) -> list[Outcome]:
    """Each game's outcome. Answers go to `journal` as they come, and those there are kept."""
    outcomes = _recover(journal, games)
    if outcomes:
        progress.note(f"Resuming with the {len(outcomes):,} answers of an earlier run.")
    left = [position for position in range(len(games)) if position not in outcomes]
    with (
        appending(journal) as keep,
        progress.task("Solving", len(games), len(outcomes)) as advance,
        _attempts(solver, [games[row] for row in left], concurrency, progress) as attempts,
    ):
        start = perf_counter()
        for position, outcome in zip(left, attempts, strict=True):
            seconds = perf_counter() - start
            if outcome.error is None:
                outcome = mark(games[position], outcome.answer)
            outcome = attrs.evolve(outcome, seconds=seconds)
            if outcome.error is None:
                keep([position, _encode(outcome)])
            outcomes[position] = outcome
            advance(1)
            start = perf_counter()
    if all(outcome.error for outcome in outcomes.values()):
        raise ElframeError(f"The solver failed on every game. On the first: {outcomes[0].error}")
    return [outcomes[position] for position in range(len(games))]


@contextmanager
def _attempts(
    solver: Solver, games: Sequence[Game], concurrency: int | None, progress: Progress
) -> Iterator[Iterator[Outcome]]:
    if concurrency is None:
        yield _attempt(solver, games)
        return
    with side_by_side(lambda g: [*_attempt(solver, [g])], games, concurrency, progress) as played:
        yield (attrs.evolve(one, answer=meter.added_to(one.answer)) for [one], meter in played)


def _attempt(solver: Solver, games: Sequence[Game]) -> Iterator[Outcome]:
    done = 0
    try:
        for game, answer in zip(games, solver.solve(games) if games else (), strict=False):
            yield Outcome(_checked(answer, game))
            done += 1
        if done < len(games):
            raise ElframeError("The solver stopped without an answer.")
    except FatalError:
        raise
    except Exception as error:
        fault = describe(error)
    else:
        return
    if len(games) == 1:
        yield Outcome(Answer(), fault)
        return
    # A solver may work on many games at once, so any of the rest can be the cause.
    middle = (done + len(games) + 1) // 2
    yield from _attempt(solver, games[done:middle])
    yield from _attempt(solver, games[middle:])


def _checked(answer: Answer, game: Game) -> Answer:
    """The answer in plain types that are its own, whatever the solver does with its arrays."""
    tags = None if answer.tags is None else np.array(answer.tags)
    if tags is not None and (tags.shape != (len(game.queries),) or tags.dtype != bool):
        raise ElframeError(
            f"The answer's tags are {tags.dtype} of shape {tags.shape}, "
            f"not {len(game.queries)} booleans."
        )
    chances = None if answer.probabilities is None else np.array(answer.probabilities, np.float32)
    if chances is not None and not (
        chances.shape == (len(game.queries),) and ((chances >= 0) & (chances <= 1)).all()
    ):
        raise ElframeError(f"The answer's probabilities must be {len(game.queries)}, from 0 to 1.")
    text = (answer.explanation or "").strip()
    return attrs.evolve(
        answer,
        tags=tags,
        probabilities=chances,
        # Without tags it may be a whole reply, whose lines matter.
        explanation=(text if tags is None else " ".join(text.split())) or None,
        hits=None if answer.hits is None else int(answer.hits),
        rank=None if answer.rank is None else int(answer.rank),
        rivals=tuple(Conjecture(rival.explanation, int(rival.hits)) for rival in answer.rivals),
        cost={str(name): read_amount(f"The cost {name!r}", n) for name, n in answer.cost.items()},
    )


def read_amount(what: str, amount: Any) -> float:
    if not (isinstance(amount, Real | Decimal) and 0 <= float(amount) < inf):
        raise ElframeError(f"{what} must be a number from 0 up, not {amount!r}.")
    return float(amount)


def _encode(outcome: Outcome) -> Record:
    record = attrs.asdict(outcome)
    record["answer"]["tags"] = pack_tags(outcome.answer.tags)
    if (chances := outcome.answer.probabilities) is not None:
        record["answer"]["probabilities"] = chances.astype("<f4").tobytes().hex()
    return record


def _recover(journal: Path, games: Sequence[Game]) -> dict[int, Outcome]:
    outcomes = {}
    for position, record in entries(journal):
        fields = record.pop("answer")
        fields["tags"] = unpack_tags(fields["tags"], games[position])
        if (chances := fields["probabilities"]) is not None:
            fields["probabilities"] = np.frombuffer(bytes.fromhex(chances), dtype="<f4")
        fields["rivals"] = tuple(Conjecture(**rival) for rival in fields["rivals"])
        fields["transcript"] = tuple(Call(**call) for call in fields["transcript"])
        outcomes[position] = Outcome(Answer(**fields), **record)
    return outcomes


def pack_tags(tags: Bools | None) -> str | None:
    return None if tags is None else np.packbits(tags).tobytes().hex()


def unpack_tags(text: str | None, game: Game) -> Bools | None:
    if text is None:
        return None
    return bits.unpack(np.frombuffer(bytes.fromhex(text), dtype=np.uint8), len(game.queries))
