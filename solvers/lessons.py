"""What a network learns from, and for how long."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from math import inf
from typing import Generic, TypeVar

from attrs import frozen
from torch import Tensor, nn

Network = TypeVar("Network", bound=nn.Module)


@frozen
class Schedule:
    """Training goes on in rounds while the loss improves, and then cools down."""

    steps: int
    """The most steps before the cool-down."""
    rate: float
    decay: float = 0.0
    rounds: int = 12
    gain: float = -inf
    """The share by which the loss must fall within the last three rounds for training to go on."""
    enough: float = 0.0
    """A loss below which the lesson is learned."""
    plain: bool = False
    """The paper's way: Adam at a constant rate, watching the loss on rules that are held out."""

    def is_over(self, losses: Sequence[float]) -> bool:
        """Whether to cool down, after rounds with these losses."""
        if len(losses) >= self.rounds:
            return True
        if len(losses) <= 3:
            return False
        return losses[-1] < self.enough or min(losses[-3:]) > (1 - self.gain) * min(losses[:-3])


class Lesson(nn.Module, ABC):
    """Its parameters and buffers are all that a checkpoint keeps."""

    schedule: Schedule

    @abstractmethod
    def loss(self, heat: float) -> Tensor:
        """The loss on a fresh batch. `heat` is 1 until the cool-down takes it to 0."""


@frozen
class Part(Generic[Network]):
    """A network that is trained once, and reused by every solver that names it."""

    name: str
    build: Callable[[], Network]
    teach: Callable[[Network], Lesson]
