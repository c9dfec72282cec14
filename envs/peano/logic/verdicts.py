"""What a mental model can say about a sentence."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Literal

from attrs import frozen

from .syntax import Formula


@frozen
class Verdict:
    """`unrefuted` means only that a search for a counterexample found none."""

    verdict: Literal["true", "false", "unknown", "unrefuted"]
    counterexample: Mapping[str, int] | None = None
    witness: Mapping[str, int] | None = None
    reason: str | None = None


class Undecided(Exception):
    """The model cannot tell, and will not guess. The message completes "unknown, because ..."."""


class Judge(ABC):
    """A way of quantifying."""

    @abstractmethod
    def decide(self, sentence: Formula) -> Verdict:
        """As `judge`, but may raise `Undecided`."""

    def judge(self, sentence: Formula) -> Verdict:
        try:
            return self.decide(sentence)
        except Undecided as reason:
            return Verdict("unknown", reason=str(reason))
