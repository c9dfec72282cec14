"""The states of an alignment, and the steps that lead from one to the next."""

from collections.abc import Iterator
from functools import cache
from itertools import compress, pairwise
from operator import add, getitem, gt
from typing import NamedTuple

from .counts import presence
from .cuts import Cutter, Lengths, Places
from .sketches import Joint, Step
from .slots import Field, Slot

_SLOT, _OPTIONAL, _GROUP, _BRANCH = 1.5, 1.5, 0.3, 2.5
"""The prior's costs of structure."""
_SEAM, _BURIED = 3.5, 6.0
"""The costs of a cut within a number or a word, and of a delimiter without its own slot."""
_VOWEL_SHARE, _AMONG_WORDS = 0.3, 18.0
"""What marks real words, and what an optional part or a ragged cut costs more among them."""

Rows = tuple[bool, ...]
"""Some of the examples. The empty tuple is none of them."""


class State(NamedTuple):
    places: Places
    branch: Rows = ()
    """The examples that took the open group's last branch."""
    waiting: Rows = ()
    """The examples that have taken none of its branches."""


class Move(NamedTuple):
    cost: float
    """Of the step, and of its slot's best reading."""
    step: Step
    places: Places
    rows: Rows
    """The examples that fill the slot."""


class Mover:
    def __init__(self, texts: tuple[str, ...]) -> None:
        self.start, self.end = State((0,) * len(texts)), State(tuple(map(len, texts)))
        self._texts, self._cutter = texts, Cutter(texts)
        self._seams, self._delimiters = list(map(_seams, texts)), _delimiters(texts)
        signs = [["" if c.isalnum() else c for c in text] for text in texts]
        self._ahead, self._behind = [[*row, ""] for row in signs], [["", *row] for row in signs]
        self._wordy = _wordy(texts)
        self._everyone = (True,) * len(texts)
        self._cuts, self._moves = cache(self._cutter.cuts), cache(self._find_moves)
        self._field = cache(lambda pieces: (field := Field(pieces), field.cost()))

    def moves(self, state: State, flat: bool) -> Iterator[Move]:
        """With `flat`, only those in which every example fills the slot, unless it is empty."""
        yield from self._moves(state.places, Joint.NEXT, self._everyone, flat)
        for joint, scope in ((Joint.WITH, state.branch), (Joint.ELSE, state.waiting)):
            if scope:
                yield from self._moves(state.places, joint, scope, flat)

    def after(self, state: State, move: Move) -> State:
        joint = move.step.joint
        if move.places == self.end.places:
            return self.end
        if joint is Joint.WITH:
            return State(move.places, state.branch, state.waiting)
        if move.step.partial:
            scope = state.waiting if joint is Joint.ELSE else self._everyone
            return State(move.places, move.rows, tuple(map(gt, scope, move.rows)))
        return State(move.places, move.rows if joint is Joint.ELSE else ())

    def at_sign(self, state: State) -> bool:
        """Whether one and the same sign comes next in every example, or came last."""
        sides = (set(map(getitem, signs, state.places)) for signs in (self._ahead, self._behind))
        return any(len(side) == 1 and "" not in side for side in sides)

    def _find_moves(self, places: Places, joint: Joint, scope: Rows, flat: bool) -> list[Move]:
        ends, could, moves = self.end.places, sum(scope), []
        starts = tuple(p if part else end for p, part, end in zip(places, scope, ends, strict=True))
        for lengths, slot, cost in self._slots(starts, flat):
            rows = tuple(map(bool, lengths))
            joining = _joining(joint, sum(rows), could) + self._awkwardness(starts, lengths, slot)
            step = Step(joint, slot, rows != scope, joining)
            moves.append(Move(joining + cost, step, tuple(map(add, places, lengths)), rows))
        return moves

    def _awkwardness(self, starts: Places, lengths: Lengths, slot: Slot) -> float:
        """People cut between kinds of character, and at every delimiter."""
        ends = list(compress(map(add, starts, lengths), lengths))
        seams = sum(map(getitem, compress(self._seams, lengths), ends)) / len(ends)
        cost = _SEAM * seams
        if self._wordy and (0 < seams < 1 or not all(lengths)):
            cost += _AMONG_WORDS
        if self._delimiters and isinstance(slot, Field):
            joined = "".join(slot.pieces)
            buried = (d for d in self._delimiters if joined.strip(d) or not all(lengths))
            cost += _BURIED * sum(map(joined.count, buried))
        return cost

    def _slots(self, starts: Places, flat: bool) -> Iterator[tuple[Lengths, Slot, float]]:
        absent = self._texts.count("") if flat else len(starts)
        for lengths in self._cuts(starts):
            if lengths.count(0) <= absent:
                cut = zip(self._texts, starts, lengths, strict=True)
                yield lengths, *self._field(tuple([text[p : p + n] for text, p, n in cut if n]))
        for lengths, loop in self._cutter.loops(starts):
            if lengths.count(0) <= absent:
                yield lengths, loop, loop.cost()


def _seams(text: str) -> list[bool]:
    """Whether each place is between two digits, or two letters of one case."""
    tests = (str.isdigit, str.islower, str.isupper)
    inner = [any(test(left) and test(right) for test in tests) for left, right in pairwise(text)]
    return [False, *inner, False]


def _delimiters(texts: tuple[str, ...]) -> list[str]:
    """The signs of which every example has equally many."""
    signs = sorted(sign for sign in set(texts[0]) if not sign.isalnum())
    return [sign for sign in signs if len({text.count(sign) for text in texts}) == 1]


def _wordy(texts: tuple[str, ...]) -> bool:
    """Whether the examples are mostly real words. Random letters have few vowels.

    Words have many regularities that their pattern's author would not care to state.
    """
    joined = "".join(texts)
    letters, vowels = sum(map(str.islower, joined)), sum(map(joined.count, "aeiou"))
    return 2 * letters > len(joined) and vowels > _VOWEL_SHARE * letters


def _joining(joint: Joint, did: int, could: int) -> float:
    """The cost of a joint, and of which examples filled its slot."""
    cost = _SLOT + (_BRANCH if joint is Joint.ELSE else _GROUP if joint is Joint.WITH else 0)
    return cost + (_OPTIONAL + presence(did, could) if did < could else 0)
