"""The learned interpreter."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import starmap

import numpy as np
import torch
from torch import Tensor

from elframe import Elements, Interpreter
from elframe.arrays import Floats
from elframe.interfaces import Question
from elframe.records import spans

from .blueprint import Blueprint
from .clauses import Sentence
from .evaluator import Programs
from .reader import Parsed, Reader
from .vocabulary import Things

_WORK = 2**14  # Places evaluated at a time: few enough to stay in the processor's cache.
_CLAUSES = 256
_TAGS = 2**17


class LearnedInterpreter(Interpreter):
    """Reads any words, well formed or not, unless they join clauses in a way never seen."""

    def __init__(self, blueprint: Blueprint, reader: Reader) -> None:
        self._blueprint, self._reader = blueprint, reader
        # An exhaustive search brings the same long list again and again, with short ones between.
        self._prepared = lru_cache(maxsize=1)(self._prepare)

    def knows(self, word: str) -> bool:
        return word in self._blueprint.syntax.vocabulary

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
            programs = self._reader.evaluator.read(parsed.spellings)
            sizes = (len(texts) for texts, _ in group)
            for span, (_, elements) in zip(spans(sizes), group, strict=True):
                own, rows = parsed.part(span)
                yield self._answer(own, [[program[rows] for program in programs]], elements)

    def chances(self, sentences: Sequence[Sentence], things: Things) -> Iterator[Tensor]:
        """`probabilities` in the networks' own terms, a few sentences at a time."""
        parsed = self._reader.parse(sentences)
        return self._run(parsed, self._read(parsed), things)

    def _parse(self, explanations: Sequence[str]) -> Parsed:
        return self._reader.parse(list(map(self._blueprint.syntax.vocabulary.encode, explanations)))

    def _prepare(self, explanations: Sequence[str]) -> tuple[Parsed, list[Programs]]:
        parsed, kept = self._parse(explanations), list[Tensor]()
        # Into single blocks: small pieces, kept amid reading's large ones, pin gigabytes of heap.
        for number, programs in enumerate(self._read(parsed)):
            kept = kept or [p.new_empty(len(parsed.spellings), *p.shape[1:]) for p in programs]
            for block, program in zip(kept, programs, strict=True):
                block[number * _CLAUSES :][:_CLAUSES] = program
        return parsed, list(zip(*(block.split(_CLAUSES) for block in kept), strict=True))

    def _answer(self, parsed: Parsed, programs: Iterable[Programs], elements: Elements) -> Floats:
        chances = self._run(parsed, programs, self._blueprint.encode(elements))
        return torch.cat(list(chances)).cpu().numpy()

    def _read(self, parsed: Parsed) -> Iterator[Programs]:
        return map(self._reader.evaluator.read, parsed.spellings.split(_CLAUSES))

    def _run(
        self, parsed: Parsed, programs: Iterable[Programs], things: Things
    ) -> Iterator[Tensor]:
        # Half precision is plenty for a logit, and dreams have tens of millions of them.
        clauses = torch.cat([self._evaluate(group, things).half() for group in programs])
        rows = max(1, _TAGS // len(things.codes))
        for slots, templates in zip(
            parsed.slots.split(rows), parsed.templates.split(rows), strict=True
        ):
            chances = clauses[slots].float().sigmoid_().masked_fill_(slots[..., None] < 0, 0.5)
            yield self._reader.combine(templates, chances)

    def _evaluate(self, programs: Programs, things: Things) -> Tensor:
        count, (elements, places) = len(programs[0]), things.codes.shape
        columns = max(1, min(elements, _WORK // places // min(count, 16)))
        rows = max(1, _WORK // (columns * places))
        logits = things.symbols.new_empty(count, elements)
        for left in range(0, elements, columns):
            some = things.at(slice(left, left + columns)).at(None)
            for top in range(0, count, rows):
                group = [program[top : top + rows] for program in programs]
                logits[top : top + rows, left : left + columns] = self._reader.evaluator(
                    group, some
                )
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
