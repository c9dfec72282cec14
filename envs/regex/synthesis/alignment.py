"""Aligning the positives: beam searches, from left to right, for the cheapest sketches.

Partial alignments compare by their cost and by an outlook on the rest. The first search allows no
optional part, which keeps it from going astray. Each later one may improve on the best so far.
"""

from collections import defaultdict
from collections.abc import Iterator
from heapq import heappop, heappush, merge
from itertools import accumulate, count
from math import inf, log
from operator import getitem

from ..characters import DIGIT, LOWER, UPPER, members
from .moves import Move, Mover, State
from .sketches import Sketch

_USUAL_EXAMPLES = 12  # With more, each state takes longer, and fewer are expanded.
_MARGIN = 10.0  # How far behind its stage's bar a state may be.
_ALIGNED = 2.0
_PASSES = (20, 50, 30)
"""How many states each search expands."""
_PRICES = {c: log(kind.bit_count()) for kind in (DIGIT, LOWER, UPPER) for c in members(kind)}
_OTHER_PRICE = 1.5

_Path = tuple[Move, ...]
_Prices = list[list[float]]
"""`[examples, places]`: what each character is expected to cost."""


def align(texts: tuple[str, ...]) -> Iterator[tuple[float, Sketch]]:
    """Different sketches that cover all the texts, each after its cost, the cheapest first."""
    mover, scale = Mover(texts), min(1.0, _USUAL_EXAMPLES / len(texts))
    prices = [[_PRICES.get(character, _OTHER_PRICE) for character in text] for text in texts]
    lattices: list[_Lattice] = []
    best: _Path = ()
    for effort in _PASSES:
        lattices.append(_Lattice(mover, prices, best))
        lattices[-1].grow(effort * scale, flat=not best)
        _, found = next(lattices[-1].paths())
        if found == best:
            break
        best, prices = found, _in_hindsight(found)
    seen = set()
    for cost, path in merge(*(lattice.paths() for lattice in lattices), key=lambda pair: pair[0]):
        if (sketch := tuple(move.step for move in path)) not in seen:
            seen.add(sketch)
            yield cost, sketch


def _in_hindsight(path: _Path) -> _Prices:
    """Each character's share in the cost of the move that took it."""
    shares: _Prices = [[] for _ in path[0].places]
    for move in path:
        share = move.cost / (sum(move.places) - sum(map(len, shares)))
        for row, place in zip(shares, move.places, strict=True):
            row += [share] * (place - len(row))
    return shares


class _Lattice:
    """The states that one search reached, and every move between them."""

    def __init__(self, mover: Mover, prices: _Prices, best: _Path) -> None:
        self._mover = mover
        self._outlooks = [list(accumulate(reversed(row), initial=0.0))[::-1] for row in prices]
        self._costs = {mover.start: 0.0}
        self._arrivals: dict[State, list[tuple[State, Move]]] = defaultdict(list)
        self._examples = len(prices)
        stages = self._stage(mover.end) + 1
        self._beams: list[list[tuple[float, State]]] = [[] for _ in range(stages)]
        self._bars = [inf] * stages
        """The least promise of a move that reaches each stage, or that passes it by."""
        self._kept: dict[int, list[State]] = defaultdict(list)
        """The states of the best path so far, which no beam may lose."""
        for state in accumulate(best, mover.after, initial=mover.start):
            self._kept[self._stage(state)].append(state)
        self._expanded = {mover.end}

    def grow(self, effort: float, flat: bool) -> None:
        """Expands about `effort` states. Those compete that have come equally far."""
        for stage, beam in enumerate(self._beams):
            for state in self._kept[stage]:
                self._expand(state, flat)
            width = max(1, round(3 * effort / (len(self._beams) - stage + 2)))
            while beam and (width > 0 or self._stuck(stage)):
                promise, state = heappop(beam)
                if promise > self._bars[stage] + _MARGIN and not self._stuck(stage):
                    break
                if self._expand(state, flat):
                    width, effort = width - 1, effort - 1

    def paths(self) -> Iterator[tuple[float, _Path]]:
        """A* from the end backwards, with each state's cost from the start as the heuristic."""
        order = count()
        waiting: list[tuple[float, int, float, State, _Path]] = [(0.0, 0, 0.0, self._mover.end, ())]
        while waiting:
            _, _, cost, state, path = heappop(waiting)
            if state == self._mover.start:
                yield cost, path
            for before, move in self._arrivals[state]:
                onward = move.cost + cost
                entry = (self._costs[before] + onward, -next(order), onward, before, (move, *path))
                heappush(waiting, entry)

    def _stuck(self, stage: int) -> bool:
        """Whether no path would reach the end if the search left this stage now."""
        return self._mover.end not in self._costs and not any(self._beams[stage + 1 :])

    def _expand(self, state: State, flat: bool) -> bool:
        """Records every move from a state, and says whether the state was new."""
        if state in self._expanded:
            return False
        self._expanded.add(state)
        so_far, stage, bars = self._costs[state], self._stage(state), self._bars
        promise = so_far + sum(map(getitem, self._outlooks, state.places))
        for move in self._mover.moves(state, flat):
            cost, arrival = so_far + move.cost, sum(move.places) // self._examples
            hope = cost + sum(map(getitem, self._outlooks, move.places))
            reached = self._mover.after(state, move)
            self._arrivals[reached].append((state, move))
            if cost < self._costs.get(reached, inf):
                self._costs[reached] = cost
                # What it cost to line the examples up is repaid only later.
                credit = _ALIGNED * self._examples * self._mover.at_sign(reached)
                heappush(self._beams[arrival], (hope - credit, reached))
                bar = max(promise, hope)
                for passed in range(stage, arrival + 1):
                    if bar < bars[passed]:
                        bars[passed] = bar
        return True

    def _stage(self, state: State) -> int:
        return sum(state.places) // self._examples
