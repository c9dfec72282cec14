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
from .posterior import Belief, merge_alike, vote, weigh
from .questions import choose_question

_BATCH = 32
_RIVALS = 5
_SAMPLE = 64  # Queries on which conjectures are told apart.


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
        panels = self._meanings(searches, queries)
        questions = [(_texts(panel), asked) for panel, asked in zip(panels, queries, strict=True)]
        readings = self._loop.interpreter.each([pair for pair in questions if pair[0]])
        for search, panel in zip(searches, panels, strict=True):
            search.charge(self._unbilled)
            self._unbilled.clear()
            chances = np.asarray(next(readings)) if panel else np.full((1, 0), np.nan)
            search.charge({"interpreter": chances.size})
            ranking, cost = search.ranking, dict(search.cost)
            if not panel or np.isnan(chances[0]).any():
                yield Answer(rivals=tuple(ranking[:rivals]), cost=cost, tried=search.tried)
                continue
            best = panel[0].conjecture
            yield Answer(
                chances[0] > 0.5,
                best.explanation,
                best.hits,
                rivals=tuple(other for other in ranking[: rivals + 1] if other != best)[:rivals],
                rank=search.place(best.explanation) + 1,
                cost=cost,
                tried=search.tried,
                probabilities=vote(panel, chances, len(search.board)),
            )

    def _meanings(
        self, searches: Sequence[Search], queries: Sequence[Elements]
    ) -> list[list[Belief]]:
        """For each board, the conjectures that vote. One wording tags for each meaning."""
        panels = [
            weigh(s, self.generator) if s.solved or not self._strict else [] for s in searches
        ]
        if self._loop.interpreter.metered:
            return [panel[:1] for panel in panels]
        split = [number for number, panel in enumerate(panels) if len(panel) > 1]
        questions = [(_texts(panels[number]), queries[number][:_SAMPLE]) for number in split]
        for number, sample in zip(split, self._loop.interpreter.each(questions), strict=True):
            searches[number].charge({"interpreter": np.size(sample)})
            panels[number] = merge_alike(panels[number], np.asarray(sample))
        return panels


def _texts(beliefs: Sequence[Belief]) -> list[str]:
    return [belief.conjecture.explanation for belief in beliefs]
