"""The search for a rule's rivals beyond the pool, where a language cannot be listed.

Here a rule's meaning is its tags on the probe, a fixed sample of the pool's elements.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from heapq import heapify, heappop, heappush
from math import inf
from typing import NamedTuple

import numpy as np

from elframe import bits
from elframe.hashing import stream
from elframe.semantics import Semantics
from elframe.toolkit.grammar import Grammar

from .edits import PhraseEdits, WordEdits
from .short_rules import short_rules

PROBE = 1024
EDITS = 100
"""How many new rules are tried for a game. Each must be parsed, which is most of the cost."""
_MOST_EDITED = 8
_CHUNK = 1024


class Rivals(NamedTuple):
    """Where rivals disagree with the true rule, a row for each. Some rows may be empty."""

    on_probe: bits.Words
    on_pool: bits.Words
    """Of those that the probe cannot tell from the true rule."""


class RivalSearch:
    """Finds the short rules once, and the near edits for each game."""

    def __init__(self, semantics: Semantics) -> None:
        self._semantics = semantics
        self.probe = stream("probe").permutation(len(semantics.elements))[:PROBE]
        """The probe's rows in the pool."""
        self._elements = semantics.elements[self.probe]

        self._meanings: dict[str, bytes] = {}
        """Of the pool's rules and the short ones."""
        for members, row in zip(semantics.members, semantics.by_class, strict=True):
            meaning = bits.widen(np.packbits(bits.pick(row, self.probe))).tobytes()
            self._meanings |= dict.fromkeys(members, meaning)

        self._edits: Callable[[str], Iterator[str]]
        if isinstance(language := semantics.environment.language, Grammar):
            productions, pool = language.productions, semantics.rules
            self._edits = PhraseEdits(productions)
            longest = max(map(_length, pool))
            self._meanings |= short_rules(productions, self._interpret, longest, len(pool))
        else:
            self._edits = WordEdits(language)

        self._rules: dict[bytes, list[str]] = defaultdict(list)
        for rule in sorted(self._meanings, key=_length):
            self._rules[self._meanings[rule]].append(rule)
        self._shortest = [rules[0] for rules in self._rules.values()]
        self._lengths = np.array(list(map(_length, self._shortest)))
        # Rows are so short that NumPy is several times faster down the columns.
        self._table = np.asfortranarray(self._stack(self._rules))

    def find(self, index: int) -> Rivals:
        """The rivals of one of the pool's classes."""
        rule = self._semantics.members[index][0]
        truth, length = self._meanings[rule], _length(rule)
        known = self._table ^ self._stack([truth])
        edits = self._near_edits([rule, *self._nearest(known, length)], truth, length + 1)
        twins = [twin for twin in self._rules[truth] if _length(twin) <= length]
        twins += [edit for edit, meaning in edits.items() if meaning == truth]
        edited = self._stack(dict.fromkeys(edits.values())) ^ self._stack([truth])
        on_probe = np.concatenate([known, np.asfortranarray(edited)])
        return Rivals(on_probe, self._on_pool(twins, index))

    def _nearest(self, disagreements: bits.Words, longest: int) -> list[str]:
        """The known rules of up to some length that disagree least with the true one."""
        count = np.searchsorted(self._lengths, longest, side="right")  # They rise.
        order = np.argsort(bits.count_rows(disagreements[:count]).astype(np.uint16), kind="stable")
        return [self._shortest[row] for row in order[:_MOST_EDITED]]

    def _near_edits(self, seeds: list[str], truth: bytes, longest: int) -> dict[str, bytes]:
        """A best-first search: it next edits the rule that is nearest in meaning to the truth."""

        def entry(rule: str, meaning: bytes) -> tuple[int, int, str, bytes]:
            distance = (int.from_bytes(meaning) ^ int.from_bytes(truth)).bit_count()
            return distance, _length(rule), rule, meaning

        queue = [entry(rule, self._meanings[rule]) for rule in seeds]
        heapify(queue)
        found: dict[str, bytes] = {}
        edited: dict[bytes, int] = {}
        while queue and len(found) < EDITS and len(edited) < _MOST_EDITED:
            _, length, rule, meaning = heappop(queue)
            # A sampled rule is often padded, and it is its short form that has the close rivals.
            if length < edited.get(meaning, inf):
                edited[meaning] = length
                new = self._interpret(self._new_edits(rule, longest, found))
                found |= new
                for edit in new.items():
                    heappush(queue, entry(*edit))
        return found

    def _new_edits(self, rule: str, longest: int, found: dict[str, bytes]) -> list[str]:
        """As many as half the budget, so that one rule leaves some of it to the next."""
        new: dict[str, None] = {}
        for edit in self._edits(rule):
            if _length(edit) <= longest and edit not in self._meanings and edit not in found:
                new[edit] = None
                if len(new) == min(EDITS // 2, EDITS - len(found)):
                    break
        return list(new)

    def _on_pool(self, twins: Sequence[str], index: int) -> bits.Words:
        semantics = self._semantics
        truth = bits.widen(semantics.by_class[index : index + 1])
        if len(self.probe) == len(semantics.elements):
            return truth[:0]
        tags = semantics.environment.interpreter.bits(twins, semantics.elements)
        return bits.widen(tags) ^ truth

    def _interpret(self, rules: Sequence[str]) -> dict[str, bytes]:
        """The meaning of each rule on which the interpreter does not abstain."""
        meanings = {rule: self._meanings[rule] for rule in rules if rule in self._meanings}
        new = [rule for rule in rules if rule not in meanings]
        interpreter = self._semantics.environment.interpreter
        for start in range(0, len(new), _CHUNK):
            some = new[start : start + _CHUNK]
            chances = interpreter.probabilities(some, self._elements)
            rows = bits.widen(np.packbits(chances > 0.5, axis=1))
            judged = np.flatnonzero(~np.isnan(chances[:, 0]))
            meanings |= {some[at]: rows[at].tobytes() for at in judged}
        return meanings

    def _stack(self, meanings: Iterable[bytes]) -> bits.Words:
        return np.frombuffer(b"".join(meanings), np.uint64).reshape(-1, -(-len(self.probe) // 64))


def _length(rule: str) -> int:
    return rule.count(" ") + 1
