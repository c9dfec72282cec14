"""An environment: a universe, a language, and what the one says of the other."""

from collections.abc import Callable, Mapping

from attrs import field, fields, frozen

from .arguments import check_type
from .interfaces import Interpreter, Language, Universe


def _never(explanation: str) -> bool:
    return False


def _by_length(explanation: str) -> str:
    words = len(explanation.split())
    return "short" if words <= 4 else "medium" if words <= 8 else "long"


@frozen(eq=False)
class Environment:
    """The first three fields are all that an environment needs; the rest shape its benchmark."""

    universe: Universe
    language: Language
    interpreter: Interpreter
    """The exact interpreter."""

    kind: Callable[[str], str] = _by_length
    """Names a rule's kind, for the breakdown of scores."""
    kind_shares: Mapping[str, float] = field(factory=dict)
    """The share of training rules and of games that a kind gets. Other kinds split the rest."""
    is_held_out: Callable[[str], bool] = _never
    """Whether a rule has a phrase that training must never show."""
    held_out_share: float = 72 / 1132
    """The share of games that can only be said with such a phrase."""
    is_rival_only: Callable[[str], bool] = _never
    """Whether a rule counts for boards and scores, but is never trained on nor asked for."""
    element_sample: int | None = None
    """How many elements stand in for a universe that cannot be listed, if not the usual number."""

    def __attrs_post_init__(self) -> None:
        for one in fields(Environment):
            check_type(one.name, getattr(self, one.name), one.type)
