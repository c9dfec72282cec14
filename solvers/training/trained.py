"""A trained network, and the folder in which a saved model keeps it."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Generic, TypeVar

import attrs
import torch
from attrs import field, frozen
from torch import Tensor, nn

from elframe import ElframeError
from elframe.jsonl import Record, read_object, write_object

from ..data.elements import Alphabet
from ..induction.syntax import Syntax
from ..networks.spec import ModelSpec
from ..networks.weights import read_weights, write_weights
from ..sizes import Sizes
from .trainer import Curve

Network = TypeVar("Network", bound=nn.Module, covariant=True)
Builders = Mapping[str, Callable[..., Network]]
"""For each role, what builds its network from a model spec and the settings as keywords."""

_ARCHITECTURE, _VOCABULARIES = "architecture.json", "vocabularies.json"


@frozen(eq=False)
class Trained(Generic[Network]):
    spec: ModelSpec
    network: Network
    role: str
    """`interpreter`, `generator` or `tagger`."""
    settings: Record
    """What it takes to build the network, besides the spec."""
    losses: Mapping[str, Curve]
    choices: Mapping[str, str] = field(factory=dict)

    def save(self, folder: Path) -> None:
        architecture = {
            "sizes": attrs.asdict(self.spec.sizes),
            "networks": {self.role: self.settings},
            "losses": self.losses,
            "choices": self.choices,
        }
        vocabularies = {
            "language": self.spec.syntax.record(),
            "elements": attrs.asdict(self.spec.alphabet),
        }
        write_object(folder / _ARCHITECTURE, architecture)
        write_object(folder / _VOCABULARIES, vocabularies)
        write_weights(nn.ModuleDict({self.role: self.network}).state_dict(), folder)


def load_trained(
    folder: Path, builders: Builders[Network], device: torch.device
) -> Trained[Network]:
    """The folder's network for the first of the builders' roles that it fills."""
    architecture, weights = read_object(folder / _ARCHITECTURE), read_weights(folder)
    if "networks" not in architecture:
        architecture, weights = _from_format_1(architecture, weights)
    if not (roles := [role for role in builders if architecture["networks"].get(role)]):
        wanted = next(iter(builders))
        raise ElframeError(f"This model was saved from a run that learned no {wanted}.")
    role, vocabularies = roles[0], read_object(folder / _VOCABULARIES)
    syntax = Syntax.restore(vocabularies["language"])
    alphabet, sizes = Alphabet(**vocabularies["elements"]), Sizes(**architecture["sizes"])
    spec, settings = ModelSpec(syntax, alphabet, sizes, device), architecture["networks"][role]
    # A new network draws its first weights, which must not use up the caller's random numbers.
    with torch.random.fork_rng([]):
        network = builders[role](spec, **settings)
    own = {name: tensor for name, tensor in weights.items() if name.startswith(f"{role}.")}
    nn.ModuleDict({role: network}).load_state_dict(own)
    network.to(device).eval().requires_grad_(False)
    return Trained(spec, network, role, settings, architecture["losses"], architecture["choices"])


def _from_format_1(old: Record, weights: dict[str, Tensor]) -> tuple[Record, dict[str, Tensor]]:
    """Format 1 has all of a solver's networks in one folder, other names, and no loss curves.

    Its transformers neither scale their inputs nor end in a norm.
    """
    kind = "transformer" if old["paper"] else "weighing"
    networks = {
        "interpreter": old["reader"],
        "generator": old["speaker"],
        "tagger": old["tagger"] and old["tagger"] | {"kind": kind},
    }
    renames = {"reader.": "interpreter.", "speaker.": "generator.", ".reflection.": ".residual."}
    for before, after in renames.items():
        weights = {name.replace(before, after): tensor for name, tensor in weights.items()}
    sizes, choices = (
        old["sizes"] | {"final_norm": False, "scaled_inputs": False},
        old["reader"] or {},
    )
    return {"sizes": sizes, "networks": networks, "losses": {}, "choices": choices}, weights
