"""The transformers of the paper's appendix B."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from ..data.boards import Boards
from ..data.elements import EncodedElements
from ..sizes import Sizes
from .decoder import Decoder
from .places import at_places
from .spec import ModelSpec


def encoder_stack(width: int, sizes: Sizes) -> nn.Module:
    layer = nn.TransformerEncoderLayer(width, sizes.heads, width, sizes.dropout, batch_first=True)
    return nn.TransformerEncoder(layer, sizes.layers, enable_nested_tensor=False)


def _decoder_stack(width: int, sizes: Sizes) -> nn.Module:
    layer = nn.TransformerDecoderLayer(width, sizes.heads, width, sizes.dropout, batch_first=True)
    return nn.TransformerDecoder(layer, sizes.layers)


def with_sinusoids(sequence: Tensor) -> Tensor:
    length, width = sequence.shape[-2:]
    rates = 10_000 ** (-torch.arange(0, width, 2, device=sequence.device) / width)
    angles = torch.arange(length, device=sequence.device)[:, None] * rates
    return sequence + torch.stack([angles.sin(), angles.cos()], dim=2).flatten(1)


def encode_memory(encoder: nn.Module, sequence: Tensor, absent: Tensor) -> Tensor:
    """A memory: the encoded sequence, with one more channel that marks its padding."""
    return torch.cat([encoder(sequence, src_key_padding_mask=absent), absent[..., None]], dim=2)


def _attend(decoder: nn.Module, sequence: Tensor, memory: Tensor, **masks: Tensor) -> Tensor:
    absent = memory[..., -1] > 0
    decoded: Tensor = decoder(sequence, memory[..., :-1], memory_key_padding_mask=absent, **masks)
    return decoded


class LabelDecoder(nn.Module):
    """Reads an element behind a classification token, attending to a rule or to a board."""

    def __init__(self, spec: ModelSpec, width: int) -> None:
        super().__init__()
        self.symbols = nn.Parameter(torch.randn(len(spec.alphabet), width) / 2)
        self.first = nn.Parameter(torch.randn(width))
        self.layers, self.label = _decoder_stack(width, spec.sizes), nn.Linear(width, 1)

    def forward(self, memory: Tensor, encoded: EncodedElements) -> Tensor:
        count, elements = len(memory), encoded.codes.shape[1]
        codes = encoded.codes.long().expand(count, -1, -1).flatten(0, 1)
        places = F.embedding(codes, encoded.symbols @ self.symbols)
        sequence = with_sinusoids(torch.cat([self.first.expand(len(codes), 1, -1), places], dim=1))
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
        self.layers = encoder_stack(width, spec.sizes)

    def forward(self, boards: Boards) -> Tensor:
        (codes, symbols), tags = boards
        table = at_places(self.places, 0, codes.shape[2], ordered=True)
        elements = symbols[codes.long()].flatten(2) @ table.flatten(0, 1)
        return encode_memory(self.layers, elements + self.tags((tags > 0).long()), tags == 0)


class RuleDecoder(Decoder):
    def __init__(self, spec: ModelSpec) -> None:
        super().__init__(spec.syntax.longest)
        words, width = len(spec.syntax.vocabulary), spec.sizes.transformer
        self.words = nn.Embedding(words, width)
        self.layers, self.choice = _decoder_stack(width, spec.sizes), nn.Linear(width, words)

    def forward(self, memory: Tensor, owners: Tensor, words: Tensor, wanted: Tensor) -> Tensor:
        later = wanted.new_ones(words.shape[1], words.shape[1]).triu(1)
        sequence = with_sinusoids(self.words(words))
        return self.choice.forward(
            _attend(self.layers, sequence, memory[owners], tgt_mask=later)[wanted]
        )
