"""The interpreter's network: one evaluator for all clauses, and a truth table for each template."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn

from ..data.elements import EncodedElements
from ..induction.clauses import SLOT, Sentence
from ..induction.syntax import Syntax
from .evaluators.base import Evaluator

_SUREST = 10.0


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


class InterpreterNetwork(nn.Module):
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

    def combine(self, templates: Tensor, chances: Tensor) -> Tensor:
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
