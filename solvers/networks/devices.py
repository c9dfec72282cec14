"""Where networks run."""

import torch

from elframe import ElframeError


def choose_device(name: str) -> torch.device:
    if name == "auto":
        return torch.device("cuda" if torch.cuda.is_available() else "cpu")
    try:
        probe = torch.zeros(1, device=name)
        probe.tolist()
    except (RuntimeError, AssertionError, ImportError):
        raise ElframeError(
            f"PyTorch cannot use the device {name!r} here. Try auto, cpu, or cuda with a GPU."
        ) from None
    return probe.device
