"""An evaluator for clauses that pick out places, count or weigh them, and compare the totals."""

from collections.abc import Sequence

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from ...data.elements import EncodedElements
from ...data.tokenizer import pad
from ...induction.clauses import Sentence
from ...induction.vocabulary import END
from ...networks.places import RELATIONS, at_places, relate
from ...networks.spec import ModelSpec
from .base import Evaluator, Programs

NOISE = 0.3
_FEW_SYMBOLS, _FEW_WORDS = 32, 256


def _weights(rows: int, columns: int) -> nn.Parameter:
    return nn.Parameter(torch.randn(rows, columns) / columns**0.5)


class CountingEvaluator(Evaluator):
    """A clause sets the weights of a very small network over the element's places.

    Its phrases become predicates of symbols. Units combine the predicates of a place and of its
    surroundings. Sums over the places give a few totals, and steps in those give the tag.
    """

    def __init__(self, spec: ModelSpec) -> None:
        super().__init__()
        syntax, alphabet, sizes = spec.syntax, spec.alphabet, spec.sizes
        self._syntax, self._alphabet = syntax, alphabet
        phrases, units, totals = len(syntax.phrasing), sizes.units, sizes.totals
        predicates = sizes.roles * sizes.role_predicates + sizes.fixed_predicates
        self.words = nn.Parameter(torch.randn(len(syntax.vocabulary), sizes.word))
        # The commonest phrases start with a role each, and the others with a blend.
        roles = 0.3 * torch.randn(1, sizes.roles, phrases)
        roles[..., : sizes.roles] = torch.eye(sizes.roles, min(sizes.roles, phrases))
        self.roles = nn.Parameter(roles)
        # One table for all roles: what a word picks out is learned once, wherever it stands.
        picks = sizes.role_predicates * len(alphabet)
        self.tokens = nn.Parameter(0.1 * torch.randn(sizes.word, picks))
        self.leanings = nn.Parameter(0.3 * torch.randn(predicates, len(alphabet)))
        self.mixing = _weights(units, predicates * RELATIONS)
        self.summing = _weights(totals, units + predicates)
        self.slopes = _weights(sizes.steps, totals)
        self.offsets = nn.Parameter(torch.randn(sizes.steps, 1))
        self.heights = _weights(1, sizes.steps)
        self._shapes = {
            "inputs": (1, predicates * RELATIONS),
            "units": (units, 1),
            "bias": (units, 1),
            "places": (predicates, alphabet.places),
            "summing": (totals, units + predicates),
            "shift": (totals, 1),
            "heights": (1, sizes.steps),
            "base": (1, 1),
            "sign": (1, 1),
        }
        self._lengths = [rows * columns for rows, columns in self._shapes.values()]
        self.settings = nn.Linear(sizes.roles * sizes.word, sum(self._lengths))
        self.settings.weight.data *= 0.1
        self.settings.bias.data.zero_()

    def tokenise(self, clauses: Sequence[Sentence]) -> Tensor:
        """An id for each word that also tells its phrase."""
        return pad(list(map(self._syntax.phrases, clauses))) * len(self.words) + pad(clauses)

    def encode(self, word_ids: Tensor) -> Programs:
        count, units, roles = len(word_ids), len(self.mixing), self._fill_roles(word_ids)
        if self.training:
            # Through noise, a word can carry its meaning but not the identity of its sentence.
            roles = roles + NOISE * self.noise * torch.randn_like(roles)
        picked = (roles @ self.tokens).view(count, -1, len(self._alphabet))
        parts = self.settings(roles.flatten(1) / 4).split(self._lengths, dim=1)
        shaped = zip(self._shapes.items(), parts, strict=True)
        own = {name: part.view(count, *shape) for (name, shape), part in shaped}
        scale, summing = 3 * (1 + own["sign"]), self.summing + own["summing"]
        counting = summing[..., :units]
        weights = summing[..., units:, None] * own["places"][:, None]  # [C, totals, predicates, P]
        # Totals start near zero, where the steps are steep: half the places count at first.
        middle = (weights.sum(dim=(2, 3)) + self._alphabet.places * counting.sum(dim=2)) / 2
        return (
            F.pad(picked, (0, 0, 0, len(self.leanings) - picked.shape[1])) + self.leanings,
            self.mixing * (1 + own["inputs"]) * (1 + own["units"]),
            own["bias"],
            weights,
            counting,
            own["shift"] - middle[..., None],
            (self.heights + own["heights"]) * scale,
            own["base"] * scale,
        )

    def _fill_roles(self, word_ids: Tensor) -> Tensor:
        """`[clauses, roles, word]`: the words' vectors, summed by their phrases' share in each."""
        (words, width), present = self.words.shape, (word_ids != END).float()
        if words > _FEW_WORDS:
            shares = F.embedding(word_ids // words, self.roles[0].T) * present[..., None]
            return shares.mT @ F.layer_norm(F.embedding(word_ids % words, self.words), (width,))
        bags = self.words.new_zeros(len(word_ids), self.roles.shape[2] * words)
        bags = bags.scatter_add_(1, word_ids, present).view(len(word_ids), -1, words)
        return self.roles @ (bags @ F.layer_norm(self.words, (width,)))

    def forward(self, programs: Programs, encoded: EncodedElements) -> Tensor:
        predicates, mixing, bias, weights, counting, shift, heights, base = programs
        count, (_, elements, places) = len(predicates), encoded.codes.shape
        ordered, device = self._alphabet.ordered, predicates.device
        codes = encoded.codes.transpose(1, 2).long()[:, None]  # [owners, 1, places, n]
        weights = at_places(weights, 3, places, ordered)

        if len(encoded.symbols) <= _FEW_SYMBOLS + 1 and not encoded.symbols.is_sparse:
            # With the table folded into the weights, clauses can share the work on the elements.
            table = (predicates @ encoded.symbols[1:].T).sigmoid()  # [C, predicates, symbols]
            symbols = torch.arange(1, table.shape[2] + 1, device=device)
            channels = (codes == symbols[:, None, None]).float()
            mixing = torch.einsum("cupr,cps->cusr", mixing.unflatten(2, (-1, RELATIONS)), table)
            weights = torch.einsum("ctpx,cps->ctsx", weights, table)
        else:
            index = codes.flatten(2).expand(*predicates.shape[:2], -1)
            scores = encoded.scores(predicates).gather(2, index)
            channels = scores.view(count, -1, places, elements).sigmoid() * (codes > 0)
        around = relate(channels.flatten(0, 1), ordered)
        units = _apply(mixing, around.view(len(channels), -1, places * elements))
        units = units.add_(bias).sigmoid_().view(count, -1, places, elements)
        if not codes.all():
            units = units * (codes > 0)

        totals = _apply(weights, channels.flatten(1, 2)) + shift
        totals = totals.baddbmm_(counting, units.sum(dim=2))
        steps = torch.baddbmm(self.offsets, self.slopes.expand(count, -1, -1), totals).tanh_()
        return torch.baddbmm(base, heights, steps)[:, 0]


def _apply(weights: Tensor, inputs: Tensor) -> Tensor:
    """Each clause's weights on its inputs: one large product, if all clauses have the same."""
    return weights.flatten(2) @ inputs.squeeze(0)
