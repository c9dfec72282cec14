"""The generator that decodes a board into words, by beam search."""

from collections.abc import Sequence

import torch

from elframe import Conjecture, ConjectureGenerator, ElframeError, Observations
from elframe.search.criticism import LEADERS

from ..data.tokenizer import Tokenizer
from ..empiricists.taggers import Tagger
from ..induction.clauses import Sentence
from ..induction.sampler import SentenceSampler
from ..networks.spec import ModelSpec
from .network import GeneratorNetwork

_FIRST_LOOK = 16
_MAX_BEAM = 5000
_MAX_EDITS = 2048
_LOGITS = 2**25  # Computed at a time.
_HIT = 1.5  # What one more hit of its parent is worth to an edit, in nats.


class DecodingGenerator(ConjectureGenerator):
    """Drops what looks ill formed, and revises. With the paper's tagger, it only proposes."""

    def __init__(self, spec: ModelSpec, network: GeneratorNetwork | Tagger) -> None:
        if network.decoder is None:
            raise ElframeError("This model was saved from a run that learned no generator.")
        self._spec, self._network, self._decoder = spec, network, network.decoder
        self._tokenizer, self._sampler = Tokenizer(spec.syntax), None
        if isinstance(network, GeneratorNetwork):
            self._tokenizer, self._sampler = network.tokenizer, SentenceSampler(spec.syntax)

    def stages(self, budget: int) -> Sequence[int]:
        """Most games end with the first look, and the last third of the budget is for revisions."""
        if isinstance(self._network, Tagger):
            return [budget]
        first = min(_FIRST_LOOK, budget)
        return sorted({first, max(first, budget * 2 // 3)})

    @torch.inference_mode()
    def propose(self, boards: Sequence[Observations], count: int) -> list[Sequence[str]]:
        memory = self._network.encoder(self._spec.stack(boards))
        return [self._texts(beam) for beam in self._decoder.search(memory, min(count, _MAX_BEAM))]

    @torch.inference_mode()
    def revise(self, board: Observations, refuted: Sequence[Conjecture]) -> Sequence[str]:
        """One-word edits of the best conjectures, by their likelihood and their parents' hits."""
        if self._sampler is None:
            return ()
        vocabulary = self._spec.syntax.vocabulary
        hits: dict[Sentence, int] = {}
        for parent in refuted[:LEADERS]:
            for edit in self._sampler.edits(vocabulary.encode(parent.explanation)):
                hits.setdefault(edit, parent.hits)
        if not (edits := list(hits)[:_MAX_EDITS]):
            return ()
        bonus = _HIT * torch.tensor([hits[edit] for edit in edits])
        scores = self._log_chances(board, edits) + bonus
        order = scores.argsort(descending=True, stable=True).tolist()
        return [vocabulary.decode(edits[index]) for index in order]

    def _log_chances(self, board: Observations, sentences: list[Sentence]) -> torch.Tensor:
        memory = self._network.encoder(self._spec.stack([board]))
        tokens = self._tokenizer.encode(sentences).to(self._spec.device)
        parts = tokens.split(max(1, _LOGITS // (tokens.shape[1] * len(self._tokenizer))))
        scores = [self._decoder.log_chances(memory, p.new_zeros(len(p)), p) for p in parts]
        return torch.cat(scores).cpu()

    def _texts(self, beam: list[list[int]]) -> list[str]:
        sentences = dict.fromkeys(map(self._tokenizer.expand, beam))
        admitted = list(filter(self._sampler.admits, sentences)) if self._sampler else []
        # A doubtful conjecture is better than none.
        return [self._spec.syntax.vocabulary.decode(sentence) for sentence in admitted or sentences]
