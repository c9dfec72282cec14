"""Learned properties of single elements, from which boards are summed up."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from ..data.elements import EncodedElements
from .places import RELATIONS, at_places, relate
from .spec import ModelSpec


class Features(nn.Module):
    """Half of the network counts what it finds anywhere, and half looks at fixed places."""

    def __init__(self, spec: ModelSpec) -> None:
        super().__init__()
        self._alphabet, sizes = spec.alphabet, spec.sizes
        self.symbols = nn.Parameter(0.5 * torch.randn(len(self._alphabet), sizes.symbol))
        self.anywhere = nn.Linear(RELATIONS * sizes.symbol, sizes.detectors)
        inputs = self._alphabet.places * sizes.symbol
        self.anchored = nn.Parameter(0.1 * torch.randn(inputs, sizes.detectors))
        self.properties = nn.Linear(2 * sizes.detectors, sizes.features)

    def forward(self, encoded: EncodedElements) -> Tensor:
        """`[..., features]`, each from 0 to 1."""
        *batch, places = encoded.codes.shape
        known, ordered = self._alphabet.places, self._alphabet.ordered
        codes = encoded.codes.reshape(-1, places).T.long()
        symbols = F.embedding(codes, encoded.symbols @ self.symbols)  # [places, n, symbol]
        around = relate(symbols.flatten(1), ordered)
        around = around.view(RELATIONS, *symbols.shape).permute(1, 2, 0, 3).flatten(2)
        counted = (self.anywhere(around).relu() * (codes > 0)[..., None]).sum(dim=0)
        table = at_places(self.anchored.unflatten(0, (known, -1)), 0, places, ordered)
        anchored = (symbols.transpose(0, 1).flatten(1) @ table.flatten(0, 1)).relu()
        features = torch.sigmoid(self.properties(torch.cat([counted, anchored], 1)))
        return features.view(*batch, features.shape[1])
