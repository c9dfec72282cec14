"""Dividing an environment's classes among validation, training and test."""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from functools import cached_property
from itertools import pairwise
from typing import TypeVar

from attrs import frozen

from elframe.hashing import Random, stream
from elframe.semantics import Classes

RULES, VALIDATION_GAMES, TEST_GAMES = 1438, 500, 1132

T = TypeVar("T")
Group = TypeVar("Group", bound=Hashable)


@frozen
class RuleClass:
    """A class that can be a game, with the rules that may say it, shortest first."""

    index: int
    rules: tuple[str, ...]
    kind: str
    held_out: bool


class Splits:
    """The validation classes, which no seed changes, and each seed's rules and test classes."""

    def __init__(self, semantics: Classes) -> None:
        self._environment = environment = semantics.environment
        self._classes = []
        for index, members in enumerate(semantics.members):
            rules = [rule for rule in members if not environment.is_rival_only(rule)]
            if rules and semantics.varies(index):
                plain = [rule for rule in rules if not environment.is_held_out(rule)]
                said = tuple(plain or rules)
                self._classes.append(RuleClass(index, said, environment.kind(said[0]), not plain))
        plain_classes = sum(not rule_class.held_out for rule_class in self._classes)
        self.scale = min(1.0, plain_classes / (RULES + VALIDATION_GAMES + TEST_GAMES))
        """The share of the usual sizes that the environment has classes for."""

    @cached_property
    def validation(self) -> list[RuleClass]:
        count = int(VALIDATION_GAMES * self.scale)
        return self._draw_games(self._classes, count, count, stream("validation"))

    def training(self, seed: int) -> list[tuple[str, int]]:
        """Every rule that may be trained on, with its class. A training set is a prefix."""
        reserved = {rule_class.index for rule_class in self.validation}
        allowed = [
            (rule, rule_class.index)
            for rule_class in self._classes
            if not rule_class.held_out and rule_class.index not in reserved
            for rule in rule_class.rules
        ]
        shuffled = _shuffle(allowed, stream(seed, "training"))
        kinds = [self._environment.kind(rule) for rule, _ in shuffled]
        ordered = _interleave(shuffled, kinds, self._environment.kind_shares)
        # Reworded first, so that it is the words which a solver will see that are covered.
        reword, random = self._environment.language.reword, stream(seed, "wordings")
        worded = [(reword(rule, random), index) for rule, index in ordered]
        kinds = [self._environment.kind(rule) for rule, _ in ordered]
        return [worded[place] for place in _cover_first([rule for rule, _ in worded], kinds)]

    def test(self, seed: int, trained: Iterable[int], at_least: int) -> list[RuleClass]:
        """The usual number of test classes, or `at_least` if more, as far as there are any."""
        taken = {*trained, *(rule_class.index for rule_class in self.validation)}
        free = [rule_class for rule_class in self._classes if rule_class.index not in taken]
        usual = int(TEST_GAMES * self.scale)
        return self._draw_games(free, usual, max(usual, at_least), stream(seed, "test"))

    def _draw_games(
        self, classes: Sequence[RuleClass], usual: int, count: int, random: Random
    ) -> list[RuleClass]:
        shuffled = _shuffle(classes, random)
        groups = []
        for held_out in (False, True):
            group = [rule_class for rule_class in shuffled if rule_class.held_out == held_out]
            groups += _interleave(group, [c.kind for c in group], self._environment.kind_shares)
        shares = {True: self._environment.held_out_share}
        ordered = _interleave(groups, [rule_class.held_out for rule_class in groups], shares)
        return _shuffle(ordered[:usual], random) + ordered[usual:count]


def _cover_first(rules: Sequence[str], kinds: Sequence[str]) -> list[int]:
    """An order that opens with the first rule with each word and kind, then with each word pair."""
    words: dict[Hashable, int] = {}
    pairs: dict[Hashable, int] = {}
    for position, (rule, kind) in enumerate(zip(rules, kinds, strict=True)):
        tokens = rule.split()
        for word in (*tokens, ("kind", kind)):
            words.setdefault(word, position)
        for pair in pairwise(tokens):
            pairs.setdefault(pair, position)
    return list(dict.fromkeys([*words.values(), *pairs.values(), *range(len(rules))]))


def _shuffle(items: Sequence[T], random: Random) -> list[T]:
    return [items[position] for position in random.permutation(len(items))]


def _interleave(
    items: Sequence[T], groups: Sequence[Group], shares: Mapping[Group, float]
) -> list[T]:
    """Reorders items so that each group in `shares` has its share of every prefix, while it lasts.

    The other groups keep their order and fill the rest.
    """
    rest = 1 - sum(shares.values())
    seen: Counter[Hashable] = Counter()
    due = []
    for group in groups:
        name, share = (group, shares[group]) if group in shares else (None, rest)
        seen[name] += 1
        due.append((seen[name] - 0.5) / max(share, 1e-9))
    return [items[position] for position in sorted(range(len(items)), key=due.__getitem__)]
