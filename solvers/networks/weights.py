"""A network's weights as a safetensors file, which unlike a pickle can hold no code."""

from pathlib import Path

import safetensors.torch
from torch import Tensor, nn

from elframe.files import atomic_write

WEIGHTS = "weights.safetensors"


def write_weights(network: nn.Module, folder: Path) -> None:
    tensors = {name: tensor.cpu() for name, tensor in network.state_dict().items()}
    with atomic_write(folder / WEIGHTS) as file:
        file.write(safetensors.torch.save(tensors))


def read_weights(folder: Path) -> dict[str, Tensor]:
    return safetensors.torch.load((folder / WEIGHTS).read_bytes())
