"""All that it takes to build a network, which is far less than it takes to train one."""

import torch

from elframe import Elements, ElframeError

from .sizes import Sizes
from .syntax import Syntax
from .vocabulary import Alphabet, Things


class Blueprint:
    """The language's form, the elements' tokens, and the kind, sizes and device of the networks."""

    def __init__(
        self, syntax: Syntax, alphabet: Alphabet, sizes: Sizes, paper: bool, device: str
    ) -> None:
        self.syntax, self.alphabet, self.sizes, self.paper = syntax, alphabet, sizes, paper
        self.device = choose_device(device)

    def encode(self, elements: Elements) -> Things:
        return self.alphabet.encode(elements, self.device)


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
