"""Finding the dreams that fit a board, without running them on it.

Kernel ridge regression predicts each dream's tags of the board from its tags of the pool.
Elements count as alike as far as the landmark sentences tag them alike.
"""

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor

from ..data.elements import EncodedElements
from ..induction.clauses import Sentence
from ..induction.vocabulary import END
from ..interpreter.network import InterpreterNetwork
from .dream_table import DreamTable

_RIDGE = 0.02
_SHORTLIST = 4096
_SUREST = 10.0


class Retriever:
    def __init__(self, table: DreamTable, interpreter: InterpreterNetwork) -> None:
        self._table, self._interpreter = table, interpreter
        self._landmarks = unpad(table.landmarks)
        self._scales = 1 / (table.landmark_chances.std(dim=1, correction=0) + 0.02).sqrt()
        self._pool = pool = table.landmark_chances.T * self._scales
        self._width = torch.cdist(pool, pool).square().mean() + 1e-6
        ridge = _RIDGE * torch.eye(len(pool), device=pool.device)
        inverse = torch.linalg.inv(self._kernel(pool) + ridge)
        unpacked = np.unpackbits(table.tags.cpu().numpy(), axis=1, count=len(pool))
        tags = torch.from_numpy(unpacked).to(pool.device) * 2.0 - 1
        self._means = tags.mean(dim=1)
        self._weights = tags.sub_(self._means[:, None]) @ inverse
        # A dream's predictions are trusted as far as they hold for pool elements that are left out.
        error = (self._weights / inverse.diagonal()).square_().mean(dim=1).sqrt() + 0.05
        self._confidence = (2 / error**2).clamp(max=_SUREST)

    def search(self, elements: EncodedElements, tags: Tensor, count: int) -> list[Sentence]:
        """The dreams with the highest estimated posterior, for tags of 1 and -1."""
        log_priors = self._table.log_priors
        if not len(tags):
            return unpad(self._table.sentences[:count])
        chances = self._interpreter.answer(self._landmarks, elements).nan_to_num(0.5)
        kernel = self._kernel(chances.T * self._scales) * tags[:, None]
        agreement = self._weights @ kernel.sum(dim=0) + self._means * tags.sum()
        rows = (
            (agreement + log_priors / 2).topk(min(max(count, _SHORTLIST), len(agreement))).indices
        )
        margins = self._weights[rows] @ kernel.T + self._means[rows, None] * tags
        scores = F.logsigmoid(margins * self._confidence[rows, None]).sum(dim=1) + log_priors[rows]
        return unpad(self._table.sentences[rows[scores.topk(min(count, len(rows))).indices]])

    def _kernel(self, features: Tensor) -> Tensor:
        return (-torch.cdist(features, self._pool).square() / self._width).exp()


def unpad(ids: Tensor) -> list[Sentence]:
    return [tuple(row[: len(row) - row.count(END)]) for row in ids.tolist()]
