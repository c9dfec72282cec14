"""The solvers that tag by an explanation which has survived criticism."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from elframe import (
    Answer,
    Conjecture,
    ConjectureGenerator,
    Elements,
    ElframeError,
    Game,
    Interpreter,
    Observations,
    Setup,
    Solver,
    TrainingSet,
)
from elframe.interfaces import Learner
from elframe.search.loop import Search, SearchLoop
from elframe.search.questions import choose_question

_BATCH = 32
_RIVALS = 5


class Rationalist(Solver):
    """Answers with the best conjecture. Subclasses say where conjectures come from."""

    def __init__(self, setup: Setup) -> None:
        self.setup, self._parts = setup, dict[str, Learner]()
        if (critic := setup.interpreter) is None:
            from .interpreter.learned import LearnedInterpreter  # Only this one needs torch.

            critic = self._parts["interpreter"] = LearnedInterpreter(setup)
        self.interpreter = self._critic = critic

    def fit(self, training: TrainingSet) -> None:
        for part in self._parts.values():
            part.fit(training)
        self._equip()

    def save(self, folder: Path) -> None:
        if not self._parts:
            raise ElframeError("With a ready-made interpreter, this solver learns nothing to save.")
        for name, part in self._parts.items():
            (folder / name).mkdir()
            part.save(folder / name)

    def load(self, folder: Path) -> None:
        shared = any(path.is_file() for path in folder.iterdir())  # As in format 1.
        for name, part in self._parts.items():
            if not shared and not (folder / name).is_dir():
                raise ElframeError(f"This model was saved from a run that learned no {name}.")
            part.load(folder if shared else folder / name)
        self._equip()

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
        if not inquiry.solved or len(board) < self._investigator.generator.convincing_board:
            # The near misses stand in for rivals that were never thought of.
            yield inquiry.ranking[: len(inquiry.survivors) + 2 * _RIVALS]

    @abstractmethod
    def _generator(self, interpreter: Interpreter) -> tuple[ConjectureGenerator, int]:
        """Where conjectures come from, and how many of them may meet a board."""

    def _equip(self) -> None:
        generator, budget = self._generator(self._critic)
        self._investigator = SearchLoop(generator, self._critic, generator.stages(budget), budget)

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
