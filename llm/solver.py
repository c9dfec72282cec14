"""The solver that asks a language model for one explanation."""

from collections.abc import Iterator, Sequence

import numpy as np

from elframe import Answer, Conjecture, Elements, Game, Observations, Setup, Solver, Workload
from elframe.search.criticism import hits

from .options import SolverOptions
from .reading import read_choice
from .role import ChatRole


class ChatSolver(ChatRole, Solver):
    """The model explains, and the run's interpreter tags."""

    role = "solver"

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self._options: SolverOptions = setup.options
        self.interpreter = self._interpreter

    def solve(self, games: Sequence[Game]) -> Iterator[Answer]:
        prompts = [self._prompts.explain(game.board) for game in games]
        for game, prompt, reply in zip(games, prompts, self._client.complete(prompts), strict=True):
            said = None if reply.fault else self._reader.explanation(reply.text)
            explanation = said if said and self._is_readable(said) else None
            self._log(prompt, reply, understood=explanation is not None)
            yield self._answer(game, explanation) if explanation else Answer()

    def ask(self, board: Observations, candidates: Elements) -> int | None:
        shown = candidates[: self._options.candidates]  # They come in random order.
        reply = self._complete(prompt := self._prompts.ask(board, shown))
        text = "" if reply.fault else reply.text
        choice, said = read_choice(text, len(shown)), self._reader.explanation(text)
        is_sure = choice is None and said is not None and self._is_readable(said)
        self._log(prompt, reply, understood=is_sure or choice is not None)
        # A reply that is no answer wastes the choice, and not the question.
        return None if is_sure else choice or 0

    def _answer(self, game: Game, explanation: str) -> Answer:
        board, read = game.board, self._interpreter.probabilities
        fit = int(hits(read([explanation], board.elements), board.tags).sum())
        if fit == len(board) or not self._setup.strict:
            [chances] = read([explanation], game.queries)
            if not np.isnan(chances).any():
                return Answer(chances > 0.5, explanation, fit, rank=1, tried=[explanation])
        return Answer(rivals=(Conjecture(explanation, fit),), tried=[explanation])

    def _forecast(self, workload: Workload, board: Observations) -> tuple[int, str]:
        if not workload.questions:
            return 1, self._prompts.explain(board)
        candidates = self._observations.elements[: self._options.candidates]
        return workload.questions + 1, self._prompts.ask(board, candidates)
