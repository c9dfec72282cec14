"""The prior over explanations: a small language model of the training ones."""

from collections.abc import Sequence

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from ..data.dataset import Dataset
from ..data.tokenizer import pad
from ..induction.clauses import Sentence
from ..induction.vocabulary import END, UNSEEN
from ..networks.spec import ModelSpec
from ..recipes import Schedule
from ..training.objective import Objective

_RARE = 0.0075  # A word this much less likely than a typical one is taken to be ill formed.
_SUSPECT = 5.0
_LOGITS, _SCORED = 2**22, 2**25  # Logits at a time, in sampling and in scoring.


class LanguageModel(nn.Module):
    """An LSTM, which learns brackets and word order with no grammar at hand."""

    def __init__(self, spec: ModelSpec) -> None:
        super().__init__()
        words, sizes = len(spec.syntax.vocabulary), spec.sizes
        # Some games need a longer rule than any in training.
        self.longest = spec.syntax.longest * 4 // 3
        self.words = nn.Parameter(torch.randn(1, words, sizes.word))
        self.lstm = nn.LSTM(sizes.word, sizes.prior, batch_first=True)
        self.choice = nn.Linear(sizes.prior, words)

    def surprises(self, ids: Tensor) -> Tensor:
        """`[sentences, words]` in nats, for sentences that are padded with at least one `END`."""
        before = F.pad(ids[:, :-1], (1, 0), value=END)
        states = self.lstm(F.embedding(before, self.words[0]))[0]
        logits = self.choice(F.dropout(states, 0.1, self.training))
        counted = (before != END).index_fill(1, before.new_zeros(1), True)
        return F.cross_entropy(logits.mT, ids, reduction="none") * counted

    def log_prior(self, sentences: Sequence[Sentence]) -> Tensor:
        """A very surprising word counts extra, as it is more often an error than a rare choice."""
        ids = pad(sentences, spare=1).to(self.words.device)
        size = max(1, _SCORED // (ids.shape[1] * self.choice.out_features))
        surprises = torch.cat([self.surprises(some) for some in ids.split(size)])
        return -(surprises + (surprises - _SUSPECT).relu()).sum(dim=1)

    def sample(self, draws: int) -> dict[Sentence, float]:
        """The different sentences among so many draws, with their probabilities.

        Draws that begin alike are one row, so the cost is that of the different ones.
        """
        device, found = self.words.device, dict[Sentence, float]()
        said = torch.full((1, 1), END, device=device)
        counts, chances = torch.tensor([[draws], [1.0]], dtype=torch.double, device=device)
        state = torch.zeros(2, 1, 1, self.lstm.hidden_size, device=device)
        for _ in range(self.longest + 1):
            inputs = F.embedding(said[:, -1:], self.words[0])
            outputs, recurrent = self.lstm(inputs, (state[0], state[1]))
            parents, words, counts, shares = self._branch(outputs[:, 0], counts)
            chances, ended = chances[parents] * shares, words == END
            sentences = map(tuple, said[parents[ended], 1:].tolist())
            found.update(zip(sentences, chances[ended].tolist(), strict=True))
            parents, words, counts, chances = (t[~ended] for t in (parents, words, counts, chances))
            if not len(parents):
                break
            said = torch.cat([said[parents], words[:, None]], dim=1)
            state = torch.stack(recurrent)[:, :, parents]
        found.pop((), None)
        return found

    def _branch(self, outputs: Tensor, counts: Tensor) -> list[Tensor]:
        """Shares each row's draws among the next words: their rows, words, draws and chances."""
        branches, size = [], max(1, _LOGITS // self.choice.out_features)
        for start in range(0, len(outputs), size):
            chances = self.choice(outputs[start : start + size]).softmax(dim=1).double()
            chances[:, UNSEEN] = 0
            chances *= chances >= _RARE * chances.square().sum(dim=1, keepdim=True)
            chances /= chances.sum(dim=1, keepdim=True)
            bounds = chances.cumsum(dim=1) * counts[start : start + size, None]
            bounds = (bounds + torch.rand_like(bounds[:, :1])).floor()
            draws = bounds.diff(dim=1, prepend=torch.zeros_like(bounds[:, :1]))
            rows, words = draws.nonzero(as_tuple=True)
            branches.append((rows + start, words, draws[rows, words], chances[rows, words]))
        return [torch.cat(parts) for parts in zip(*branches, strict=True)]


class PriorObjective(Objective):
    """Predicting the next word of the training explanations, about 25 times over.

    Effort does not scale that: less would make the dreams ill formed, and more would make them few.
    """

    def __init__(self, dataset: Dataset, effort: float, model: LanguageModel) -> None:
        super().__init__()
        self.model, self._ids = model, pad(dataset.syntax.sentences, spare=1).to(dataset.device)
        steps = round(min(1000, max(120, len(self._ids) // 4)) / effort)
        self.schedule = Schedule(steps=steps, batch=64, rate=0.01, decay=0.05)

    def loss(self, annealing: float) -> Tensor:
        rows = torch.randint(len(self._ids), (self.schedule.batch,), device=self._ids.device)
        return self.model.surprises(self._ids[rows]).sum(dim=1).mean()
