"""The generator's network."""

from collections.abc import Iterable, Sequence

from torch import nn

from ..data.tokenizer import Tokenizer
from ..networks.decoder import SumDecoder
from ..networks.encoder import BoardEncoder
from ..networks.spec import ModelSpec


class GeneratorNetwork(nn.Module):
    """From a board to words, and to `abbreviations`, which are clauses that it says at once."""

    def __init__(self, spec: ModelSpec, abbreviations: Iterable[Sequence[int]]) -> None:
        super().__init__()
        self.encoder, self.tokenizer = BoardEncoder(spec), Tokenizer(spec.syntax, abbreviations)
        self.decoder = SumDecoder(len(self.tokenizer), spec.syntax.longest, spec.sizes)
