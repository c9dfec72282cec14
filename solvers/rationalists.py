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

from .inquiry import Inquiry, Investigator
from .questions import choose_question

_BATCH = 32
_RIVALS = 5


class Rationalist(Solver):
    """Answers with the best conjecture. Subclasses say where conjectures come from."""

    _investigator: Investigator
    _convincing = 0
    """On a smaller board than this, a lone survivor may be a lucky one."""

    def __init__(self, setup: Setup) -> None:
        self.setup = setup

    def solve(self, games: Sequence[Game]) -> Iterator[Answer]:
        for start in range(0, len(games), _BATCH):
            batch = games[start : start + _BATCH]
            inquiries = self._investigator.investigate([game.board for game in batch])
            for game, inquiry in zip(batch, inquiries, strict=True):
                yield self._answer(inquiry, game.queries, _RIVALS)

    def explain(self, board: Observations) -> Answer:
        inquiry = self._investigator.exhaust(self._investigator.survey(board))
        return self._answer(inquiry, board.elements, len(inquiry.tried))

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

    def _equip(self, investigator: Investigator) -> None:
        self._investigator, self.interpreter = investigator, investigator.interpreter

    def _answer(self, inquiry: Inquiry, queries: Elements, rivals: int) -> Answer:
        ranking, cost = inquiry.ranking, dict(inquiry.cost)
        if ranking and (inquiry.solved or not self.setup.strict):
            best = ranking[0].explanation
            [chances] = self._investigator.interpreter.probabilities([best], queries)
            cost["interpreter"] += len(queries)
            if not np.isnan(chances).any():
                rank, others = inquiry.tried.index(best) + 1, tuple(ranking[1 : rivals + 1])
                return Answer(chances > 0.5, best, ranking[0].hits, others, rank, cost)
        return Answer(rivals=tuple(ranking[:rivals]), cost=cost)
