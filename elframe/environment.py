"""An environment: a universe, a language, and what the one says of the other."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Mapping

from attrs import field, fields, frozen

from .arguments import check_type
from .elements import Elements
from .hashing import Random, stream
from .interfaces import Interpreter, Language, Universe
from .records import Observations

_CONTRASTED = 256


class Examples(ABC):
    """Elements for a given rule, where those that the universe draws would hardly ever fit it."""

    @abstractmethod
    def draw(self, rule: str, count: int, random: Random) -> Observations:
        """Different elements with their tags, in random order: half matches, half near misses.

        Where one kind runs out the other makes up the count, as far as it can.
        """

    def contrast(self, rule: str, rival: str) -> Elements:
        """Elements of which at least one tells two rules apart, unless they mean the same.

        These are examples of both. Override it where equivalence can be decided.
        """
        random = stream("contrast")
        return Elements.concatenate(
            [self.draw(one, _CONTRASTED, random).elements for one in sorted((rule, rival))]
        )

    def signature(self, rule: str) -> Hashable:
        """Something cheap that rules which mean the same always share, such as a shortest match.

        Only rules with equal signatures are compared. Without it, classes take quadratic time.
        """
        return None


@frozen
class Notation:
    """How people write explanations, where that is not as tokens with spaces between them."""

    name: str
    """What they call one, such as `formula`. It is a key in the JSON of `explain`."""
    write: Callable[[str], str]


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
    examples: Examples | None = None
    """If given, every rule is shown, asked about and compared on elements that are made for it."""
    notation: Notation | None = None
    """If given, `explain` prints explanations in it."""

    def __attrs_post_init__(self) -> None:
        for one in fields(Environment):
            check_type(one.name, getattr(self, one.name), one.type)
