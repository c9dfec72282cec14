"""An evaluator for clauses that spell out a pattern, to be matched from left to right."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from ...data.elements import EncodedElements
from ...induction.vocabulary import END
from ...networks.spec import ModelSpec
from .base import Evaluator, Programs


class MatchingEvaluator(Evaluator):
    """A clause becomes a soft automaton whose states are its own words.

    The network learns which symbols each word accepts, and which word may follow which.
    """

    def __init__(self, spec: ModelSpec) -> None:
        super().__init__()
        words, sizes = len(spec.syntax.vocabulary), spec.sizes
        pair, self._reach = sizes.pair, sizes.reach
        self.words = nn.Embedding(words, sizes.word)
        self.forwards = nn.LSTM(sizes.word, sizes.context, batch_first=True)
        self.backwards = nn.LSTM(sizes.word, sizes.context, batch_first=True)
        self.ends = nn.Linear(2 * sizes.context, 2 * pair)
        self.distances = nn.Parameter(0.3 * torch.randn(2 * sizes.reach + 1, pair))
        self.between = nn.Parameter(0.1 * torch.randn(words, pair))
        self.follows = nn.Sequential(
            nn.GELU(), nn.Linear(pair, pair), nn.GELU(), nn.Linear(pair, 1)
        )
        self.accepts = nn.Parameter(torch.zeros(words, len(spec.alphabet)))
        self.calibration = nn.Parameter(torch.ones(2))

    def encode(self, word_ids: Tensor) -> Programs:
        states = F.pad(word_ids, (1, 1), value=END)  # [C, S], with a first and a last state
        index = torch.arange(states.shape[1], device=states.device)
        last = (states != END).sum(dim=1, keepdim=True) + 1
        mirror = (last - index) % len(index)
        before = self.forwards(self.words(states))[0]
        after = self.backwards(self.words(states.gather(1, mirror)))[0]
        after = after.take_along_dim(mirror[..., None], dim=1)

        sources, targets = self.ends(torch.cat([before, after], dim=2)).chunk(2, dim=2)
        passed = F.embedding(states, self.between).cumsum(dim=1)
        gaps = (index[:, None] - index).clamp(-self._reach, self._reach)
        distances = F.embedding(gaps + self._reach, self.distances)
        pairs = (targets + passed)[:, :, None] + (sources - passed)[:, None] + distances
        moves = (3 * self.follows(pairs)[..., 0]).sigmoid()  # [C, to, from]
        finish = moves.take_along_dim(last[..., None], dim=1)
        return moves * (states != END)[..., None], 5 * F.embedding(states, self.accepts), finish

    def forward(self, programs: Programs, encoded: EncodedElements) -> Tensor:
        moves, accepts, finish = programs
        count, states, _ = moves.shape
        table = encoded.scores(accepts).sigmoid()
        active = moves.new_zeros(count, states, encoded.codes.shape[1])
        active[:, 0] = 1
        for codes in encoded.codes.long()[:, None].unbind(dim=3):
            accepted = table.gather(2, codes.expand(count, states, -1))
            active = torch.where(codes > 0, (moves @ active * accepted).tanh(), active)
        slope, offset = self.calibration.unbind()
        return ((finish @ active)[:, 0] + 1e-30).log() * slope + 3 * offset
