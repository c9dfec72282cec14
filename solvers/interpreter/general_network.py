"""The general interpreter: each word is a layer, and a sentence is the network that they make.

It needs no parse. A state for each of an element's places starts from a constant, and each word,
from the last to the first, applies one cell with weights of its own.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from ..data.elements import EncodedElements
from ..data.tokenizer import pad
from ..induction.clauses import Sentence
from ..induction.vocabulary import END
from ..networks.places import at_places
from ..networks.relations import Relations, gather, scan
from ..networks.spec import ModelSpec
from .network import InterpreterNetwork
from .trie import Level, suffix_trie

_COUNTS, _POINTERS = 8, 2
_BLOCK, _ELEMENTS = 2048, 64  # Sentences and elements whose states are kept at a time.
_WORK = 2**13  # Places stepped at a time: few enough to stay in the processor's cache.


class Words(NamedTuple):
    ids: Tensor
    """`[sentences, words]`, each sentence from its last word to its first."""

    def at(self, rows: Tensor) -> "Words":
        return Words(self.ids[rows])


class Scene(NamedTuple):
    """What every word sees of the elements. Its batch is 1 if all sentences share them."""

    fields: Tensor
    """`[batch, fields, places, elements]`. The last field says whether the place is filled."""
    relations: Tensor

    def first(self, count: int) -> "Scene":
        return Scene(self.fields[:count], self.relations[:, :count])


class GeneralNetwork(InterpreterNetwork):
    def __init__(self, spec: ModelSpec) -> None:
        super().__init__()
        sizes, alphabet, words = spec.sizes, spec.alphabet, len(spec.syntax.vocabulary)
        self._ordered = alphabet.ordered
        state, hidden, seen = sizes.state, 2 * sizes.state, sizes.state + sizes.fields + 1
        gathered, scanned = 2 * sizes.relations, sizes.scans * alphabet.ordered
        self._messages, self._hidden = (gathered, scanned, scanned), hidden
        self.tokens = nn.Parameter(0.7 * torch.randn(1, len(alphabet), sizes.fields))
        self.places = nn.Parameter(torch.zeros(1, alphabet.places, sizes.fields))
        self.relations = Relations(alphabet, sizes.relations)
        self.start = nn.Parameter(torch.randn(state))
        # A word's matrices are shared ones plus its own. Each has a shape, and a scale for both.
        matrices = [
            (sum(self._messages) + hidden, seen, 1.0, 0.3),
            (hidden, gathered + scanned, 0.5, 0.1),
            (state, hidden, 0.3, 0.1),
            (state, state, 0.0, 0.0),
        ]
        self.shared = nn.ParameterList(s / n**0.5 * torch.randn(m, n) for m, n, s, _ in matrices)
        self.stacked = nn.ParameterList(
            s / n**0.5 * torch.randn(words, m, n) for m, n, _, s in matrices
        )
        self.pooling = nn.Linear(seen, _COUNTS + _POINTERS)
        self.head = nn.Sequential(nn.Linear(_COUNTS + state, 32), nn.SiLU(), nn.Linear(32, 1))

    def parse(self, sentences: Sequence[Sentence]) -> Words:
        return Words(pad([sentence[::-1] for sentence in sentences]).to(self.start.device))

    def forward(self, parsed: Words, encoded: EncodedElements) -> Tensor:
        # Longest first, so that the sentences which still have words are always a prefix.
        order = (parsed.ids != END).sum(dim=1).argsort(descending=True, stable=True)
        ids, scene = parsed.ids[order].T, self._scene(encoded.at(order))
        counts = [count for count in (ids != END).sum(dim=1).tolist() if count]
        layers = (w.index_select(0, ids[ids != END]).split(counts) for w in self._weights())
        state, going, finished = self._initial(scene), scene, list[Tensor]()
        for count, *weights in zip(counts, *layers, strict=True):
            if count < len(state):
                state, done = state.split([count, len(state) - count])
                going, finished = going.first(count), [done, *finished]
            state = self._step(state, weights, going)
        return self._read(torch.cat([state, *finished]), scene)[order.argsort()]

    def chances(self, sentences: Sequence[Sentence], encoded: EncodedElements) -> Iterator[Tensor]:
        """Sentences that end alike share their work, and elements of like length go together."""
        weights, lengths = self._weights(), (encoded.codes > 0).sum(dim=1)
        scenes = []
        for columns in lengths.argsort(stable=True).split(_ELEMENTS):
            codes = encoded.codes[columns, : max(1, int(lengths[columns].max()))]
            scenes.append((columns, self._scene(EncodedElements(codes[None], encoded.symbols))))
        for start in range(0, len(sentences), _BLOCK):
            ids = self.parse(sentences[start : start + _BLOCK]).ids
            trie, logits = suffix_trie(ids), self.start.new_zeros(len(ids), len(lengths))
            for columns, scene in scenes:
                for rows, found in self._walk(trie, weights, scene):
                    logits[rows[:, None], columns] = found
            yield logits.sigmoid_()

    def _walk(
        self, trie: Sequence[Level], weights: Sequence[Tensor], scene: Scene
    ) -> Iterator[tuple[Tensor, Tensor]]:
        """The sentences that end at each level, with their logits."""
        states, size = self._initial(scene), max(1, _WORK // scene.fields[0, 0].numel())
        for level in trie:
            parts = zip(level.parents.split(size), level.words.split(size), strict=True)
            states = torch.cat(
                [
                    self._step(_rows(states, above), [_rows(w, words) for w in weights], scene)
                    for above, words in parts
                ]
            )
            for rows, nodes in zip(level.rows.split(size), level.ends.split(size), strict=True):
                if len(rows):
                    yield rows, self._read(_rows(states, nodes), scene)

    def _weights(self) -> list[Tensor]:
        *weights, carry = (a + b for a, b in zip(self.shared, self.stacked, strict=True))
        return [*weights, carry + torch.eye(len(self.start), device=carry.device)]

    def _scene(self, encoded: EncodedElements) -> Scene:
        codes = encoded.codes.long().transpose(1, 2)
        fields = F.embedding(codes, encoded.symbols @ self.tokens[0])
        fields = fields + at_places(self.places, 1, codes.shape[1], self._ordered)[:, :, None]
        fields = torch.cat([fields, (codes > 0)[..., None]], dim=3).permute(0, 3, 1, 2)
        return Scene(fields.contiguous(), self.relations(encoded))

    def _initial(self, scene: Scene) -> Tensor:
        batch, _, places, elements = scene.fields.shape
        return self.start[None, :, None, None].expand(batch, -1, places, elements)

    def _step(self, state: Tensor, weights: Sequence[Tensor], scene: Scene) -> Tensor:
        """One word's effect on `[batch, state, places, elements]`."""
        reading, receiving, writing, carrying = weights
        read = reading @ _joined(state, scene).flatten(2)
        messages, hidden = read.split([sum(self._messages), self._hidden], dim=1)
        messages = messages.sigmoid().unflatten(2, state.shape[2:])
        sent, values, gates = messages.split(self._messages, dim=1)
        received = gather(scene.relations, sent)
        if self._ordered:
            received = torch.cat([received, scan(2 * values * scene.fields[:, -1:], gates)], dim=1)
        hidden = F.silu(torch.baddbmm(hidden, receiving, received.flatten(2)))
        new = torch.baddbmm(carrying @ state.flatten(2), writing, hidden)
        return (new * (new.square().mean(dim=1, keepdim=True) + 1e-6).rsqrt()).view(state.shape)

    def _read(self, state: Tensor, scene: Scene) -> Tensor:
        """`[batch, elements]` logits, from counts of places and from places that it points at."""
        pooled = self.pooling.weight @ _joined(state, scene).flatten(2) + self.pooling.bias[:, None]
        counted, pointed = pooled.unflatten(2, state.shape[2:]).split([_COUNTS, _POINTERS], dim=1)
        filled = scene.fields[:, -1:]
        attention = (2 * pointed + 30 * (filled - 1)).softmax(dim=2) * filled
        found = (attention[:, :, None] * state.unflatten(1, (_POINTERS, -1))).sum(dim=3)
        summary = torch.cat([(counted.sigmoid() * filled).sum(dim=2), found.flatten(1, 2)], 1).mT
        logits: Tensor = 2 * self.head(summary)[..., 0]
        return logits


def _joined(state: Tensor, scene: Scene) -> Tensor:
    return torch.cat([state, scene.fields.expand(len(state), -1, -1, -1)], dim=1)


def _rows(table: Tensor, rows: Tensor) -> Tensor:
    return table.index_select(0, rows)  # Several times quicker than brackets.
