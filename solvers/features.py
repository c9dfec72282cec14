"""Learned properties of single elements, from which boards are summed up."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from .places import RELATIONS, at_places, relations
from .vocabulary import Alphabet, Things

SYMBOL, HIDDEN, FEATURES = 16, 96, 192


class Features(nn.Module):
    """Half of the network counts what it finds anywhere, and half looks at fixed places."""

    def __init__(self, alphabet: Alphabet) -> None:
        super().__init__()
        self._alphabet = alphabet
        self.symbols = nn.Parameter(0.5 * torch.randn(len(alphabet), SYMBOL))
        self.anywhere = nn.Linear(RELATIONS * SYMBOL, HIDDEN)
        self.anchored = nn.Parameter(0.1 * torch.randn(alphabet.places * SYMBOL, HIDDEN))
        self.properties = nn.Linear(2 * HIDDEN, FEATURES)

    def forward(self, things: Things) -> Tensor:
        """`[..., FEATURES]`, each from 0 to 1."""
        *batch, places = things.codes.shape
        known, ordered = self._alphabet.places, self._alphabet.ordered
        codes, device = things.codes.reshape(-1, places).T.long(), things.codes.device
        symbols = F.embedding(codes, things.symbols @ self.symbols)  # [places, n, SYMBOL]
        around = relations(places, ordered, device) @ symbols.flatten(1)
        around = around.view(RELATIONS, *symbols.shape).permute(1, 2, 0, 3).flatten(2)
        counted = (self.anywhere(around).relu() * (codes > 0)[..., None]).sum(dim=0)
        table = at_places(self.anchored.view(known, SYMBOL, HIDDEN), 0, places, ordered)
        anchored = (symbols.transpose(0, 1).flatten(1) @ table.flatten(0, 1)).relu()
        return torch.sigmoid(self.properties(torch.cat([counted, anchored], 1))).view(
            *batch, FEATURES
        )
