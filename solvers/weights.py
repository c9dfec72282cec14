"""A network's weights as a safetensors file, which unlike a pickle can hold no code."""

from pathlib import Path

import safetensors.torch
from torch import nn

from elframe.files import atomic_write


def write_weights(network: nn.Module, path: Path) -> None:
    tensors = {name: tensor.cpu() for name, tensor in network.state_dict().items()}
    with atomic_write(path) as file:
        file.write(safetensors.torch.save(tensors))


def read_weights(network: nn.Module, path: Path) -> None:
    network.load_state_dict(safetensors.torch.load(path.read_bytes()))
