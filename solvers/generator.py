"""The learned conjecture generator."""

from collections.abc import Sequence

import torch
from attrs import frozen
from torch import nn

from elframe import Conjecture, ConjectureGenerator, Observations
from elframe.search.criticism import LEADERS

from .blueprint import Blueprint
from .boards import stack_boards
from .clauses import Sentence
from .decoder import Decoder
from .invention import Inventor
from .shorthand import Shorthand

_MAX_BEAM = 5000
_MAX_EDITS = 2048
_HIT = 1.5  # What one more hit of its parent is worth to an edit, in nats.


@frozen(eq=False)
class LearnedGenerator(ConjectureGenerator):
    """Proposes by beam search. With an inventor, it drops what looks ill formed, and revises."""

    blueprint: Blueprint
    encoder: nn.Module
    decoder: Decoder
    shorthand: Shorthand
    inventor: Inventor | None = None

    @torch.inference_mode()
    def propose(self, boards: Sequence[Observations], count: int) -> list[Sequence[str]]:
        memory = self.encoder(stack_boards(self.blueprint, boards))
        return [self._spell(beam) for beam in self.decoder.search(memory, min(count, _MAX_BEAM))]

    @torch.inference_mode()
    def revise(self, board: Observations, refuted: Sequence[Conjecture]) -> Sequence[str]:
        """One-word edits of the best conjectures, by their likelihood and their parents' hits."""
        if self.inventor is None:
            return ()
        vocabulary, device = self.blueprint.syntax.vocabulary, self.blueprint.device
        hits: dict[Sentence, int] = {}
        for parent in refuted[:LEADERS]:
            for edit in self.inventor.edits(vocabulary.encode(parent.explanation)):
                hits.setdefault(edit, parent.hits)
        if not (edits := list(hits)[:_MAX_EDITS]):
            return ()
        memory = self.encoder(stack_boards(self.blueprint, [board]))
        owners = torch.zeros(len(edits), dtype=torch.long, device=device)
        scores = self.decoder.log_chances(memory, owners, self.shorthand.encode(edits).to(device))
        scores = scores.cpu() + _HIT * torch.tensor([hits[edit] for edit in edits])
        order = scores.argsort(descending=True, stable=True).tolist()
        return [vocabulary.decode(edits[index]) for index in order]

    def _spell(self, beam: list[list[int]]) -> list[str]:
        sentences = dict.fromkeys(map(self.shorthand.expand, beam))
        admitted = list(filter(self.inventor.admits, sentences)) if self.inventor else []
        # A doubtful conjecture is better than none.
        return [
            self.blueprint.syntax.vocabulary.decode(sentence) for sentence in admitted or sentences
        ]
