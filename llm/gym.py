"""The Gymnasium environment `elframe/Active-v0`."""

import string
from typing import Any

import gymnasium
import numpy as np

from elframe import ElframeError
from elframe.experiment.active import askable

from .exam import Exam
from .options import SolverOptions
from .reading import read_choice
from .replies import UNREADABLE

_LONGEST = 2**20
Step = tuple[str, float, bool, bool, dict[str, Any]]


class AnyText(gymnasium.spaces.Text):
    """Its samples are ASCII, but a language or a model may use any character."""

    def __init__(self, sampled_length: int) -> None:
        super().__init__(sampled_length, min_length=0, charset=string.printable)

    def contains(self, x: Any) -> bool:
        return isinstance(x, str)


class ActiveEnv(gymnasium.Env[str, str]):
    """An observation is a prompt, and an action a reply: a candidate's number, or an explanation.

    An explanation ends the episode, with a reward of 1 if it means what the secret does. Any other
    reply wastes a question.
    """

    def __init__(
        self,
        env: object = "odeen",
        questions: int = 16,
        candidates: int = SolverOptions().candidates,
        render_mode: None = None,
        **settings: Any,
    ) -> None:
        if questions < 0 or candidates < 1:
            raise ElframeError("`questions` must be at least 0, and `candidates` at least 1.")
        if settings.keys() & {"data", "board"}:
            raise ElframeError("`data` and `board` do not apply where questions make the board.")
        self._exam, self._questions, self._candidates = Exam(env, settings), questions, candidates
        self._semantics = self._exam.problem.semantics
        self.observation_space, self.action_space = AnyText(_LONGEST), AnyText(256)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[str, dict[str, Any]]:
        """`options={"game": 3}` picks a game by its position, and otherwise chance does."""
        super().reset(seed=seed)
        games, random = self._exam.games, self.np_random
        self._game = games[(options or {}).get("game", random.integers(len(games)))]
        self._secret = self._exam.truth(self._game)
        config = self._exam.problem.config
        self._pool = askable(self._semantics, config, self._secret, self._game.id)
        sides = (np.flatnonzero(self._pool.tags == tag) for tag in (True, False))
        self._rows = [int(random.choice(side)) for side in sides if len(side)]
        self._unasked = np.setdiff1d(np.arange(len(self._pool)), self._rows)
        random.shuffle(self._unasked)
        self._left = min(self._questions, len(self._unasked))
        return self._prompt(), self._info()

    def step(self, action: str) -> Step:
        choice = read_choice(action, len(self._unasked[: self._candidates])) if self._left else None
        if choice is not None:
            self._rows.append(int(self._unasked[choice]))
            self._unasked, self._left = np.delete(self._unasked, choice), self._left - 1
            return self._prompt(), 0.0, False, False, self._info()
        found = self._exam.read(action)
        fault = {} if found else {"fault": UNREADABLE}
        if not found and self._left:
            self._left -= 1
            return self._prompt(), 0.0, False, False, self._info() | fault
        reward = float(found is not None and self._semantics.equivalent(found, self._secret))
        return self._prompt(), reward, True, False, self._info() | fault | {"truth": self._secret}

    def _prompt(self) -> str:
        offered = self._pool.elements[self._unasked[: self._candidates]] if self._left else None
        return self._exam.prompt(self._pool[np.array(self._rows)], offered)

    def _info(self) -> dict[str, Any]:
        return {"game": self._game.id, "questions_left": self._left}
