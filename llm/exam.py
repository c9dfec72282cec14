"""A benchmark as text, for tools that bring their own model."""

from collections.abc import Mapping
from typing import Any

import attrs

from elframe import Config, Elements, ElframeError, Game, Observations, Problem
from elframe.errors import suggest
from elframe.experiment.config import read_name
from elframe.experiment.isolation.wrappers import hide_training
from elframe.hashing import derive_seed
from elframe.plugins.options import build_options

from .options import PromptOptions
from .prompts import Prompts
from .reading import Reader

_PROBLEM = (
    *("data", "rules", "observations", "games", "board", "noise"),
    *("seed", "benchmark_seed", "split", "scramble", "allow_seen"),
)


class Exam:
    """The prompts and the reading of `--solver llm`, and the verdicts of `--interpreter exact`.

    `settings` are fields of `Config` that make a problem, and those of `PromptOptions`.
    """

    def __init__(self, env: object, settings: Mapping[str, Any]) -> None:
        ours = attrs.fields_dict(PromptOptions).keys()
        for name in settings.keys() - ours - set(_PROBLEM):
            raise ElframeError(f"There is no setting {name!r}. {suggest(name, [*ours, *_PROBLEM])}")
        theirs = {name: value for name, value in settings.items() if name not in ours}
        self.problem = problem = Problem(Config.of(**read_name(env, "env"), **theirs))
        chosen = {name: (name, settings[name]) for name in ours if settings.get(name) is not None}
        training = hide_training(problem.benchmark.training, problem.naming)
        seed = derive_seed(problem.config.seed, "solver")  # As in a run, for the same examples.
        self._prompts = Prompts(training, build_options(PromptOptions, chosen), seed)
        self._reader = Reader(training.words)
        self.games = problem.benchmark.games

    def prompt(self, board: Observations, candidates: Elements | None = None) -> str:
        """With candidates, it offers a question about one of them."""
        hide = self.problem.naming.hide_elements
        board = Observations(hide(board.elements), board.tags)
        if candidates is None:
            return self._prompts.explain(board)
        return self._prompts.ask(board, hide(candidates))

    def read(self, reply: str) -> str | None:
        """The reply's explanation in the problem's own words, if it is well formed."""
        if (said := self._reader.explanation(reply)) is None:
            return None
        explanation = self.problem.naming.reveal(said)
        return None if self.problem.semantics.meaning(explanation) is None else explanation

    def truth(self, game: Game) -> str:
        solution = self.problem.test.key.get(game.id)
        if solution is None or solution.explanation is None:
            raise ElframeError(f"The key has no explanation for the game {game.id}.")
        return solution.explanation
