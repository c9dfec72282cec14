"""The interpreter that asks a language model for tags."""

from collections.abc import Sequence
from itertools import product
from math import ceil

import numpy as np

from elframe import Elements, Interpreter, Observations, Setup, TrainingSet, Workload
from elframe.arrays import Floats

from .options import InterpreterOptions
from .reading import read_tags
from .role import ChatRole

_AT_ONCE = 1000  # A whole rule list would fill the memory with prompts before `max_calls` told.


class ChatInterpreter(ChatRole, Interpreter):
    """A call tags one batch of elements. It abstains wherever a reply gives no tag."""

    role = "interpreter"

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self._options: InterpreterOptions = setup.options

    def fit(self, training: TrainingSet) -> None:
        super().fit(training)
        self._typical = training.phenomena[0].explanation

    def probabilities(self, explanations: Sequence[str], elements: Elements) -> Floats:
        table = np.full((len(explanations), len(elements)), np.nan, dtype=np.float32)
        rows = [row for row, text in enumerate(explanations) if self._reader.is_plausible(text)]
        size = self._options.batch
        batches = [slice(start, start + size) for start in range(0, len(elements), size)]
        cells = list(product(rows, batches))
        for start in range(0, len(cells), _AT_ONCE):
            part = cells[start : start + _AT_ONCE]
            prompts = [self._prompts.tag(explanations[row], elements[span]) for row, span in part]
            replies = self._client.complete(prompts)
            for cell, prompt, reply in zip(part, prompts, replies, strict=True):
                table[cell] = read_tags("" if reply.fault else reply.text, len(table[cell]))
                self._log(prompt, reply, understood=not np.isnan(table[cell]).any())
        return table

    def knows(self, word: str) -> bool:
        return self._reader.is_familiar(word)

    def _forecast(self, workload: Workload, board: Observations) -> tuple[int, str]:
        size = self._options.batch
        calls = workload.conjectures * ceil(workload.board / size) + ceil(workload.queries / size)
        return calls, self._prompts.tag(self._typical, self._observations.elements[:size])
