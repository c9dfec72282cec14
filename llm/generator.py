"""The generator that asks a language model for conjectures, and shows it what refuted them."""

from collections.abc import Mapping, Sequence
from weakref import WeakKeyDictionary

import numpy as np

from elframe import Conjecture, ConjectureGenerator, Observations, Setup, Workload
from elframe.records import alternate
from elframe.search.criticism import LEADERS, hits

from .options import GeneratorOptions
from .prompts import Refutation
from .replies import CUT_OFF, Reply
from .role import ChatRole

_COUNTEREXAMPLES = 4


class ChatGenerator(ChatRole, ConjectureGenerator):
    role = "generator"

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self._options: GeneratorOptions = setup.options
        self._revisions: WeakKeyDictionary[Observations, int] = WeakKeyDictionary()

    def stages(self, budget: int) -> Sequence[int]:
        return [min(self._options.proposals, budget)]

    def propose(self, boards: Sequence[Observations], count: int) -> list[Sequence[str]]:
        self._revisions.update(dict.fromkeys(boards, 0))
        prompts = [self._prompts.propose(board, count) for board in boards]
        replies = self._client.complete(prompts)
        return [self._read(*call)[:count] for call in zip(prompts, replies, strict=True)]

    def revise(self, board: Observations, refuted: Sequence[Conjecture]) -> Sequence[str]:
        wrong = [one.explanation for one in refuted if one.hits < len(board)][:LEADERS]
        done, count = self._revisions.get(board, 0), self._options.proposals
        if not wrong or done >= self._options.revisions:
            return ()
        self._revisions[board] = done + 1
        prompt = self._prompts.propose(board, count, [self._refute(one, board) for one in wrong])
        return self._read(prompt, self._complete(prompt))[:count]

    def cost(self, count: int) -> Mapping[str, float]:
        """Nothing beyond the calls and tokens, which are counted as they are spent."""
        return {}

    revision_cost = cost

    def _refute(self, explanation: str, board: Observations) -> Refutation:
        [chances] = self._interpreter.probabilities([explanation], board.elements)
        missed = board[~hits(chances, board.tags) & ~np.isnan(chances)]
        return Refutation(explanation, missed[alternate(missed.tags)[:_COUNTEREXAMPLES]])

    def _read(self, prompt: str, reply: Reply) -> list[str]:
        text = "" if reply.fault else reply.text
        if reply.fault == CUT_OFF:  # The whole lines of a list are still worth a try.
            text = reply.text.rpartition("\n")[0]
        conjectures = self._reader.explanations(text)
        self._log(prompt, reply, understood=any(map(self._is_readable, conjectures)))
        return conjectures

    def _forecast(self, workload: Workload, board: Observations) -> tuple[int, str]:
        calls = (workload.questions + 1) * (self._options.revisions + 1)
        return calls, self._prompts.propose(board, self._options.proposals)
