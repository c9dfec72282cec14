"""A special interpreter: an evaluator of clauses, and a truth table for each template."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import torch
from torch import Tensor, nn

from elframe.records import spans

from ..data.elements import EncodedElements
from ..induction.clauses import SLOT, Sentence
from ..induction.syntax import Syntax
from .evaluators.base import Evaluator, Programs
from .network import EncodedQuestion, InterpreterNetwork

_SUREST = 10.0
_WORK = 2**14  # Places evaluated at a time: few enough to stay in the processor's cache.
_CLAUSES = 256
_TAGS = 2**17


class Parsed(NamedTuple):
    """Sentences, cut up."""

    word_ids: Tensor
    """`[clauses, words]`: each different clause once."""
    slots: Tensor
    """`[sentences, slots]`: rows of `word_ids`, or -1 where a sentence has fewer clauses."""
    templates: Tensor
    """`[sentences]`, with -1 for a template that training never showed."""

    def at(self, rows: Tensor) -> "Parsed":
        return Parsed(self.word_ids, self.slots[rows], self.templates[rows])

    def part(self, span: slice) -> tuple["Parsed", Tensor]:
        """Some sentences with just their own clauses, and the rows that those have here."""
        slots = self.slots[span]
        rows, renumbered = slots.where(slots >= 0, slots[:, :1]).unique(return_inverse=True)
        own = Parsed(self.word_ids[rows], renumbered.where(slots >= 0, -1), self.templates[span])
        return own, rows


class ClauseNetwork(InterpreterNetwork):
    expense = 0.25

    def __init__(self, syntax: Syntax, evaluator: Evaluator) -> None:
        super().__init__()
        self.evaluator, self._segmenter = evaluator, syntax.segmenter
        self._templates = {template: index for index, template in enumerate(syntax.templates)}
        counts = torch.tensor([template.count(SLOT) for template in self._templates])[:, None]
        self._slots = int(counts.max())
        # Every table starts as a vote. Its sure corners fix which way round a clause is true.
        cases = torch.arange(2**self._slots)
        votes = sum((cases >> slot & 1) * (slot < counts) for slot in range(self._slots))
        self.tables = nn.Parameter(4.0 * (2 * votes / counts - 1)[..., None])
        # An exhaustive search brings the same long list again and again, with short ones between.
        self._prepared = lru_cache(maxsize=1)(self._prepare)

    def anneal(self, annealing: float) -> None:
        self.evaluator.noise = max(0, 1.25 * annealing - 0.25)

    def parse(self, sentences: Sequence[Sentence]) -> Parsed:
        rows: dict[Sentence, int] = {}
        slots, templates = [], []
        for sentence in sentences:
            template, clauses = self._segmenter.cut(sentence)
            found = [rows.setdefault(clause, len(rows)) for clause in clauses[: self._slots]]
            slots.append(found + [-1] * (self._slots - len(found)))
            templates.append(self._templates.get(template, -1))
        tensors = (
            self.evaluator.tokenise(list(rows) or [()]),
            torch.tensor(slots),
            torch.tensor(templates),
        )
        return Parsed(*(tensor.to(self.tables.device) for tensor in tensors))

    def forward(self, parsed: Parsed, encoded: EncodedElements) -> Tensor:
        """`[sentences, elements]` logits, where each sentence has elements of its own."""
        filled = owners, _ = (parsed.slots >= 0).nonzero(as_tuple=True)
        programs = self.evaluator.encode(parsed.word_ids[parsed.slots[filled]])
        found = self.evaluator(programs, encoded.at(owners))
        # A bound with slow tails lets a clause that is surely wrong still learn through a table.
        found = found / (1 + found.abs() / _SUREST)
        logits = found.new_zeros(*parsed.slots.shape, found.shape[1]).index_put(filled, found)
        tables = self._odds(parsed.templates)
        true, false = _combine(torch.stack([tables, -tables]).sigmoid(), logits.sigmoid()).log()
        return torch.sub(true, false)

    def chances(self, sentences: Sequence[Sentence], encoded: EncodedElements) -> Iterator[Tensor]:
        parsed = self.parse(sentences)
        return self._run(parsed, self._encode(parsed), encoded)

    def answer(self, sentences: Sequence[Sentence], encoded: EncodedElements) -> Tensor:
        prepare = self._prepared if len(sentences) > 4096 else self._prepare
        return torch.cat(list(self._run(*prepare(tuple(sentences)), encoded)))

    def each(self, questions: Sequence[EncodedQuestion]) -> Iterator[Tensor]:
        """Reading a clause costs more than running it on a board, so many are read at once."""
        for group in _groups(questions):
            if len(group) == 1:
                yield self.answer(*group[0])
                continue
            parsed = self.parse([sentence for sentences, _ in group for sentence in sentences])
            programs = self.evaluator.encode(parsed.word_ids)
            sizes = (len(sentences) for sentences, _ in group)
            for span, (_, encoded) in zip(spans(sizes), group, strict=True):
                own, rows = parsed.part(span)
                yield torch.cat(list(self._run(own, [[p[rows] for p in programs]], encoded)))

    def _prepare(self, sentences: Sequence[Sentence]) -> tuple[Parsed, list[Programs]]:
        parsed, kept = self.parse(sentences), list[Tensor]()
        # Into single blocks: small pieces, kept amid reading's large ones, pin gigabytes of heap.
        for number, programs in enumerate(self._encode(parsed)):
            kept = kept or [p.new_empty(len(parsed.word_ids), *p.shape[1:]) for p in programs]
            for block, program in zip(kept, programs, strict=True):
                block[number * _CLAUSES :][:_CLAUSES] = program
        return parsed, list(zip(*(block.split(_CLAUSES) for block in kept), strict=True))

    def _encode(self, parsed: Parsed) -> Iterator[Programs]:
        return map(self.evaluator.encode, parsed.word_ids.split(_CLAUSES))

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
            yield self._combined(templates, chances)

    def _evaluate(self, programs: Programs, encoded: EncodedElements) -> Tensor:
        count, (elements, places) = len(programs[0]), encoded.codes.shape
        columns = max(1, min(elements, _WORK // places // min(count, 16)))
        rows = max(1, _WORK // (columns * places))
        evaluator, logits = self.evaluator, programs[0].new_empty(count, elements)
        for left in range(0, elements, columns):
            some = encoded.at(slice(left, left + columns)).at(None)
            for top in range(0, count, rows):
                group = [program[top : top + rows] for program in programs]
                logits[top : top + rows, left : left + columns] = evaluator(group, some)
        return logits

    def _combined(self, templates: Tensor, chances: Tensor) -> Tensor:
        """`[sentences, elements]` chances from the clauses' `[sentences, slots, elements]`."""
        combined = _combine(self._odds(templates).sigmoid(), chances)
        return combined.masked_fill_(templates[:, None] < 0, torch.nan)

    def _odds(self, templates: Tensor) -> Tensor:
        """Scaled up, since entries have far to go at the same rate as all other weights."""
        return 3 * self.tables[templates]


def _combine(tables: Tensor, chances: Tensor) -> Tensor:
    """The expected entry of `[..., sentences, cases, 1]` tables, slot 0 being the lowest bit."""
    for chance in chances.split(1, dim=1):
        tables = torch.lerp(tables[..., 0::2, :], tables[..., 1::2, :], chance)
    return tables[..., 0, :]


def _groups(questions: Sequence[EncodedQuestion]) -> list[list[EncodedQuestion]]:
    """Runs of neighbours whose sentences are few enough to be read together."""
    groups: list[list[EncodedQuestion]] = []
    room = 0
    for question in questions:
        if not groups or len(question[0]) > room:
            groups.append([])
            room = _CLAUSES
        groups[-1].append(question)
        room -= len(question[0])
    return groups
