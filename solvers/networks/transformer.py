"""The transformers of the paper's appendix B, as the authors' program builds them."""

from collections.abc import Callable
from functools import partial

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from ..data.boards import Boards
from ..data.elements import EncodedElements
from ..sizes import Sizes
from .decoder import Decoder
from .places import at_places
from .spec import ModelSpec


class Stack(nn.Module):
    """Layers in a row. PyTorch's own stacks copy one layer, so that all of them start alike."""

    def __init__(self, layer: Callable[..., nn.Module], width: int, sizes: Sizes) -> None:
        super().__init__()
        build = partial(layer, width, sizes.heads, width, sizes.dropout, batch_first=True)
        self.layers = nn.ModuleList(build() for _ in range(sizes.layers))
        self.norm = nn.LayerNorm(width) if sizes.final_norm else nn.Identity()

    def forward(self, sequence: Tensor, *memory: Tensor, **masks: Tensor) -> Tensor:
        for layer in self.layers:
            sequence = layer(sequence, *memory, **masks)
        return self.norm.forward(sequence)


class Positions(nn.Module):
    """Scales embeddings by √width if they are `scaled`, adds sinusoids, and then drops out."""

    def __init__(self, sizes: Sizes, scaled: bool) -> None:
        super().__init__()
        self._scaled, self.dropout = scaled and sizes.scaled_inputs, nn.Dropout(sizes.dropout)

    def forward(self, sequence: Tensor) -> Tensor:
        length, width = sequence.shape[-2:]
        rates = 10_000 ** (-torch.arange(0, width, 2, device=sequence.device) / width)
        angles = torch.arange(length, device=sequence.device)[:, None] * rates
        sinusoids = torch.stack([angles.sin(), angles.cos()], dim=2).flatten(1)
        return self.dropout.forward(sequence * (width**0.5 if self._scaled else 1) + sinusoids)


def encode_memory(encoder: nn.Module, sequence: Tensor, absent: Tensor) -> Tensor:
    """A memory: the encoded sequence, with one more channel that marks its padding."""
    absent = absent & ~absent.all(dim=1, keepdim=True)  # Attention needs something to attend to.
    return torch.cat([encoder(sequence, src_key_padding_mask=absent), absent[..., None]], dim=2)


def _attend(decoder: nn.Module, sequence: Tensor, memory: Tensor, **masks: Tensor) -> Tensor:
    absent = memory[..., -1] > 0
    decoded: Tensor = decoder(sequence, memory[..., :-1], memory_key_padding_mask=absent, **masks)
    return decoded


class LabelDecoder(nn.Module):
    """Reads an element behind a classification token, attending to a rule or to a board."""

    def __init__(self, spec: ModelSpec, width: int, scaled: bool) -> None:
        super().__init__()
        self.symbols = nn.Parameter(torch.randn(len(spec.alphabet), width) / 2)
        self.first = nn.Parameter(torch.randn(width))
        self.positions = Positions(spec.sizes, scaled)
        self.layers = Stack(nn.TransformerDecoderLayer, width, spec.sizes)
        self.label = nn.Linear(width, 1)

    def forward(self, memory: Tensor, encoded: EncodedElements) -> Tensor:
        count, elements = len(memory), encoded.codes.shape[1]
        codes = encoded.codes.long().expand(count, -1, -1).flatten(0, 1)
        places = F.embedding(codes, encoded.symbols @ self.symbols)
        sequence = self.positions(torch.cat([self.first.expand(len(codes), 1, -1), places], dim=1))
        memory, absent = memory.repeat_interleave(elements, dim=0), F.pad(codes == 0, (1, 0))
        decoded = _attend(self.layers, sequence, memory, tgt_key_padding_mask=absent)
        return torch.reshape(self.label(decoded[:, 0]), (count, elements))


class TransformerBoardEncoder(nn.Module):
    """One embedding for each observation, and no positions, since a board has no order."""

    def __init__(self, spec: ModelSpec) -> None:
        super().__init__()
        alphabet, width = spec.alphabet, spec.sizes.transformer
        self.places = nn.Parameter(torch.randn(alphabet.places, len(alphabet), width) / 4)
        self.tags = nn.Embedding(2, width)
        self.layers = Stack(nn.TransformerEncoderLayer, width, spec.sizes)

    def forward(self, boards: Boards) -> Tensor:
        (codes, symbols), tags = boards
        places = codes.shape[2]
        table = at_places(self.places, 0, places, ordered=True).transpose(0, 1)
        vectors = (symbols @ table.flatten(1)).view(len(symbols) * places, -1)
        rows = codes.long() * places + torch.arange(places, device=codes.device)
        elements = F.embedding(rows, vectors).sum(dim=2)
        return encode_memory(self.layers, elements + self.tags((tags > 0).long()), tags == 0)


class RuleDecoder(Decoder):
    def __init__(self, spec: ModelSpec) -> None:
        super().__init__(spec.syntax.longest)
        words, width = len(spec.syntax.vocabulary), spec.sizes.transformer
        self.words, self.positions = nn.Embedding(words, width), Positions(spec.sizes, scaled=True)
        self.layers = Stack(nn.TransformerDecoderLayer, width, spec.sizes)
        self.choice = nn.Linear(width, words)

    def forward(self, memory: Tensor, owners: Tensor, words: Tensor, wanted: Tensor) -> Tensor:
        later = wanted.new_ones(words.shape[1], words.shape[1]).triu(1)
        sequence = self.positions(self.words(words))
        return self.choice.forward(
            _attend(self.layers, sequence, memory[owners], tgt_mask=later)[wanted]
        )
