"""What a network learns from."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Generic, TypeVar

from attrs import frozen
from torch import Tensor, nn

from ..recipes import Schedule

Network = TypeVar("Network", bound=nn.Module)


class Objective(nn.Module, ABC):
    """Its parameters and buffers are all that a checkpoint keeps."""

    schedule: Schedule

    @abstractmethod
    def loss(self, annealing: float) -> Tensor:
        """The loss on a fresh batch. `annealing` is 1 until the cool-down takes it to 0."""


@frozen
class Job(Generic[Network]):
    """A network that is trained once, and reused by every solver that names it."""

    name: str
    build: Callable[[], Network]
    objective: Callable[[Network], Objective]
