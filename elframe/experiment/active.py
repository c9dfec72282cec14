"""Active experiments: a game starts from two examples, and the solver asks for the rest."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from attrs import evolve

from elframe.arrays import Bools, Ints
from elframe.benchmark.boards import draw_distinct
from elframe.benchmark.noise import flips
from elframe.cache.journal import appending, entries
from elframe.elements import Elements
from elframe.errors import ElframeError
from elframe.hashing import stream
from elframe.interfaces import Solver
from elframe.records import Answer, Benchmark, Game, Observations
from elframe.semantics import Semantics
from elframe.sparse import SparseSemantics

from .config import Config

CANDIDATES = 4096
EXAMPLES = 1024
"""How many candidates there are where they must be made for each rule."""


def leave_room(
    benchmark: Benchmark, semantics: Semantics | SparseSemantics, seed: int
) -> Benchmark:
    """Where the queries take up most of a small universe, gives some of them up to questions.

    Otherwise little would be left to ask about but the ideal board, which betrays the rule.
    """
    if isinstance(semantics, SparseSemantics):
        note = "Questions are chosen among a rule's own matches and near misses, which hint at it."
        return evolve(benchmark, notes=(*benchmark.notes, note))
    if 2 * len(benchmark.games[0].queries) <= len(semantics.elements):
        return benchmark
    games, key = [], {}
    for game in benchmark.games:
        scored = ~np.isin(semantics.locate(game.queries), _open_rows(semantics, game, seed))
        solution = benchmark.key[game.id]
        games.append(evolve(game, queries=game.queries[scored]))
        key[game.id] = evolve(solution, tags=solution.tags[scored])
    note = "Half of this small universe is open to questions, and so is not scored."
    return Benchmark(benchmark.training, tuple(games), key, (*benchmark.notes, note))


def next_question(solver: Solver, board: Observations, candidates: Elements) -> int | None:
    """The candidate that the solver asks about, if it wants to and there is one."""
    choice = solver.ask(board, candidates) if len(candidates) else None
    if choice is not None and not 0 <= choice < len(candidates):
        raise ElframeError(f"The solver asked about candidate {choice} of {len(candidates):,}.")
    return choice


def askable(
    semantics: Semantics | SparseSemantics, config: Config, rule: str, game_id: str
) -> Observations:
    """The elements of a game's experiments, and what the solver is told of each if it asks."""
    seed, noise = config.benchmark_settings.seed, config.noise
    if rule and isinstance(semantics, SparseSemantics):
        pool = semantics.examples.draw(rule, EXAMPLES, stream(seed, "candidates", game_id))
    elif isinstance(semantics, Semantics) and (index := semantics.class_of(rule)) is not None:
        pool = Observations(semantics.elements, semantics.tags(index))
    else:
        raise ElframeError("Nothing can answer questions about a game with no known rule.")
    return evolve(pool, tags=pool.tags ^ flips(len(pool), noise, seed, game_id)) if noise else pool


class Experimenter(Solver):
    """Stands between a run and its solver, and answers the solver's questions.

    The solver never sees a game's own board. The boards that it builds go to `journal`, from which
    an interrupted run gets them back.
    """

    def __init__(
        self,
        solver: Solver,
        config: Config,
        benchmark: Benchmark,
        semantics: Semantics | SparseSemantics,
        journal: Path,
    ) -> None:
        self._solver, self._config, self._journal = solver, config, journal
        self._key, self._semantics = benchmark.key, semantics

    def solve(self, games: Sequence[Game]) -> Iterator[Answer]:
        for game in games:
            pool = self._pool(game.id)
            rows, questions = self._experiment(game, pool)
            with appending(self._journal) as keep:
                keep([game.id, rows])
            board = pool[np.array(rows, dtype=np.int64)]
            for answer in self._solver.solve([Game(board, game.queries, game.id)]):
                yield evolve(answer, cost={**answer.cost, "questions": questions})

    def boards(self) -> dict[str, Observations]:
        """By game, the opening examples and then the questions, in the order they were asked."""
        asked = entries(self._journal)
        return {name: self._pool(name)[np.array(rows, dtype=np.int64)] for name, rows in asked}

    def _experiment(self, game: Game, pool: Observations) -> tuple[list[int], int]:
        """The pool rows of the finished board, and how many of them were asked for."""
        seed, truth = self._config.benchmark_settings.seed, pool.tags
        unscored, candidates = self._open(game, pool.elements)
        random = stream(seed, "opening", game.id)
        sides = (np.flatnonzero(unscored & (truth == tag)) for tag in (True, False))
        rows = [int(random.choice(side)) for side in sides if len(side)]
        opening = len(rows)

        candidates = candidates[unscored[candidates] & ~np.isin(candidates, rows)]
        for _ in range(min(self._config.active or 0, len(candidates))):
            choice: int | None = 0  # They are in random order.
            if self._config.questions == "chosen":
                board = pool[np.array(rows, dtype=np.int64)]
                choice = next_question(self._solver, board, pool.elements[candidates])
            if choice is None:
                break
            rows.append(int(candidates[choice]))
            candidates = np.delete(candidates, choice)
        return rows, len(rows) - opening

    def _pool(self, game_id: str) -> Observations:
        rule = self._key[game_id].explanation or ""
        return askable(self._semantics, self._config, rule, game_id)

    def _open(self, game: Game, pool: Elements) -> tuple[Bools, Ints]:
        """Which rows of the pool are no queries, and the rows on offer, in random order."""
        if isinstance(semantics := self._semantics, SparseSemantics):
            queries = set(game.queries)
            return np.array([element not in queries for element in pool]), np.arange(len(pool))
        unscored = np.ones(len(pool), dtype=bool)
        unscored[semantics.locate(game.queries)] = False
        return unscored, _open_rows(semantics, game, self._config.benchmark_settings.seed)


def _open_rows(semantics: Semantics, game: Game, seed: int) -> Ints:
    """A uniform sample of the pool, in random order. The rule has no part in it."""
    pool = len(semantics.elements)
    return draw_distinct(pool, min(CANDIDATES, pool // 2), stream(seed, "candidates", game.id))
