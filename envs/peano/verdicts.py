"""What a mental model can say about a sentence."""

from collections.abc import Mapping
from typing import Literal

from attrs import frozen


@frozen
class Verdict:
    """`unrefuted` means only that a search for a counterexample found none."""

    verdict: Literal["true", "false", "unknown", "unrefuted"]
    counterexample: Mapping[str, int] | None = None
    reason: str | None = None


class Undecided(Exception):
    """The model cannot tell, and will not guess. The message completes "unknown, because ..."."""
