"""Every rule's tag for every element, and the equivalence classes that follow."""

import gc
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import Any

import numpy as np

from . import bits
from .arrays import Bits, Bools, Ints
from .elements import Element, Elements
from .environment import Environment
from .errors import ElframeError
from .hashing import stream
from .interfaces import Language

MAX_RULES = 60_000
MAX_ELEMENTS = 2**17
_CHUNK = 1024
_MOST_AHEAD = 20_000  # Elements whose columns are kept beside the table.


@contextmanager
def rarer_collections() -> Iterator[None]:
    """Parsing makes so many objects that collecting garbage would take a third of the time.

    It is not stopped altogether, since an interpreter may leave large arrays in cycles.
    """
    thresholds = gc.get_threshold()
    gc.set_threshold(thresholds[0] and max(thresholds[0], 10_000))
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)


def pool_rules(language: Language, most: int, what: str) -> tuple[list[str], list[str]]:
    """All the rules, or else a sample and a note that says `what` comes from it."""
    if (rules := language.enumerate(most)) is not None:
        return rules, []
    rules = sorted(set(language.sample(most, stream("rules"))))
    return rules, [f"{what} come from a sample of {len(rules):,} rules."]


class Classes(ABC):
    """A pool of rules, in classes that mean the same. A class is known by its index."""

    def __init__(
        self, environment: Environment, rules: list[str], classes: list[int], notes: Sequence[str]
    ) -> None:
        self.environment, self.rules = environment, rules
        self.notes, self._rule_notes = list(notes), list(notes)
        self.rules_sampled = bool(notes)
        """Whether the language has more rules than the pool."""
        self._class_of_rule = dict(zip(rules, classes, strict=True))

        self.members: list[list[str]] = [[] for _ in range(max(classes, default=-1) + 1)]
        """Each class's rules, shortest first."""
        for rule in sorted(rules, key=lambda rule: rule.count(" ")):
            self.members[self._class_of_rule[rule]].append(rule)

    def record(self) -> dict[str, Any]:
        classes = [self._class_of_rule[rule] for rule in self.rules]
        return {"rules": self.rules, "classes": classes, "notes": self._rule_notes}

    @abstractmethod
    def varies(self, index: int) -> bool:
        """Whether a class has elements of both tags, and so can be trained on or asked for."""

    @abstractmethod
    def meaning(self, explanation: str) -> Hashable:
        """A value that just the explanations with the same tags share. None if ill formed.

        For a class of the pool it is the index.
        """

    def class_of(self, explanation: str) -> int | None:
        """The explanation's class, or None if it is ill formed or means what no rule does."""
        meaning = self.meaning(explanation)
        return meaning if isinstance(meaning, int) else None

    def equivalent(self, first: str, second: str) -> bool:
        """Whether both are well formed and mean the same, be they in the pool of rules or not."""
        meaning = self.meaning(first)
        return meaning is not None and meaning == self.meaning(second)


class Semantics(Classes):
    """What a pool of rules says of a pool of elements. A pool is a sample only if it must be.

    Rules with the same tags on the whole pool form a class.
    """

    def __init__(
        self,
        environment: Environment,
        rules: list[str] | None = None,
        classes: list[int] | None = None,
        notes: Sequence[str] = (),
    ) -> None:
        """The arguments after the first may be those of an earlier one's `record`."""
        self.environment, universe = environment, environment.universe
        if not rules:
            rules, notes = pool_rules(environment.language, MAX_RULES, "Rivals and classes")
        elements = universe.enumerate(MAX_ELEMENTS)
        self.sampled = elements is None
        """Whether the universe has more elements than the pool."""
        if elements is None:
            count = environment.element_sample or MAX_ELEMENTS
            elements = universe.sample(count, stream("elements")).unique()
        self.elements = elements
        if classes is None:
            classes, self.by_class = self._classify(rules)
        super().__init__(environment, rules, classes, notes)
        if self.sampled:
            self.notes.append(f"Equivalence rests on a sample of {len(elements):,} elements.")

    @cached_property
    def by_class(self) -> Bits:
        """`[classes, elements / 8]`, each row padded to whole words."""
        table = self._new_table(len(self.members))
        for index, row in enumerate(self._each_row([members[0] for members in self.members])):
            table[index] = row
        return table

    @cached_property
    def by_element(self) -> Bits:
        """`[elements, classes / 8]`, each row padded to whole words."""
        return bits.transpose(self.by_class)[: len(self.elements)]

    @cached_property
    def weights(self) -> Ints:
        """How many elements each class holds of."""
        return np.asarray(np.bitwise_count(bits.widen(self.by_class)).sum(axis=1, dtype=np.int64))

    def tags(self, index: int) -> Bools:
        """A class's tag for each element of the pool."""
        return bits.unpack(self.by_class[index], len(self.elements))

    def varies(self, index: int) -> bool:
        return bool(0 < self.weights[index] < len(self.elements))

    def meaning(self, explanation: str) -> int | bytes | None:
        if explanation in self._class_of_rule:
            return self._class_of_rule[explanation]
        try:
            [row] = self._rows([explanation])
        except ElframeError:
            return None
        alike = np.flatnonzero(self.weights == np.bitwise_count(row).sum())
        return next((int(i) for i in alike if np.array_equal(self.by_class[i], row)), row.tobytes())

    def columns(self, elements: Elements) -> Bits:
        """As `by_element`, for any elements of the universe, in the pool or not."""
        rows = self.locate(elements)
        columns = self.by_element.take(rows, axis=0)
        if len(outside := np.flatnonzero(rows < 0)):
            ready = [self._ahead[one] for one in elements[outside] if one in self._ahead]
            whole = len(ready) == len(outside)
            columns[outside] = np.array(ready) if whole else self._tag_outside(elements[outside])
        return columns

    def tag_ahead(self, batches: Sequence[Elements]) -> None:
        """Readies `columns` for small batches, each of which would take a pass over all rules."""
        if 0 < sum(map(len, batches)) <= _MOST_AHEAD:
            elements = Elements.concatenate(batches).unique()
            if len(outside := elements[self.locate(elements) < 0]):
                self._ahead.update(zip(outside, self._tag_outside(outside), strict=True))

    @cached_property
    def _ahead(self) -> dict[Element, Bits]:
        return {}

    def _tag_outside(self, elements: Elements) -> Bits:
        shortest = [members[0] for members in self.members]
        packed = self.environment.interpreter.bits(shortest, elements)
        return bits.transpose(packed)[: len(elements)]

    def locate(self, elements: Elements) -> Ints:
        """Each element's index in the pool, or -1."""
        pool = self.elements
        recoded = Elements(pool.alphabet, elements.recode(pool.alphabet, pool.places))
        order, hashes = self._sorted_hashes
        wanted = self._hash(recoded.codes)
        # Searches in rising order find the table still in the processor's cache.
        rising, rows = np.argsort(wanted), np.empty(len(elements), dtype=np.int64)
        rows[rising] = order.take(np.searchsorted(hashes, wanted[rising]), mode="clip")
        found = pool[rows].keys() == recoded.keys()
        return np.where(found & (recoded.lengths == elements.lengths), rows, -1)

    def _classify(self, rules: list[str]) -> tuple[list[int], Bits]:
        """Each rule's class, and the classes' rows."""
        # Room for a class to each rule. The part that is never written takes up no memory.
        table, classes, count = self._new_table(len(rules)), [], 0
        by_hash: dict[int, list[int]] = defaultdict(list)
        for row in self._each_row(rules):
            candidates = by_hash[hash(content := row.tobytes())]
            classes.append(next((i for i in candidates if table[i].tobytes() == content), count))
            if classes[-1] == count:
                table[count] = row
                candidates.append(count)
                count += 1
        return classes, table[:count]

    def _new_table(self, rows: int) -> Bits:
        return np.empty((rows, -(-len(self.elements) // 64) * 8), dtype=np.uint8)

    def _each_row(self, rules: Sequence[str]) -> Iterator[Bits]:
        for start in range(0, len(rules), _CHUNK):
            yield from self._rows(rules[start : start + _CHUNK])

    @cached_property
    def _sorted_hashes(self) -> tuple[Ints, Ints]:
        hashes = self._hash(self.elements.codes)
        order = np.argsort(hashes)
        return order, hashes[order]

    @cached_property
    def _multipliers(self) -> Ints:
        return stream("hash").randint(2**63, size=self.elements.places, dtype=np.int64)

    def _hash(self, codes: Ints) -> Ints:
        return np.asarray(codes @ self._multipliers)

    @rarer_collections()
    def _rows(self, rules: Sequence[str]) -> Bits:
        packed = self.environment.interpreter.bits(rules, self.elements)
        return bits.widen(packed).view(np.uint8)
