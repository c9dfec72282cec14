"""The one training loop. It keeps what it trains, and resumes what was interrupted."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import fmean
from time import monotonic
from typing import Any

import torch
from torch import nn

from elframe import ElframeError
from elframe.files import atomic_write
from elframe.hashing import derive_seed

from .lessons import Lesson, Network, Part
from .optimisers import make_optimisers
from .study import Study
from .weights import read_weights, write_weights

CHECKPOINT_SECONDS = 10
_STRIDE = 10  # Steps between reseedings, which are the points where training can resume.
_WARM_UP = 100
_COOL_DOWN = 0.6  # As a share of the steps before it.
_WEIGHTS, _CHECKPOINT = "weights.safetensors", "checkpoint.pt"


class Diverged(ElframeError):
    """A gradient was no longer finite."""


def train(study: Study, part: Part[Network]) -> Network:
    """The trained part, from the cache if it is there."""
    with study.bench(part.name) as folder, seeded(study, part.name):
        network = part.build().to(study.device)
        checkpoint = folder / _CHECKPOINT
        if (folder / _WEIGHTS).exists():
            read_weights(network, folder / _WEIGHTS)
        else:
            Course(study, part.name, part.teach(network)).complete(checkpoint)
            write_weights(network, folder / _WEIGHTS)
        checkpoint.unlink(missing_ok=True)
    return network.eval().requires_grad_(False)


def forecast(study: Study, *parts: Part[Any]) -> None:
    """Says how long the parts that are not in the cache will take, from a trial step of each."""
    seconds = 0.0
    for part in parts:
        with study.bench(part.name) as folder, seeded(study, part.name):
            if not (folder / _WEIGHTS).exists():
                course = Course(study, part.name, part.teach(part.build().to(study.device)))
                course.resume(folder / _CHECKPOINT)
                left = course.left
                course.step()  # The first one also warms the libraries up.
                start = monotonic()
                course.step()
                seconds += (monotonic() - start) * left
    if seconds:
        length = f"{seconds / 3600:.1f} hours" if seconds > 3600 else f"{seconds / 60:.1f} minutes"
        study.setup.progress.note(
            f"Training will take about {length} here, unless it stops early. "
            "It can be interrupted, and resumes."
        )


@contextmanager
def seeded(study: Study, name: str) -> Iterator[None]:
    """Random numbers of its own for the block, which leaves the caller's as they were."""
    devices = range(torch.cuda.device_count() if study.device.type == "cuda" else 0)
    with torch.random.fork_rng(devices), torch.enable_grad():
        torch.manual_seed(derive_seed(study.setup.seed, name))
        yield


class Course:
    """A lesson in progress."""

    def __init__(self, study: Study, name: str, lesson: Lesson) -> None:
        self._setup, self.name = study.setup, name
        self._lesson, self._schedule = lesson.to(study.device), lesson.schedule
        self._optimisers = make_optimisers(lesson)
        self._stateful: list[Any] = [lesson, *self._optimisers]
        steps = self._schedule.steps * study.setup.options.effort
        self._round = max(1, round(steps / self._schedule.rounds))
        self._done = 0
        self._losses: list[float] = []  # Of each step in this round.
        self._history: list[float] = []  # Of each finished round.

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

    def complete(self, checkpoint: Path) -> None:
        most, saved, progress = self.end, monotonic(), self._setup.progress
        self.resume(checkpoint)
        if self._done:
            progress.note(f"Resuming the {self.name} from step {self._done:,}.")
        with progress.task(f"Training the {self.name}", most, most - self.left) as advance:
            while (left := self.left) > 0:
                if self._done % _STRIDE == 0:
                    if monotonic() - saved > CHECKPOINT_SECONDS:
                        self._save(checkpoint)
                        saved = monotonic()
                    torch.manual_seed(derive_seed(self._setup.seed, self.name, self._done))
                self.step()
                advance(left - self.left)

    def step(self) -> None:
        steady, rate = self._steady, self._schedule.rate
        heat = min(1, self.left / max(1, self.end - steady))
        if not self._schedule.plain:
            rate *= min(heat, (self._done + 1) / min(_WARM_UP, 2 * self._round))
        self._lesson.zero_grad()
        loss = self._lesson.loss(heat)
        loss.backward()
        limit = torch.inf if self._schedule.plain else 1.0
        if not nn.utils.clip_grad_norm_(self._lesson.parameters(), limit).isfinite():
            raise Diverged(f"The {self.name} diverged in training. Try another --seed.")
        for optimiser in self._optimisers:
            for group in optimiser.param_groups:
                group["lr"] = rate
            optimiser.step()
        self._done += 1
        if self._done <= steady:
            self._losses.append(loss.item())
            if len(self._losses) == self._round:
                self._history.append(self._review())
                self._losses = []

    @torch.no_grad()
    def _review(self) -> float:
        if not self._schedule.plain:
            return fmean(self._losses)
        self._lesson.eval()
        loss = fmean(self._lesson.loss(0).item() for _ in range(self._round // 100 + 1))
        self._lesson.train()
        return loss

    def _save(self, checkpoint: Path) -> None:
        states = [part.state_dict() for part in self._stateful]
        # Through memory, so that a full disk raises a plain OSError.
        buffer = io.BytesIO()
        torch.save([self._done, self._losses, self._history, states], buffer)
        with atomic_write(checkpoint) as file:
            file.write(buffer.getbuffer())

    def resume(self, checkpoint: Path) -> None:
        if checkpoint.exists():
            saved = torch.load(checkpoint, map_location="cpu", weights_only=True)
            self._done, self._losses, self._history, states = saved
            for part, state in zip(self._stateful, states, strict=True):
                part.load_state_dict(state)
