"""The learned conjecture generator."""

from collections.abc import Callable, Sequence
from functools import lru_cache, partial

import torch
from torch import Tensor, nn

from elframe import Conjecture, ConjectureGenerator, Observations

from .boards import BoardEncoder, Boards, draw_boards, stack_boards
from .decoder import Decoder, SumDecoder
from .dreams import Dreams
from .interpreter import LearnedInterpreter
from .invention import Inventor
from .study import Study
from .training import Lesson, Schedule, train
from .vocabulary import pad

DREAMING = Schedule(steps=1500, rate=0.004, decay=0.02)
BATCH = 384
_BEAMS = 2048  # Sentences in one search, over all its boards.
_PARENTS = 6
_HIT = 1.5  # What one more hit of its parent is worth to an edit, in nats.

Batches = Callable[[], tuple[Tensor, Boards]]


class Speaker(nn.Module):
    """Reads a board, and says what might explain it."""

    def __init__(self, encoder: nn.Module, decoder: Decoder) -> None:
        super().__init__()
        self.encoder, self.decoder = encoder, decoder


class Speaking(Lesson):
    def __init__(self, speaker: Speaker, schedule: Schedule, batches: Batches) -> None:
        super().__init__()
        self.speaker, self.schedule, self._batches = speaker, schedule, batches

    def loss(self, progress: float) -> Tensor:
        sentences, boards = self._batches()
        owners = torch.arange(len(sentences), device=sentences.device)
        return -self.speaker.decoder.log_chances(self.speaker.encoder(boards), owners, sentences).mean()


class LearnedGenerator(ConjectureGenerator):
    """Proposes by beam search. With an inventor it drops what looks ill formed, and revises."""

    def __init__(self, study: Study, speaker: Speaker, inventor: Inventor | None) -> None:
        self._study, self._speaker, self._inventor = study, speaker, inventor
        self._vocabulary = study.syntax.vocabulary
        self._edits = inventor and lru_cache(maxsize=4096)(inventor.edits)

    def propose(self, boards: Sequence[Observations], count: int) -> list[Sequence[str]]:
        memory = self._speaker.encoder(stack_boards(self._study, boards))
        groups = memory.split(max(1, _BEAMS // count))
        beams = [beam for group in groups for beam in self._speaker.decoder.search(group, count)]
        return [self._spell(beam) for beam in beams]

    def revise(self, board: Observations, refuted: Sequence[Conjecture]) -> Sequence[str]:
        """One-word edits of the best conjectures, by their likelihood and their parents' hits."""
        hits: dict[tuple[int, ...], int] = {}
        for parent in refuted[:_PARENTS] if self._edits else ():
            for edit in self._edits(self._vocabulary.encode(parent.explanation)):
                hits.setdefault(edit, parent.hits)
        if not hits:
            return ()
        edits, device = list(hits), self._study.device
        memory = self._speaker.encoder(stack_boards(self._study, [board]))
        owners = torch.zeros(len(edits), dtype=torch.long, device=device)
        scores = self._speaker.decoder.log_chances(memory, owners, pad(edits, spare=1).to(device))
        scores = scores.cpu() + _HIT * torch.tensor(list(hits.values()))
        order = scores.argsort(descending=True, stable=True).tolist()
        return [self._vocabulary.decode(edits[index]) for index in order]

    def _spell(self, beam: list[list[int]]) -> list[str]:
        sentences = (tuple(filter(None, words)) for words in beam)
        admits = self._inventor.admits if self._inventor else bool
        return [self._vocabulary.decode(sentence) for sentence in sentences if admits(sentence)]


def learn_generator(study: Study, interpreter: Callable[[], LearnedInterpreter]) -> LearnedGenerator:
    inventor = Inventor(study.syntax)
    longest = max(map(len, study.syntax.sentences)) + 2

    def build() -> Speaker:
        return Speaker(BoardEncoder(study.alphabet), SumDecoder(len(study.syntax.vocabulary), longest))

    def teach(speaker: Speaker) -> Lesson:
        return Speaking(speaker, DREAMING, partial(Dreams(study, inventor, interpreter()).draw, BATCH))

    return LearnedGenerator(study, train(study, "generator", build, teach), inventor)
