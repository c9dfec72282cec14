"""The one training loop. It keeps what it trains, and resumes what was interrupted."""

import io
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from time import monotonic
from typing import Any, TypeVar

import safetensors.torch
import torch
from attrs import frozen
from torch import Tensor, nn

from elframe import ElframeError
from elframe.files import atomic_write
from elframe.hashing import derive_seed

from .optimisers import Muon
from .study import Study

Network = TypeVar("Network", bound=nn.Module)

CHECKPOINT_SECONDS = 10
_STRIDE = 10  # Steps between reseedings, which are the points where training can resume.
_WARM_UP = 100
_LONG_SECONDS = 600


@frozen
class Schedule:
    steps: int
    rate: float
    decay: float = 0.0
    plain: bool = False
    """Adam at a constant rate, as in the paper, and not Muon with warm-up and cool-down."""

    def rate_at(self, step: int, steps: int) -> float:
        if self.plain:
            return self.rate
        return self.rate * min((step + 1) / min(_WARM_UP, steps / 4), 1, 2 * (1 - step / steps))


class Lesson(nn.Module, ABC):
    """What a network learns from. Its parameters and buffers are all that a checkpoint keeps."""

    schedule: Schedule

    @abstractmethod
    def loss(self, progress: float) -> Tensor:
        """The loss on a fresh batch, when this share of the steps has passed."""


def train(
    study: Study, name: str, build: Callable[[], Network], teach: Callable[[Network], Lesson]
) -> Network:
    """The part called `name`, from the cache if it is there. The name must tell parts apart."""
    with bench(study, name) as folder, _own_randomness(study.device):
        torch.manual_seed(derive_seed(study.setup.seed, name))
        network = build().to(study.device)
        weights, checkpoint = folder / "weights.safetensors", folder / "checkpoint.pt"
        if weights.exists():
            network.load_state_dict(safetensors.torch.load_file(weights))
        else:
            _Course(study, name, teach(network).to(study.device), checkpoint).complete()
            with atomic_write(weights) as file:
                file.write(safetensors.torch.save(network.state_dict()))
        checkpoint.unlink(missing_ok=True)
    return network.eval().requires_grad_(False)


@contextmanager
def bench(study: Study, name: str) -> Iterator[Path]:
    """The cache folder of something that is learned from this study."""
    setup = study.setup
    key = study.training.fingerprint, setup.seed, setup.preset, setup.options.effort
    with setup.workshop.bench(name, *key, study.device.type, torch.__version__) as folder:
        yield folder


@contextmanager
def _own_randomness(device: torch.device) -> Iterator[None]:
    """Leaves the caller's random numbers alone, and spares the processor subnormal floats."""
    with torch.random.fork_rng([device] if device.type == "cuda" else []), torch.enable_grad():
        torch.set_flush_denormal(True)
        try:
            yield
        finally:
            torch.set_flush_denormal(False)


class _Course:
    """A lesson in progress."""

    def __init__(self, study: Study, name: str, lesson: Lesson, checkpoint: Path) -> None:
        self._setup, self._name, self._checkpoint = study.setup, name, checkpoint
        self._lesson, self._optimisers = lesson, _optimisers(lesson)
        self._parts: list[Any] = [lesson, *self._optimisers]
        self._steps = max(1, round(lesson.schedule.steps * study.setup.options.effort))

    def complete(self) -> None:
        first, saved = self._resume(), monotonic()
        with self._setup.progress.task(f"Training the {self._name}", self._steps, first) as advance:
            for step in range(first, self._steps):
                if step % _STRIDE == 0:
                    if monotonic() - saved > CHECKPOINT_SECONDS:
                        self._save(step)
                        saved = monotonic()
                    torch.manual_seed(derive_seed(self._setup.seed, self._name, step))
                started = monotonic()
                self._step(step)
                if step == first + 1:  # The very first step also warms the libraries up.
                    self._warn((monotonic() - started) * (self._steps - step))
                advance(1)

    def _step(self, step: int) -> None:
        self._lesson.zero_grad()
        loss = self._lesson.loss(step / self._steps)
        loss.backward()  # type: ignore[no-untyped-call]
        if not nn.utils.clip_grad_norm_(self._lesson.parameters(), 1.0, foreach=True).isfinite():
            raise ElframeError(f"The {self._name} diverged in training. Try another --seed.")
        for optimiser in self._optimisers:
            for group in optimiser.param_groups:
                group["lr"] = self._lesson.schedule.rate_at(step, self._steps)
            optimiser.step()

    def _warn(self, seconds: float) -> None:
        if seconds > _LONG_SECONDS:
            self._setup.progress.note(
                f"Training the {self._name} will take about {seconds / 3600:.1f} hours here. "
                "It can be interrupted and resumed."
            )

    def _save(self, step: int) -> None:
        # Through memory, so that a full disk raises a plain OSError.
        state = io.BytesIO()
        torch.save([step, *(part.state_dict() for part in self._parts)], state)
        with atomic_write(self._checkpoint) as file:
            file.write(state.getbuffer())

    def _resume(self) -> int:
        if not self._checkpoint.exists():
            return 0
        step, *states = torch.load(self._checkpoint, map_location="cpu", weights_only=True)
        for part, state in zip(self._parts, states, strict=True):
            part.load_state_dict(state)
        self._setup.progress.note(f"Resuming the {self._name} from step {step:,}.")
        return int(step)


def _optimisers(lesson: Lesson) -> list[torch.optim.Optimizer]:
    schedule = lesson.schedule
    if schedule.plain:
        return [torch.optim.Adam(lesson.parameters(), schedule.rate)]
    matrices = [p for p in lesson.parameters() if p.ndim == 2 and min(p.shape) > 1]
    others = [p for p in lesson.parameters() if p.ndim != 2 or min(p.shape) == 1]
    return [
        Muon(matrices, schedule.rate, schedule.decay),
        torch.optim.AdamW(others, schedule.rate, (0.9, 0.98), weight_decay=0, fused=True),
    ]
