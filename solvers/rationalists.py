"""The solvers that tag by an explanation which has survived criticism."""

from collections.abc import Iterator, Sequence

import numpy as np

from elframe import (
    Answer,
    Conjecture,
    Elements,
    ElframeError,
    Game,
    Interpreter,
    Observations,
    Setup,
    Solver,
)
from elframe.search.loop import Search, SearchLoop
from elframe.search.questions import choose_question

_BATCH = 32
_RIVALS = 5


class Rationalist(Solver):
    """Answers with the best conjecture. Subclasses say where conjectures come from."""

    _investigator: SearchLoop
    _convincing = 0
    """On a smaller board than this, a lone survivor may be a lucky one."""

    def __init__(self, setup: Setup) -> None:
        self.setup = setup

    def solve(self, games: Sequence[Game]) -> Iterator[Answer]:
        for start in range(0, len(games), _BATCH):
            batch = games[start : start + _BATCH]
            inquiries = self._investigator.investigate([game.board for game in batch])
            yield from self._answers(inquiries, [game.queries for game in batch], _RIVALS)

    def explain(self, board: Observations) -> Answer:
        inquiry = self._investigator.exhaust(self._investigator.survey(board))
        return next(self._answers([inquiry], [board.elements], len(inquiry.tried)))

    def ask(self, board: Observations, candidates: Elements) -> int | None:
        for panel in self._panels(board):
            explanations = [conjecture.explanation for conjecture in panel]
            question = choose_question(self._investigator.interpreter, explanations, candidates)
            if question is not None:
                return question
        return None

    def _panels(self, board: Observations) -> Iterator[Sequence[Conjecture]]:
        """Conjectures to tell apart, each group for when those before it all agree."""
        inquiry = self._investigator.survey(board)
        yield inquiry.survivors
        yield self._investigator.exhaust(inquiry).survivors
        if not inquiry.solved or len(board) < self._convincing:
            # The near misses stand in for rivals that were never thought of.
            yield inquiry.ranking[: len(inquiry.survivors) + 2 * _RIVALS]

    def _critic(self, learned: Interpreter | None) -> Interpreter:
        """The run's ready-made interpreter, or else the learned one."""
        if interpreter := self.setup.interpreter or learned:
            return interpreter
        raise ElframeError(
            "This model was saved from a run that learned no interpreter. Name one with "
            "--interpreter."
        )

    def _equip(self, investigator: SearchLoop) -> None:
        self._investigator, self.interpreter = investigator, investigator.interpreter

    def _answers(
        self, inquiries: Sequence[Search], queries: Sequence[Elements], rivals: int
    ) -> Iterator[Answer]:
        rankings = [inquiry.ranking for inquiry in inquiries]
        winners = [
            [best.explanation for best in ranking[:1] if inquiry.solved or not self.setup.strict]
            for inquiry, ranking in zip(inquiries, rankings, strict=True)
        ]
        questions = [pair for pair in zip(winners, queries, strict=True) if pair[0]]
        readings = self._investigator.interpreter.each(questions)
        for inquiry, ranking, winner in zip(inquiries, rankings, winners, strict=True):
            cost = dict(inquiry.cost)
            if winner:
                [best], [chances] = winner, next(readings)
                cost["interpreter"] += len(chances)
                if not np.isnan(chances).any():
                    rank, others = inquiry.tried.index(best) + 1, tuple(ranking[1 : rivals + 1])
                    yield Answer(chances > 0.5, best, ranking[0].hits, others, rank, cost)
                    continue
            yield Answer(rivals=tuple(ranking[:rivals]), cost=cost)
