"""The learned conjecture generator."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import torch

from elframe import Conjecture, ConjectureGenerator, ElframeError, Observations, Setup, TrainingSet
from elframe.search.criticism import LEADERS

from ..data.tokenizer import Tokenizer
from ..empiricists.objective import train_tagger
from ..empiricists.taggers import Tagger, build_tagger
from ..induction.clauses import Sentence
from ..induction.sampler import SentenceSampler
from ..interpreter.learned import DREAMER, LearnedInterpreter
from ..plugin import GeneratorOptions
from ..training.context import TrainingContext
from ..training.learner import NetworkLearner
from ..training.trained import Trained
from .network import GeneratorNetwork
from .objectives import train_generator

_FIRST_LOOK = 16
_MAX_BEAM = 5000
_MAX_EDITS = 2048
_LOGITS = 2**25  # Computed at a time.
_HIT = 1.5  # What one more hit of its parent is worth to an edit, in nats.


class LearnedGenerator(NetworkLearner[GeneratorNetwork | Tagger], ConjectureGenerator):
    """Proposes by beam search, drops what looks ill formed, and revises.

    The paper's generator is the conscious empiricist's decoder, which only proposes. The setup's
    options are `GeneratorOptions`.
    """

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup, {"generator": GeneratorNetwork, "tagger": build_tagger})
        self._dreamer: LearnedInterpreter | None = None
        if not (self._recipe.own_generator or setup.options.dreaming or setup.loads):
            raise ElframeError(
                f"The {setup.preset} preset never dreams, so the option dreaming=false would "
                "change nothing. Leave it out."
            )

    def save(self, folder: Path) -> None:
        """The interpreter of its dreams goes along, for a later run that names no other."""
        super().save(folder)
        if self._dreamer:
            self._dreamer.save(folder / DREAMER)

    def _train(self, training: TrainingSet) -> Trained[GeneratorNetwork | Tagger]:
        if not self._recipe.own_generator:
            return train_tagger(training, self._setup, conscious=True)
        context = TrainingContext(training, self._setup, GeneratorOptions)
        if context.options.dreaming:
            # Whichever interpreter criticises, dreams rest on the training data alone.
            self._dreamer = LearnedInterpreter(self._setup)
            self._dreamer.fit(training)
        return train_generator(context, self._dreamer)

    def _adopt(self, trained: Trained[GeneratorNetwork | Tagger]) -> None:
        network, syntax = trained.network, trained.spec.syntax
        if network.decoder is None:
            raise ElframeError("This model was saved from a run that learned no generator.")
        super()._adopt(trained)
        self._decoder, self._tokenizer, self._sampler = network.decoder, Tokenizer(syntax), None
        if isinstance(network, GeneratorNetwork):
            self._tokenizer, self._sampler = network.tokenizer, SentenceSampler(syntax)
        # A good question halves the rules, of which training shows only a small share.
        self.convincing_board = len(syntax.sentences).bit_length() + 5

    def stages(self, budget: int) -> Sequence[int]:
        """Most games end with the first look, and the last third of the budget is for revisions."""
        if isinstance(self.network, Tagger):
            return [budget]
        first = min(_FIRST_LOOK, budget)
        return sorted({first, max(first, budget * 2 // 3)})

    def revision_cost(self, count: int) -> Mapping[str, float]:
        """`revise` returns every edit that the decoder scores, though few of them are tried."""
        return {"generator": count}

    @torch.inference_mode()
    def propose(self, boards: Sequence[Observations], count: int) -> list[Sequence[str]]:
        memory = self.network.encoder(self.spec.stack(boards))
        return [self._texts(beam) for beam in self._decoder.search(memory, min(count, _MAX_BEAM))]

    @torch.inference_mode()
    def revise(self, board: Observations, refuted: Sequence[Conjecture]) -> Sequence[str]:
        """One-word edits of the best conjectures, by their likelihood and their parents' hits."""
        if self._sampler is None:
            return ()
        vocabulary = self.spec.syntax.vocabulary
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
        memory = self.network.encoder(self.spec.stack([board]))
        tokens = self._tokenizer.encode(sentences).to(self.spec.device)
        parts = tokens.split(max(1, _LOGITS // (tokens.shape[1] * len(self._tokenizer))))
        scores = [self._decoder.log_chances(memory, p.new_zeros(len(p)), p) for p in parts]
        return torch.cat(scores).cpu()

    def _texts(self, beam: list[list[int]]) -> list[str]:
        sentences = dict.fromkeys(map(self._tokenizer.expand, beam))
        admitted = list(filter(self._sampler.admits, sentences)) if self._sampler else []
        # A doubtful conjecture is better than none.
        return [self.spec.syntax.vocabulary.decode(sentence) for sentence in admitted or sentences]
