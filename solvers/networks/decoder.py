"""From a board's summary to words: the networks that spell an explanation, and beam search."""

from abc import ABC, abstractmethod

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from ..induction.vocabulary import END, UNSEEN
from ..sizes import Sizes
from .encoder import GatedResidual

_BEAMS = 512  # Sentences in one search, over all its boards.


class Decoder(nn.Module, ABC):
    def __init__(self, longest: int) -> None:
        super().__init__()
        self.longest = longest

    @abstractmethod
    def forward(self, memory: Tensor, owners: Tensor, words: Tensor, wanted: Tensor) -> Tensor:
        """Logits of the word that follows each `wanted` one of the `[sentences, length]` words.

        Sentences start with `END`, and `owners` gives each one's row of `memory`.
        """

    def log_chances(self, memory: Tensor, owners: Tensor, sentences: Tensor) -> Tensor:
        """`[sentences]`, for sentences that are padded with at least one `END`."""
        words = F.pad(sentences[:, :-1], (1, 0), value=END)
        wanted = words != END
        wanted[:, 0] = True
        logits = self(memory, owners, words, wanted)
        losses = F.cross_entropy(logits, sentences[wanted], reduction="none")
        return -losses.new_zeros(wanted.shape).masked_scatter(wanted, losses).sum(dim=1)

    def loss(self, memory: Tensor, sentences: Tensor) -> Tensor:
        """The mean surprise at each board's own sentence."""
        owners = torch.arange(len(sentences), device=sentences.device)
        return -self.log_chances(memory, owners, sentences).mean()

    def search(self, memory: Tensor, width: int) -> list[list[list[int]]]:
        """For each board, the likeliest sentences that a beam of this width finds, best first."""
        groups = memory.split(max(1, _BEAMS // width))
        return [beam for group in groups for beam in self._search(group, width)]

    def _search(self, memory: Tensor, width: int) -> list[list[list[int]]]:
        boards = len(memory)
        words = torch.full((boards, 1, 1), END, device=memory.device)
        scores = torch.zeros(boards, 1, device=memory.device)
        going = torch.ones_like(scores, dtype=torch.bool)
        for length in range(self.longest + 1):
            owners, _ = going.nonzero(as_tuple=True)
            wanted = torch.zeros(len(owners), length + 1, dtype=torch.bool, device=memory.device)
            wanted[:, -1] = True
            following = self(memory, owners, words[going], wanted).log_softmax(dim=1)
            following[:, UNSEEN if length else END : UNSEEN + 1] = -torch.inf
            if length == self.longest:
                following[:, UNSEEN:] = -torch.inf
            # A finished sentence stays in the beam, padded at no cost.
            options = following.new_full((*going.shape, following.shape[1]), -torch.inf)
            options[..., END] = 0
            options[going] = following
            totals = (scores[..., None] + options).flatten(1)
            scores, best = totals.topk(min(width, totals.shape[1]))
            parents, word = best // options.shape[2], best % options.shape[2]
            words = torch.cat([words.take_along_dim(parents[..., None], 1), word[..., None]], 2)
            going = (word != END) & scores.isfinite()
            if not going.any():
                break
        counts = scores.isfinite().sum(dim=1).tolist()
        return [beam[:count] for beam, count in zip(words.tolist(), counts, strict=True)]


class SumDecoder(Decoder):
    """Sees the words so far as one sum of vectors, which is far cheaper than attending to them."""

    def __init__(self, words: int, longest: int, sizes: Sizes) -> None:
        super().__init__(longest)
        self.board = nn.Linear(sizes.memory, 2 * sizes.decoder)
        self.said = nn.Parameter(0.3 * torch.randn(longest + 1, words, sizes.prefix))
        self.words = nn.Parameter(0.5 * torch.randn(1, words, 2 * sizes.prefix))
        self.prefix = nn.Linear(2 * sizes.prefix, 2 * sizes.decoder, bias=False)
        self.residual = GatedResidual(sizes.decoder)
        self.choice = nn.Linear(sizes.decoder, words)

    def forward(self, memory: Tensor, owners: Tensor, words: Tensor, wanted: Tensor) -> Tensor:
        # A word counts by itself and by its position, and the latest counts once more.
        places = torch.arange(words.shape[1], device=words.device).clamp(max=self.longest)
        anywhere, latest = self.words[0].chunk(2, dim=1)
        table = (self.said + anywhere).flatten(0, 1)
        said = F.embedding(words + len(latest) * places, table).cumsum(dim=1)
        prefix = torch.cat([said[wanted], F.embedding(words[wanted], latest)], dim=1)
        rows = owners[wanted.nonzero()[:, 0]]
        gate, value = (self.board(memory).index_select(0, rows) + self.prefix(prefix)).chunk(2, 1)
        logits: Tensor = self.choice(self.residual(F.silu(gate) * value))
        return logits
