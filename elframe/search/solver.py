"""The solver that tags by an explanation which has survived criticism."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from elframe.arrays import Floats
from elframe.elements import Elements
from elframe.errors import ElframeError
from elframe.interfaces import Interpreter, Solver
from elframe.plugins.specs import Setup
from elframe.records import Answer, Conjecture, Game, Observations

from .loop import Search, SearchLoop
from .questions import choose_question

_BATCH = 32
_RIVALS = 5


class _Counted(Interpreter):
    """Counts how many times an explanation is held against an element."""

    def __init__(self, interpreter: Interpreter) -> None:
        self._inner, self.calls = interpreter, 0

    def probabilities(self, explanations: Sequence[str], elements: Elements) -> Floats:
        self.calls += len(explanations) * len(elements)
        return self._inner.probabilities(explanations, elements)


class Rationalist(Solver):
    """Answers with the best conjecture of `setup.generator`, as `setup.interpreter` judges them.

    It learns nothing itself: a run fits the two parts.
    """

    def __init__(self, setup: Setup) -> None:
        if setup.generator is None or setup.interpreter is None:
            raise ElframeError("A Rationalist needs a Setup with a generator and an interpreter.")
        self._loop = SearchLoop(setup.generator, setup.interpreter, setup.conjectures)
        self.generator, self.interpreter = setup.generator, setup.interpreter
        self._strict = setup.strict
        self._unbilled: Counter[str] = Counter()
        """What choosing questions has cost. It goes on the next answer, which they were for."""

    def solve(self, games: Sequence[Game]) -> Iterator[Answer]:
        for start in range(0, len(games), _BATCH):
            batch = games[start : start + _BATCH]
            searches = self._loop.search([game.board for game in batch])
            yield from self._answers(searches, [game.queries for game in batch], _RIVALS)

    def explain(self, board: Observations) -> Answer:
        search = self._loop.exhaust(self._loop.propose_all(board))
        return next(self._answers([search], [board.elements], len(search.tried)))

    def ask(self, board: Observations, candidates: Elements) -> int | None:
        search, judge = self._loop.propose_all(board), _Counted(self._loop.interpreter)
        try:
            for panel in self._panels(search):
                explanations = [conjecture.explanation for conjecture in panel]
                if (question := choose_question(judge, explanations, candidates)) is not None:
                    return question
            return None
        finally:
            search.charge({"interpreter": judge.calls})
            self._unbilled.update(search.cost)

    def _panels(self, search: Search) -> Iterator[Sequence[Conjecture]]:
        """Conjectures to tell apart, each group for when those before it all agree."""
        yield search.survivors
        yield self._loop.exhaust(search).survivors
        if not search.solved or len(search.board) < self.generator.convincing_board:
            # The near misses stand in for rivals that were never thought of.
            yield search.ranking[: len(search.survivors) + 2 * _RIVALS]

    def _answers(
        self, searches: Sequence[Search], queries: Sequence[Elements], rivals: int
    ) -> Iterator[Answer]:
        rankings = [search.ranking for search in searches]
        winners = [
            [best.explanation for best in ranking[:1] if search.solved or not self._strict]
            for search, ranking in zip(searches, rankings, strict=True)
        ]
        questions = [pair for pair in zip(winners, queries, strict=True) if pair[0]]
        readings = self._loop.interpreter.each(questions)
        for search, ranking, winner in zip(searches, rankings, winners, strict=True):
            search.charge(self._unbilled)
            self._unbilled.clear()
            cost = dict(search.cost)
            if winner:
                [best], [chances] = winner, np.asarray(next(readings))
                cost["interpreter"] += len(chances)
                if not np.isnan(chances).any():
                    rank, others = search.tried.index(best) + 1, tuple(ranking[1 : rivals + 1])
                    hits = ranking[0].hits
                    yield Answer(chances > 0.5, best, hits, others, rank, cost, tried=search.tried)
                    continue
            yield Answer(rivals=tuple(ranking[:rivals]), cost=cost, tried=search.tried)
