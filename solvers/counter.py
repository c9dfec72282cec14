"""An evaluator for clauses that pick out places, count or weigh them, and compare the totals."""

from collections.abc import Sequence

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from .clauses import Sentence
from .evaluator import Evaluator, Programs
from .places import RELATIONS, positions, relations
from .syntax import Syntax
from .vocabulary import END, Alphabet, Things, pad

WORD, ROLES, HEADS = 32, 4, 2
FREE = 0
UNITS, TOTALS, STEPS = 16, 4, 16
NOISE = 0.3
SCALE = 0.25
MLP = 0
GATE = 1


class Counter(Evaluator):
    """A clause sets the weights of a very small network over the element's places.

    Its phrases become predicates of symbols. Units combine the predicates of a place and of its
    surroundings. Sums over the places give a few totals, and thresholds on those give the tag.
    """

    def __init__(self, syntax: Syntax, alphabet: Alphabet) -> None:
        super().__init__()
        self._syntax, self._alphabet = syntax, alphabet
        phrases, predicates = len(syntax.phrasing), ROLES * HEADS + FREE
        self.words = nn.Parameter(torch.randn(len(syntax.vocabulary), WORD))
        self.roles = nn.Parameter((torch.eye(ROLES, phrases) + 0.3 * torch.randn(ROLES, phrases) * (torch.arange(phrases) >= ROLES))[None])
        # One table for all roles: what "red" picks out is learned once, wherever it stands.
        self.tokens = nn.Parameter(0.1 * torch.randn(WORD, HEADS * len(alphabet)))
        self.leanings = nn.Parameter(0.3 * torch.randn(predicates, len(alphabet)))
        self.mixing = nn.Parameter(torch.randn(UNITS, RELATIONS * predicates) / (RELATIONS * predicates) ** 0.5)
        self.summing = nn.Parameter(torch.randn(TOTALS, UNITS + predicates) / (UNITS + predicates) ** 0.5)
        self.thresholds = nn.Parameter(torch.randn(STEPS, TOTALS) / TOTALS**0.5)
        self.offsets = nn.Parameter(torch.randn(STEPS, 1))
        self._shapes = [
            (1 if GATE else UNITS, RELATIONS * predicates),
            (UNITS, 1),
            (UNITS, 1),
            (predicates, alphabet.places),
            (TOTALS, UNITS + predicates),
            (TOTALS, 1),
            (1, STEPS),
            (1, 1),
            (1, 1),
        ]
        self._sizes = [rows * columns for rows, columns in self._shapes]
        self.settings = nn.Linear(ROLES * WORD, sum(self._sizes))
        self.settings.weight.data *= 0.1
        self.settings.bias.data *= 0
        self.out = nn.Parameter(torch.randn(1, STEPS) / 4)
        self.mlp = nn.Sequential(nn.Linear(ROLES * WORD, MLP), nn.GELU(), nn.Linear(MLP, ROLES * WORD)) if MLP else None

    def spell(self, clauses: Sequence[Sentence]) -> Tensor:
        """Each word's id within its phrase."""
        syntax, words = self._syntax, len(self.words)
        phrases = [syntax.phrasing.phrases(syntax.pattern(clause)) for clause in clauses]
        return pad(phrases) * words + pad(clauses)

    def read(self, spellings: Tensor) -> Programs:
        count, (words, _) = len(spellings), self.words.shape
        bags = self.words.new_zeros(count, self.roles.shape[2] * words)
        bags.scatter_add_(1, spellings, (spellings != END).float())
        roles = self.roles @ bags.view(count, -1, words) @ F.layer_norm(self.words, (WORD,))
        if self.training:
            roles = roles + NOISE * self.noise * torch.randn_like(roles)
        predicates = F.pad((roles @ self.tokens).view(count, ROLES * HEADS, -1), (0, 0, 0, FREE)) + self.leanings
        z = roles.flatten(1)
        if self.mlp: z = z + self.mlp(z)
        flat = self.settings(SCALE * z).split(self._sizes, dim=1)
        inputs, units, bias, weights, summing, shift, out, lean, sign = (
            part.view(count, *shape) for part, shape in zip(flat, self._shapes, strict=True)
        )
        mixing = self.mixing * (1 + inputs) * (1 + units) if GATE else (self.mixing + inputs) * (1 + units)
        scale = 3 * (1 + sign)
        return predicates, mixing, bias, weights, self.summing + summing, shift, (self.out + out) * scale, lean * scale

    def forward(self, programs: Programs, things: Things) -> Tensor:
        predicates, mixing, bias, weights, summing, shift, out, lean = programs
        count, (_, elements, places) = len(predicates), things.codes.shape
        ordered, device = self._alphabet.ordered, predicates.device
        codes = things.codes.transpose(1, 2).long().reshape(-1, 1, places * elements)
        present = (codes > 0).float()

        table = (predicates @ things.symbols.T).sigmoid() * things.symbols.any(dim=1)
        holds = table.gather(2, codes.expand(count, table.shape[1], -1))  # [C, U, places * n]
        by_place = holds.view(-1, places, elements)
        around = relations(places, ordered, device).expand(len(by_place), -1, -1) @ by_place
        units = torch.baddbmm(bias, mixing, around.view(count, -1, places * elements)).sigmoid()

        weights = weights[..., positions(places, self._alphabet.places, ordered, device)]
        weighed = (weights.view(-1, 1, places) @ (by_place - 0.5)).view(count, -1, elements)
        counted = ((units - 0.5) * present).view(count, UNITS, places, elements).sum(dim=2)
        totals = torch.baddbmm(shift, summing, torch.cat([counted, weighed], dim=1))
        steps = torch.baddbmm(self.offsets, self.thresholds.expand(count, -1, -1), totals).tanh()
        return torch.baddbmm(lean, out, steps)[:, 0]
