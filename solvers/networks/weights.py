"""A network's weights as a safetensors file, which unlike a pickle can hold no code."""

from collections.abc import Mapping
from pathlib import Path

import safetensors.torch
from torch import Tensor

from elframe.files import atomic_write

WEIGHTS = "weights.safetensors"


def write_weights(weights: Mapping[str, Tensor], folder: Path) -> None:
    tensors = {name: tensor.cpu().contiguous() for name, tensor in weights.items()}
    with atomic_write(folder / WEIGHTS) as file:
        file.write(safetensors.torch.save(tensors))


def read_weights(folder: Path) -> dict[str, Tensor]:
    return safetensors.torch.load((folder / WEIGHTS).read_bytes())
