"""What each preset trains, on what, and for how long."""

from collections.abc import Mapping, Sequence
from math import inf

from attrs import field, frozen

from .sizes import Sizes


@frozen
class Schedule:
    """Training goes on in rounds while the loss improves, and then cools down."""

    steps: int
    """The most steps before the cool-down."""
    batch: int
    """Rules, dreams or elements in a step."""
    rate: float
    decay: float = 0.0
    rounds: int = 12
    gain: float = -inf
    """The share by which the loss must fall within the last three rounds for training to go on."""
    enough: float = 0.0
    """A loss below which there is nothing left to learn."""
    observations: int = 32
    """Of each rule in a step of the interpreter."""
    plain: bool = False
    """The paper's way: Adam at a constant rate, keeping what does best on held-out rules."""

    def is_over(self, losses: Sequence[float]) -> bool:
        """Whether to cool down, after rounds with these losses."""
        if len(losses) >= self.rounds:
            return True
        if len(losses) <= 3:
            return False
        return losses[-1] < self.enough or min(losses[-3:]) > (1 - self.gain) * min(losses[:-3])


@frozen(kw_only=True)
class TaggerRecipe:
    """The empiricists' network."""

    kind: str
    schedule: Schedule
    queries: int
    """For each board in a batch."""
    rule_weight: float
    """What the loss on a word of the rule counts, beside that on a tag."""
    beams: int = 1
    """The width of the search for the conscious empiricist's one guess."""


@frozen(kw_only=True)
class Recipe:
    """The defaults are those of the fast preset."""

    evaluators: Mapping[str, Schedule]
    """The kinds of evaluator that the interpreter may have, and how each is trained."""
    tagger: TaggerRecipe
    sizes: Sizes = field(factory=Sizes)
    own_generator: bool = True
    """Whether the generator has a network of its own, or is the conscious empiricist's decoder."""
    segments: bool = True
    """Whether explanations are cut into clauses."""
    evens_boards: bool = True
    """Whether training boards show a rare tag more often than the data does."""
    held_out_every: int | None = None
    """One in so many training rules is kept for validation."""
    forecasts: bool = False
    """Whether training is slow enough to say first how long it will take."""


FAST = Recipe(
    # No `gain` is asked for: the loss is that of the hardest observations, and can lie flat while
    # the others are being learned.
    evaluators={
        "general": Schedule(1900, batch=64, rate=0.012, decay=0.07, enough=0.015, observations=8),
        "counter": Schedule(steps=3000, batch=48, rate=0.01, decay=0.05, enough=0.03),
        "matcher": Schedule(steps=2100, batch=48, rate=0.005, decay=0.05, enough=0.03),
    },
    tagger=TaggerRecipe(
        kind="weighing",
        schedule=Schedule(steps=1200, batch=24, rate=0.005, decay=0.05),
        queries=32,
        rule_weight=0.1,
    ),
)

# Each row of the paper's table 2 comes to this many steps: 20 epochs of 1438 × 1000 samples.
_EPOCHS = Schedule(20 * 1438 * 1000 // 512, batch=512, rate=3e-4, rounds=20, gain=0, plain=True)

PAPER = Recipe(
    evaluators={"transformer": _EPOCHS},
    tagger=TaggerRecipe(
        kind="transformer", schedule=_EPOCHS, queries=1, rule_weight=100, beams=300
    ),
    own_generator=False,
    segments=False,
    evens_boards=False,
    held_out_every=20,
    forecasts=True,
)

RECIPES = {"fast": FAST, "paper": PAPER}
