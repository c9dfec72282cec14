"""The learned interpreter."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import starmap
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from elframe import Elements, ElframeError, Interpreter, Setup, TrainingSet
from elframe.arrays import Floats
from elframe.interfaces import Question
from elframe.records import spans

from ..data.elements import EncodedElements
from ..induction.clauses import Sentence
from ..plugin import AUTO, InterpreterOptions
from ..training.context import TrainingContext
from ..training.learner import NetworkLearner
from ..training.trained import Trained
from .evaluators.base import Programs
from .network import InterpreterNetwork, Parsed
from .selection import train_interpreter
from .specs import build_network

DREAMER = "dreamer"
"""Where in its own folder a saved generator keeps the interpreter that tagged its dreams."""
_WORK = 2**14  # Places evaluated at a time: few enough to stay in the processor's cache.
_CLAUSES = 256
_TAGS = 2**17


class LearnedInterpreter(NetworkLearner[InterpreterNetwork], Interpreter):
    """Reads any words, well formed or not, unless they join clauses in a way never seen.

    Its setup's options are `InterpreterOptions`.
    """

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup, {"interpreter": build_network})
        if (named := setup.options.evaluator) not in (AUTO, *self._recipe.evaluators):
            raise ElframeError(
                f"The {setup.preset} preset has no evaluator {named!r}. "
                f"It has {', '.join(self._recipe.evaluators)}."
            )

    def load(self, folder: Path) -> None:
        super().load(folder / DREAMER if (folder / DREAMER).is_dir() else folder)

    def _train(self, training: TrainingSet) -> Trained[InterpreterNetwork]:
        return train_interpreter(TrainingContext(training, self._setup, InterpreterOptions))

    def _adopt(self, trained: Trained[InterpreterNetwork]) -> None:
        super()._adopt(trained)
        # An exhaustive search brings the same long list again and again, with short ones between.
        self._prepared = lru_cache(maxsize=1)(self._prepare)

    def knows(self, word: str) -> bool:
        return word in self.spec.syntax.vocabulary

    @torch.inference_mode()
    def probabilities(self, explanations: Sequence[str], elements: Elements) -> Floats:
        if not explanations or not len(elements):
            return np.zeros((len(explanations), len(elements)), dtype=np.float32)
        prepare = self._prepared if len(explanations) > 4096 else self._prepare
        return self._answer(*prepare(tuple(explanations)), elements)

    @torch.inference_mode()
    def each(self, questions: Sequence[Question]) -> Iterator[Floats]:
        """Reading a clause costs more than running it on a board, so many are read at once."""
        for group in _groups(questions):
            if len(group) == 1 or not all(texts and len(elements) for texts, elements in group):
                yield from starmap(self.probabilities, group)
                continue
            parsed = self._parse([text for texts, _ in group for text in texts])
            programs = self.network.evaluator.encode(parsed.word_ids)
            sizes = (len(texts) for texts, _ in group)
            for span, (_, elements) in zip(spans(sizes), group, strict=True):
                own, rows = parsed.part(span)
                yield self._answer(own, [[program[rows] for program in programs]], elements)

    def chances(self, sentences: Sequence[Sentence], encoded: EncodedElements) -> Iterator[Tensor]:
        """`probabilities` in the networks' own terms, a few sentences at a time."""
        parsed = self.network.parse(sentences)
        return self._run(parsed, self._encode(parsed), encoded)

    def _parse(self, explanations: Sequence[str]) -> Parsed:
        return self.network.parse(list(map(self.spec.syntax.vocabulary.encode, explanations)))

    def _prepare(self, explanations: Sequence[str]) -> tuple[Parsed, list[Programs]]:
        parsed, kept = self._parse(explanations), list[Tensor]()
        # Into single blocks: small pieces, kept amid reading's large ones, pin gigabytes of heap.
        for number, programs in enumerate(self._encode(parsed)):
            kept = kept or [p.new_empty(len(parsed.word_ids), *p.shape[1:]) for p in programs]
            for block, program in zip(kept, programs, strict=True):
                block[number * _CLAUSES :][:_CLAUSES] = program
        return parsed, list(zip(*(block.split(_CLAUSES) for block in kept), strict=True))

    def _answer(self, parsed: Parsed, programs: Iterable[Programs], elements: Elements) -> Floats:
        chances = self._run(parsed, programs, self.spec.encode(elements))
        return torch.cat(list(chances)).cpu().numpy()

    def _encode(self, parsed: Parsed) -> Iterator[Programs]:
        return map(self.network.evaluator.encode, parsed.word_ids.split(_CLAUSES))

    def _run(
        self, parsed: Parsed, programs: Iterable[Programs], encoded: EncodedElements
    ) -> Iterator[Tensor]:
        # Half precision is plenty for a logit, and dreams have tens of millions of them.
        clauses = torch.cat([self._evaluate(group, encoded).half() for group in programs])
        rows = max(1, _TAGS // len(encoded.codes))
        for slots, templates in zip(
            parsed.slots.split(rows), parsed.templates.split(rows), strict=True
        ):
            chances = clauses[slots].float().sigmoid_().masked_fill_(slots[..., None] < 0, 0.5)
            yield self.network.combine(templates, chances)

    def _evaluate(self, programs: Programs, encoded: EncodedElements) -> Tensor:
        count, (elements, places) = len(programs[0]), encoded.codes.shape
        columns = max(1, min(elements, _WORK // places // min(count, 16)))
        rows = max(1, _WORK // (columns * places))
        evaluator, logits = self.network.evaluator, programs[0].new_empty(count, elements)
        for left in range(0, elements, columns):
            some = encoded.at(slice(left, left + columns)).at(None)
            for top in range(0, count, rows):
                group = [program[top : top + rows] for program in programs]
                logits[top : top + rows, left : left + columns] = evaluator(group, some)
        return logits


def _groups(questions: Sequence[Question]) -> list[list[Question]]:
    """Runs of neighbours whose explanations are few enough to be read together."""
    groups: list[list[Question]] = []
    room = 0
    for question in questions:
        if not groups or len(question[0]) > room:
            groups.append([])
            room = _CLAUSES
        groups[-1].append(question)
        room -= len(question[0])
    return groups
