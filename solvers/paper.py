"""The transformers, sizes and schedule of the paper's appendix B."""

from functools import partial

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from .blueprint import Blueprint
from .boards import Boards
from .decoder import Decoder
from .evaluator import Evaluator, Programs
from .lessons import Lesson, Part, Schedule
from .places import at_places
from .reader import Reader
from .sizes import Sizes
from .study import Study
from .tagger import Tagger
from .vocabulary import END, Things

BATCH, DROPOUT, RULE_WEIGHT = 512, 0.1, 100
# Each row of the paper's table 2 comes to this many steps: 20 epochs of 1438 × 1000 samples.
SCHEDULE = Schedule(steps=20 * 1438 * 1000 // BATCH, rate=3e-4, rounds=20, gain=0, plain=True)


def _encoder(width: int, sizes: Sizes) -> nn.Module:
    layer = nn.TransformerEncoderLayer(width, sizes.heads, width, DROPOUT, batch_first=True)
    return nn.TransformerEncoder(layer, sizes.layers, enable_nested_tensor=False)


def _decoder(width: int, sizes: Sizes) -> nn.Module:
    layer = nn.TransformerDecoderLayer(width, sizes.heads, width, DROPOUT, batch_first=True)
    return nn.TransformerDecoder(layer, sizes.layers)


def _with_sinusoids(sequence: Tensor) -> Tensor:
    length, width = sequence.shape[-2:]
    rates = 10_000 ** (-torch.arange(0, width, 2, device=sequence.device) / width)
    angles = torch.arange(length, device=sequence.device)[:, None] * rates
    return sequence + torch.stack([angles.sin(), angles.cos()], dim=2).flatten(1)


def _remember(encoder: nn.Module, sequence: Tensor, absent: Tensor) -> Tensor:
    """A memory: the encoded sequence, with one more channel that marks its padding."""
    return torch.cat([encoder(sequence, src_key_padding_mask=absent), absent[..., None]], dim=2)


def _recall(decoder: nn.Module, sequence: Tensor, memory: Tensor, **masks: Tensor) -> Tensor:
    absent = memory[..., -1] > 0
    decoded: Tensor = decoder(sequence, memory[..., :-1], memory_key_padding_mask=absent, **masks)
    return decoded


class LabelDecoder(nn.Module):
    """Reads an element behind a classification token, attending to a rule or to a board."""

    def __init__(self, blueprint: Blueprint, width: int) -> None:
        super().__init__()
        self.symbols = nn.Parameter(torch.randn(len(blueprint.alphabet), width) / 2)
        self.first = nn.Parameter(torch.randn(width))
        self.layers, self.label = _decoder(width, blueprint.sizes), nn.Linear(width, 1)

    def forward(self, memory: Tensor, things: Things) -> Tensor:
        count, elements = len(memory), things.codes.shape[1]
        codes = things.codes.long().expand(count, -1, -1).flatten(0, 1)
        places = F.embedding(codes, things.symbols @ self.symbols)
        sequence = _with_sinusoids(torch.cat([self.first.expand(len(codes), 1, -1), places], dim=1))
        memory, absent = memory.repeat_interleave(elements, dim=0), F.pad(codes == 0, (1, 0))
        decoded = _recall(self.layers, sequence, memory, tgt_key_padding_mask=absent)
        return torch.reshape(self.label(decoded[:, 0]), (count, elements))


class TransformerEvaluator(Evaluator):
    def __init__(self, blueprint: Blueprint) -> None:
        super().__init__()
        width = blueprint.sizes.interpreter
        self.words = nn.Embedding(len(blueprint.syntax.vocabulary), width)
        self.rules = _encoder(width, blueprint.sizes)
        self.labels = LabelDecoder(blueprint, width)

    def read(self, spellings: Tensor) -> Programs:
        return [_remember(self.rules, _with_sinusoids(self.words(spellings)), spellings == END)]

    def forward(self, programs: Programs, things: Things) -> Tensor:
        return self.labels.forward(programs[0], things)


class TransformerBoardEncoder(nn.Module):
    """One embedding for each observation, and no positions, since a board has no order."""

    def __init__(self, blueprint: Blueprint) -> None:
        super().__init__()
        alphabet, width = blueprint.alphabet, blueprint.sizes.transformer
        self.places = nn.Parameter(torch.randn(alphabet.places, len(alphabet), width) / 4)
        self.tags = nn.Embedding(2, width)
        self.layers = _encoder(width, blueprint.sizes)

    def forward(self, boards: Boards) -> Tensor:
        (codes, symbols), tags = boards
        table = at_places(self.places, 0, codes.shape[2], ordered=True)
        elements = symbols[codes.long()].flatten(2) @ table.flatten(0, 1)
        return _remember(self.layers, elements + self.tags((tags > 0).long()), tags == 0)


class RuleDecoder(Decoder):
    def __init__(self, blueprint: Blueprint) -> None:
        super().__init__(blueprint.syntax.longest)
        words, width = len(blueprint.syntax.vocabulary), blueprint.sizes.transformer
        self.words = nn.Embedding(words, width)
        self.layers, self.choice = _decoder(width, blueprint.sizes), nn.Linear(width, words)

    def forward(self, memory: Tensor, owners: Tensor, words: Tensor, wanted: Tensor) -> Tensor:
        later = wanted.new_ones(words.shape[1], words.shape[1]).triu(1)
        sequence = _with_sinusoids(self.words(words))
        return self.choice.forward(
            _recall(self.layers, sequence, memory[owners], tgt_mask=later)[wanted]
        )


class TransformerTagger(Tagger):
    def __init__(self, blueprint: Blueprint, conscious: bool) -> None:
        super().__init__()
        self.encoder = TransformerBoardEncoder(blueprint)
        self.labels = LabelDecoder(blueprint, blueprint.sizes.transformer)
        self.decoder = RuleDecoder(blueprint) if conscious else None

    def forward(self, boards: Boards, queries: Things) -> tuple[Tensor, Tensor]:
        memory = self.encoder(boards)
        return self.labels(memory, queries), memory


class UniformReading(Lesson):
    """Tagging one observation each of many rules."""

    def __init__(self, study: Study, reader: Reader) -> None:
        super().__init__()
        self.evaluator, self.schedule, self._study = reader.evaluator, SCHEDULE, study
        self._spellings = self.evaluator.spell(study.syntax.sentences).to(study.device)

    def loss(self, heat: float) -> Tensor:
        rules = self._study.draw_rules(BATCH, held_out=not self.training)
        rows = self._study.draw(rules, 1)
        programs = self.evaluator.read(self._spellings[rules])
        logits = self.evaluator(programs, self._study.things.at(rows))
        return F.binary_cross_entropy_with_logits(logits, self._study.tags[rows].float())


def reader_part(study: Study) -> Part[Reader]:
    def build() -> Reader:
        return Reader(study.syntax, TransformerEvaluator(study))

    return Part("interpreter", build, partial(UniformReading, study))
