"""Where networks run, and their random numbers there."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager

import torch
from torch.random import fork_rng

from elframe import ElframeError


def choose_device(name: str) -> torch.device:
    """The device of this name, once it has run a kernel. `auto` falls back to the CPU."""
    if name != "auto":
        return _probe(name)
    if torch.cuda.is_available():
        try:
            return _probe("cuda")
        except ElframeError as error:
            warnings.warn(f"Running on the CPU instead of the GPU. {error}", stacklevel=1)
    return torch.device("cpu")


def _probe(name: str) -> torch.device:
    # A card that this build of PyTorch has dropped is "available" too, and even gives memory.
    try:
        probe = torch.ones(2, 2, device=name)
        (probe @ probe).sigmoid().tolist()
    except Exception as error:  # Each backend has its own kind.
        reason = str(error).strip().partition("\n")[0]
        raise ElframeError(
            f"PyTorch cannot use the device {name!r} here ({reason}). "
            "Try auto, cpu, or cuda with a GPU."
        ) from None
    return probe.device


def reseed(seed: int, device: torch.device) -> None:
    """Seeds the CPU and this one device, where `torch.manual_seed` would seed every GPU."""
    torch.default_generator.manual_seed(seed)
    if device.type != "cpu":
        state = torch.Generator(device).manual_seed(seed).get_state()
        getattr(torch, device.type).set_rng_state(state, device)


@contextmanager
def seeded(seed: int, device: torch.device) -> Iterator[None]:
    """Random numbers of its own for the block, which leaves the caller's as they were."""
    on_cpu = device.type == "cpu"
    with fork_rng([]) if on_cpu else fork_rng([device], device_type=device.type):
        reseed(seed, device)
        yield
