"""A sketch is a pattern's structure: slots, and how each is joined to the one before."""

from collections.abc import Iterable
from enum import Enum, auto
from typing import NamedTuple

from ..syntax import EMPTY, Pattern, alternate, concatenate, optional
from .slots import Slot


class Joint(Enum):
    NEXT = auto()
    """The slot opens a new group, which may be the slot alone."""
    WITH = auto()
    """It continues the group's last branch."""
    ELSE = auto()
    """It opens another branch of the group."""


class Step(NamedTuple):
    joint: Joint
    slot: Slot
    partial: bool
    """Whether some of the examples that could have filled the slot did not."""
    cost: float
    """Of the joint, and of which examples those were."""


Sketch = tuple[Step, ...]


def fill(sketch: Sketch, patterns: Iterable[Pattern]) -> Pattern:
    """The pattern that has these in the sketch's slots."""
    groups: list[list[list[Pattern]]] = []
    for step, pattern in zip(sketch, patterns, strict=True):
        if step.joint is Joint.WITH:
            groups[-1][0].append(optional(pattern) if step.partial else pattern)
            continue
        # A group has its newest branch first, and an empty one while some example has none.
        earlier = [branch for branch in groups.pop() if branch] if step.joint is Joint.ELSE else []
        groups.append([[pattern], *earlier, *[[]] * step.partial])
    return concatenate(map(_group, groups))


def _group(branches: list[list[Pattern]]) -> Pattern:
    if len(branches) == 1:
        return concatenate(branches[0])
    return alternate(concatenate(branch) if branch else EMPTY for branch in reversed(branches))
