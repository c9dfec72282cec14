"""What a solver has learned, and the files in which a saved model keeps it."""

from pathlib import Path

import attrs
import torch
from attrs import frozen
from torch import nn

from elframe.jsonl import read_object, write_object

from .blueprint import Blueprint
from .interpreter import LearnedInterpreter
from .paper import TransformerEvaluator, TransformerTagger
from .reader import Reader
from .reading import EVALUATORS
from .shorthand import Shorthand
from .sizes import Sizes
from .speaking import Speaker
from .syntax import Syntax
from .tagger import Tagger, WeighingTagger
from .vocabulary import Alphabet
from .weights import read_weights, write_weights

_ARCHITECTURE, _VOCABULARIES = "architecture.json", "vocabularies.json"
_WEIGHTS = "weights.safetensors"
_EVALUATORS = EVALUATORS | {"transformer": TransformerEvaluator}
_KINDS = {evaluator: kind for kind, evaluator in _EVALUATORS.items()}


@frozen(eq=False)
class Learned:
    """The trained networks, of which each solver has one or two."""

    blueprint: Blueprint
    reader: Reader | None = None
    speaker: Speaker | None = None
    tagger: Tagger | None = None

    @property
    def interpreter(self) -> LearnedInterpreter | None:
        return LearnedInterpreter(self.blueprint, self.reader) if self.reader else None

    def save(self, folder: Path) -> None:
        blueprint, reader, speaker, tagger = self.blueprint, self.reader, self.speaker, self.tagger
        architecture = {
            "paper": blueprint.paper,
            "sizes": attrs.asdict(blueprint.sizes),
            "reader": reader and {"evaluator": _KINDS[type(reader.evaluator)]},
            "speaker": speaker and {"abbreviations": speaker.shorthand.abbreviations},
            "tagger": tagger and {"conscious": tagger.decoder is not None},
        }
        vocabularies = {
            "language": blueprint.syntax.record(),
            "elements": attrs.asdict(blueprint.alphabet),
        }
        write_object(folder / _ARCHITECTURE, architecture)
        write_object(folder / _VOCABULARIES, vocabularies)
        write_weights(self._networks(), folder / _WEIGHTS)

    @classmethod
    def load(cls, folder: Path, device: str) -> "Learned":
        architecture = read_object(folder / _ARCHITECTURE)
        vocabularies = read_object(folder / _VOCABULARIES)
        syntax = Syntax.restore(vocabularies["language"])
        alphabet, sizes = Alphabet(**vocabularies["elements"]), Sizes(**architecture["sizes"])
        blueprint = Blueprint(syntax, alphabet, sizes, architecture["paper"], device)
        reader, speaker, tagger = (architecture[name] for name in ("reader", "speaker", "tagger"))
        # New networks draw their first weights, which must not use up the caller's random numbers.
        with torch.random.fork_rng([]):
            learned = cls(
                blueprint,
                reader and Reader(syntax, _EVALUATORS[reader["evaluator"]](blueprint)),
                speaker and Speaker(blueprint, Shorthand(syntax, speaker["abbreviations"])),
                tagger and new_tagger(blueprint, tagger["conscious"]),
            )
        networks = learned._networks()
        read_weights(networks, folder / _WEIGHTS)
        networks.to(blueprint.device).eval().requires_grad_(False)
        return learned

    def _networks(self) -> nn.Module:
        networks = {"reader": self.reader, "speaker": self.speaker, "tagger": self.tagger}
        return nn.ModuleDict({name: network for name, network in networks.items() if network})


def new_tagger(blueprint: Blueprint, conscious: bool) -> Tagger:
    return (TransformerTagger if blueprint.paper else WeighingTagger)(blueprint, conscious)
