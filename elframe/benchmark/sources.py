"""Where a rule's observations come from: the pool of elements, or the rule's own examples."""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from elframe import bits
from elframe.arrays import Ints
from elframe.hashing import Random, stream
from elframe.records import Observations
from elframe.semantics import MAX_ELEMENTS, Semantics
from elframe.sparse import SparseSemantics

from .boards import build_board, draw_distinct, draw_others
from .rivals.search import RivalSearch

OBSERVATIONS, QUERIES = 1000, 1176
_SPOT_CHECKS = 256


class PoolSource:
    """Uniform observations and queries, and representative boards."""

    observations, queries = OBSERVATIONS, QUERIES
    notes: tuple[str, ...] = ()

    def __init__(self, semantics: Semantics) -> None:
        self._semantics, self.elements = semantics, len(semantics.elements)

    def observe(self, index: int, count: int, random: Random) -> Observations:
        return self._observe(index, draw_distinct(self.elements, count, random))

    def game(
        self, index: int, board: int, queries: int, random: Random
    ) -> tuple[Observations, Observations]:
        """A board, and the queries with their tags."""
        shown = build_board(self._semantics, index, board, random, self._search)
        asked = draw_others(self.elements, queries, shown, random)
        return self._observe(index, shown), self._observe(index, asked)

    def strays(self, wordings: Sequence[tuple[str, int]]) -> Iterator[tuple[str, int]]:
        """Those that a spot check finds to differ from their class."""
        semantics, rows = self._semantics, stream("wordings").choice(self.elements, _SPOT_CHECKS)
        texts = [text for text, _ in wordings]
        tags = semantics.environment.interpreter.tag(texts, semantics.elements[rows])
        for (text, index), found in zip(wordings, tags, strict=True):
            if (found != bits.pick(semantics.by_class[index], rows)).any():
                yield text, index

    @cached_property
    def _search(self) -> RivalSearch | None:
        return RivalSearch(self._semantics) if self._semantics.rules_sampled else None

    def _observe(self, index: int, rows: Ints) -> Observations:
        tags = bits.pick(self._semantics.by_class[index], rows)
        return Observations(self._semantics.elements[rows], tags)


class ExampleSource:
    """Each rule's own matches and near misses, of which it may have fewer than are asked for."""

    observations, queries = 200, 200  # Fewer will do, since half are true and the rest nearly so.
    notes = ("Boards are drawn from each rule's matches and near misses, so rivals may fit.",)
    elements = MAX_ELEMENTS

    def __init__(self, semantics: SparseSemantics) -> None:
        self._semantics = semantics

    def observe(self, index: int, count: int, random: Random) -> Observations:
        return self._semantics.examples.draw(self._semantics.members[index][0], count, random)

    def game(
        self, index: int, board: int, queries: int, random: Random
    ) -> tuple[Observations, Observations]:
        """The board has each tag equally often, but leaves half of a scarce tag to the queries."""
        drawn = self.observe(index, board + queries, random)
        scarce, common = sorted((np.flatnonzero(drawn.tags == tag) for tag in (1, 0)), key=len)
        few = min(board, len(scarce) + 1) // 2
        many = min(board - few, (len(common) + 1) // 2)
        shown = random.permutation(np.concatenate([scarce[:few], common[:many]]))
        return drawn[shown], drawn[np.delete(np.arange(len(drawn)), shown)[:queries]]

    def strays(self, wordings: Sequence[tuple[str, int]]) -> Iterator[tuple[str, int]]:
        """Those that differ from their class."""
        return ((text, i) for text, i in wordings if self._semantics.class_of(text) != i)
