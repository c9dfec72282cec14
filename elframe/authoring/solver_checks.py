"""The checks of a solver, a generator or an interpreter, which meets what a run would show it.

Each returns what it found, or raises what the author should change.
"""

from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from elframe.errors import ElframeError, located
from elframe.experiment.active import next_question
from elframe.experiment.config import Config, Settings
from elframe.experiment.isolation.wrappers import hide_game
from elframe.experiment.model import Model
from elframe.experiment.solving import Outcome, solve_all
from elframe.hashing import digest
from elframe.interfaces import overrides
from elframe.plugins.registry import registry
from elframe.plugins.specs import ANY, GeneratorSpec, InterpreterSpec
from elframe.progress import Progress
from elframe.records import Answer, Conjecture, Game

from .sample_environment import letters

_GAMES, _COUNTS = 6, (1, 20)
_OWN_CHECKS = {
    "solver": (),
    "generator": ("proposals", "revisions"),
    "interpreter": ("chances",),
}
_PARTNERS = {"generator": {"interpreter": "exact"}, "interpreter": {"generator": "enumeration"}}
"""A part is given the other one that needs no training."""


class SolverChecks:
    """The checks of whatever `settings` give this role. Each relies on those before it."""

    def __init__(self, role: str, settings: Settings) -> None:
        usual = {"env": _home_of(role, settings[role]), "games": _GAMES, **_PARTNERS.get(role, {})}
        self._role, self._settings = role, usual | settings
        self._model = Model(Config.of(**self._settings))

    @property
    def all(self) -> dict[str, Callable[[], str]]:
        names = "fitting", *_OWN_CHECKS[self._role], "answers", "boards", "questions", "saving"
        return {name: getattr(self, name) for name in names}

    def fitting(self) -> str:
        if not self._model.fit().assembly.learners:
            return "It has no `fit`, and so gets no training data."
        return f"It learns from {len(self._model.problem.training.phenomena):,} phenomena."

    def proposals(self) -> str:
        boards = [game.board for game in self._games]
        for count in _COUNTS:
            proposals = list(self._learner.propose(boards, count))
            if len(proposals) != len(boards):
                raise ElframeError(
                    f"Make `propose` return a list for each board: {len(boards)} here, and not "
                    f"{len(proposals)}."
                )
            for proposed in proposals:
                _check_explanations("propose", proposed)
                if not len(set(proposed)) == len(proposed) <= count:
                    raise ElframeError(f"Make `propose` return at most {count}, all different.")
        stages = list(self._learner.stages(self._model.config.conjectures))
        if not stages or not all(less < more for less, more in pairwise([0, *stages])):
            raise ElframeError(f"Make `stages` return counts that rise from 1, and not {stages}.")
        return "Each board gets different explanations, and no more than were asked for."

    def revisions(self) -> str:
        if not overrides(self._learner, "revise"):
            return "It has no `revise`."
        for game in self._games:
            [proposed] = self._learner.propose([game.board], max(_COUNTS))
            # If nothing was proposed, nothing was refuted.
            for refuted in ([Conjecture(text, len(game.board) // 2) for text in proposed], []):
                _check_explanations("revise", self._learner.revise(game.board, refuted))
        return "They are explanations."

    def chances(self) -> str:
        known = self._model.problem.training.explanations[:3]
        explanations, elements = [*known, "no_such_word"], self._games[0].queries
        chances = np.asarray(self._learner.probabilities(explanations, elements))
        if chances.shape != (shape := (len(explanations), len(elements))):
            raise ElframeError(
                f"Make `probabilities` return [explanations, elements], here {shape}, and not "
                f"{chances.shape}."
            )
        if ((chances < 0) | (chances > 1)).any():
            raise ElframeError("Make `probabilities` lie from 0 to 1, or be NaN to abstain.")
        return "They lie from 0 to 1, and an unknown word raises no error."

    def answers(self) -> str:
        key = self._model.problem.test.key
        right = sum(
            answer.tags is not None and np.array_equal(answer.tags, key[game.id].tags)
            for game, answer in zip(self._games, self._answers, strict=True)
        )
        return f"Each of {len(self._games)} games gets one. All tags are right in {right}."

    def boards(self) -> str:
        board, queries = self._games[0].board, self._games[0].queries
        for name, rows in {"one observation": board[:1], "one tag": board[board.tags]}.items():
            with located(f"On a board with only {name}"):
                _solve(self._model, [Game(rows, queries)])
        self._model.solver.explain(board)
        return "One with a single observation or a single tag is answered too."

    def questions(self) -> str:
        if not overrides(self._model.assembly.member("solver").learner, "ask"):
            return "It has no `ask`, so it chooses no questions in an active game."
        for game in self._games:
            next_question(self._model.solver, game.board[:2], game.queries)
        return "It asks about one of the candidates, or stops."

    def saving(self) -> str:
        learner = self._learner
        if not (learner.needs_training and any(overrides(learner, m) for m in ("save", "load"))):
            return "It saves nothing."
        with TemporaryDirectory(prefix="elframe-") as folder:
            self._model.save(folder)
            loaded = Model(Config.of(**self._settings, load=folder)).fit()
        if _digest(_solve(loaded, self._games)) != self.fingerprint():
            raise ElframeError("Once loaded it answers otherwise. Save all that `fit` learns.")
        return "Once loaded, it gives the same answers."

    def fingerprint(self) -> str:
        """A hash of its answers."""
        return _digest(self._answers)

    @property
    def _learner(self) -> Any:
        return self._model.assembly.member(self._role).learner

    @cached_property
    def _games(self) -> list[Game]:
        problem = self._model.problem
        return [hide_game(game, problem.naming) for game in problem.test.games]

    @cached_property
    def _answers(self) -> list[Answer]:
        # From a model that no other check has used, in case it draws random numbers as it goes.
        return _solve(Model(self._model.config), self._games)


def _home_of(role: str, subject: object) -> object:
    """The one environment that a part is for, or else the sample."""
    specs = registry().specs(GeneratorSpec if role == "generator" else InterpreterSpec)
    homes = [spec.environment for spec in specs if role != "solver" and spec.name == subject]
    return homes[0] if homes and not {None, ANY} & set(homes) else letters


def _check_explanations(method: str, texts: Any) -> None:
    if isinstance(texts, str) or not isinstance(texts, Sequence):
        raise ElframeError(f"Make `{method}` give a board a list, not {type(texts).__name__}.")
    for text in texts:
        if not (isinstance(text, str) and text and text == " ".join(text.split())):
            raise ElframeError(
                f"Make `{method}` return strings with single spaces between words, not {text!r}."
            )


def _solve(model: Model, games: Sequence[Game]) -> list[Answer]:
    with TemporaryDirectory(prefix="elframe-") as folder:
        journal = Path(folder, "answers")
        outcomes = solve_all(
            model.solver, games, journal, Progress(), lambda game, one: Outcome(one)
        )
    for outcome in outcomes:
        if outcome.error:
            raise ElframeError(outcome.error)
    return [outcome.answer for outcome in outcomes]


def _digest(answers: Sequence[Answer]) -> str:
    tags = [None if answer.tags is None else answer.tags.tolist() for answer in answers]
    return digest(tags, [answer.explanation for answer in answers])
