"""The one training loop. It resumes what was interrupted."""

import io
from collections.abc import Sequence
from copy import deepcopy
from math import ceil, inf
from pathlib import Path
from statistics import fmean
from time import monotonic
from typing import Any

import torch
from torch import Tensor, nn

from elframe import ElframeError, Progress
from elframe.files import atomic_write
from elframe.hashing import derive_seed

from ..networks.devices import reseed
from .objective import Objective
from .optimisers import make_optimisers

CHECKPOINT_SECONDS = 10
_STRIDE = 10  # Steps between reseedings, which are the points where training can resume.
_WARM_UP = 100
_COOL_DOWN = 0.6  # As a share of the steps before it.
_CURVE_POINTS = 50

Curve = Sequence[tuple[int, float]]


class Diverged(ElframeError):
    """A gradient was no longer finite."""


class Trainer:
    """Minimises an objective. `effort` scales its schedule's steps."""

    def __init__(
        self, name: str, objective: Objective, seed: int, effort: float, device: torch.device
    ) -> None:
        self.name, self._seed, self._device = name, seed, device
        self._objective, self._schedule = objective.to(device), objective.schedule
        self._optimisers = make_optimisers(objective)
        self._stateful: list[Any] = [objective, *self._optimisers]
        self._round = max(1, round(self._schedule.steps * effort / self._schedule.rounds))
        self._losses: list[float] = []  # Of each step.
        self._history: list[float] = []  # Of each round before the cool-down.
        self._best: dict[str, Tensor] = {}  # The state that did best in validation.

    @property
    def _done(self) -> int:
        return len(self._losses)

    @property
    def _steady(self) -> int:
        """The step at which the cool-down starts, as far as is known."""
        over = self._schedule.is_over(self._history)
        return self._round * (len(self._history) if over else self._schedule.rounds)

    @property
    def end(self) -> int:
        return self._steady if self._schedule.plain else round(self._steady * (1 + _COOL_DOWN))

    @property
    def left(self) -> int:
        return self.end - self._done

    def complete(self, checkpoint: Path, progress: Progress) -> None:
        most, saved = self.end, monotonic()
        self.resume(checkpoint)
        if self._done:
            progress.note(f"Resuming the {self.name} from step {self._done:,}.")
        with progress.task(f"Training the {self.name}", most, most - self.left) as advance:
            while (left := self.left) > 0:
                if self._done % _STRIDE == 0:
                    if monotonic() - saved > CHECKPOINT_SECONDS:
                        self._save(checkpoint)
                        saved = monotonic()
                    reseed(derive_seed(self._seed, self.name, self._done), self._device)
                self.step()
                advance(left - self.left)
        if self._best:
            self._objective.load_state_dict(self._best)

    def step(self) -> None:
        steady, rate = self._steady, self._schedule.rate
        annealing = min(1, self.left / max(1, self.end - steady))
        if not self._schedule.plain:
            rate *= min(annealing, (self._done + 1) / min(_WARM_UP, 2 * self._round))
        self._objective.zero_grad()
        loss = self._objective.loss(annealing)
        loss.backward()
        limit = torch.inf if self._schedule.plain else 1.0
        if not nn.utils.clip_grad_norm_(self._objective.parameters(), limit).isfinite():
            raise Diverged(f"The {self.name} diverged in training. Try another --seed.")
        for optimiser in self._optimisers:
            for group in optimiser.param_groups:
                group["lr"] = rate
            optimiser.step()
        self._losses.append(loss.item())
        if self._done <= steady and self._done % self._round == 0:
            self._history.append(self._review())

    def curve(self) -> Curve:
        """The mean loss in each stretch of steps, by the step that ends it."""
        width = ceil(self._done / _CURVE_POINTS)
        return [
            (min(start + width, self._done), fmean(self._losses[start : start + width]))
            for start in range(0, self._done, width)
        ]

    @torch.no_grad()
    def _review(self) -> float:
        if not self._schedule.plain:
            return fmean(self._losses[-self._round :])
        self._objective.eval()
        loss = fmean(self._objective.loss(0).item() for _ in range(self._round // 100 + 1))
        self._objective.train()
        if loss < min(self._history, default=inf):
            self._best = deepcopy(self._objective.state_dict())
        return loss

    def _save(self, checkpoint: Path) -> None:
        states = [part.state_dict() for part in self._stateful]
        # Through memory, so that a full disk raises a plain OSError.
        buffer = io.BytesIO()
        torch.save([self._losses, self._history, self._best, states], buffer)
        with atomic_write(checkpoint) as file:
            file.write(buffer.getbuffer())

    def resume(self, checkpoint: Path) -> None:
        if checkpoint.exists():
            saved = torch.load(checkpoint, map_location="cpu", weights_only=True)
            self._losses, self._history, self._best, states = saved
            for part, state in zip(self._stateful, states, strict=True):
                part.load_state_dict(state)
