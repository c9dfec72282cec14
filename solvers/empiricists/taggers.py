"""Networks that go from a board straight to tags, with no explanation in between."""

from abc import ABC, abstractmethod
from collections.abc import Callable

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from ..data.boards import BOARD, Boards
from ..data.elements import EncodedElements
from ..networks.decoder import Decoder, SumDecoder
from ..networks.encoder import BoardEncoder, log_odds
from ..networks.spec import ModelSpec
from ..networks.transformer import LabelDecoder, RuleDecoder, TransformerBoardEncoder


class Tagger(nn.Module, ABC):
    encoder: nn.Module
    decoder: Decoder | None
    """A conscious empiricist also says a rule, though its tags do not follow from it."""

    @abstractmethod
    def forward(self, boards: Boards, queries: EncodedElements) -> tuple[Tensor, Tensor]:
        """`[boards, queries]` logits, and the memory of the boards that the decoder reads."""


class WeighingTagger(Tagger):
    """Weighs learned features, by a learned rule that corrects the weights against the board.

    The rule is the same for every feature, so it carries over to phenomena that are new.
    """

    encoder: BoardEncoder

    def __init__(self, spec: ModelSpec, conscious: bool) -> None:
        super().__init__()
        self.encoder = BoardEncoder(spec)
        if not conscious:
            self.encoder.requires_grad_(False).features.requires_grad_(True)
        syntax, sizes = spec.syntax, spec.sizes
        words = len(syntax.vocabulary)
        self.decoder = SumDecoder(words, syntax.longest, sizes) if conscious else None
        self.hidden = nn.ModuleList([nn.Linear(6, sizes.update) for _ in range(sizes.passes)])
        self.changes = nn.Parameter(0.02 * torch.randn(sizes.passes, sizes.update, 2))

    def forward(self, boards: Boards, queries: EncodedElements) -> tuple[Tensor, Tensor]:
        features, tags = self.encoder.features(boards.elements), boards.tags
        present = tags.abs() / tags.abs().sum(dim=1, keepdim=True).clamp(min=1)
        mean = present[:, None] @ features  # [boards, 1, features]
        centred, odds = features - mean, log_odds(features, tags).unbind(dim=1)
        weights, bias = torch.zeros_like(mean[:, 0]), torch.zeros_like(tags[:, :1])
        for hidden, change in zip(self.hidden, self.changes, strict=True):
            logits = (centred @ weights[..., None])[..., 0] + bias
            errors = ((tags > 0).float() - logits.sigmoid()) * present * BOARD
            blame = (errors[:, None] @ centred)[:, 0]
            share = blame / (blame.square().mean(dim=1, keepdim=True) + 1e-3).sqrt()
            lean = errors.sum(dim=1, keepdim=True).expand_as(blame) / 4
            signs = torch.stack([*odds, blame / 2, share, weights, lean], dim=2)
            step, shift = (F.silu(hidden(signs)) @ change).unbind(dim=2)
            weights, bias = weights + step, bias + 4 * shift.mean(dim=1, keepdim=True)
        logits = ((self.encoder.features(queries) - mean) @ weights[..., None])[..., 0] + bias
        return logits, self.encoder.summarise(features, tags)


class TransformerTagger(Tagger):
    def __init__(self, spec: ModelSpec, conscious: bool) -> None:
        super().__init__()
        self.encoder = TransformerBoardEncoder(spec)
        self.labels = LabelDecoder(spec, spec.sizes.transformer, scaled=False)
        self.decoder = RuleDecoder(spec) if conscious else None

    def forward(self, boards: Boards, queries: EncodedElements) -> tuple[Tensor, Tensor]:
        memory = self.encoder(boards)
        return self.labels(memory, queries), memory


TAGGERS: dict[str, Callable[[ModelSpec, bool], Tagger]] = {
    "weighing": WeighingTagger,
    "transformer": TransformerTagger,
}


def build_tagger(spec: ModelSpec, kind: str, conscious: bool) -> Tagger:
    return TAGGERS[kind](spec, conscious)
