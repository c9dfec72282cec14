"""Classes where rules are sparse: each holds of so few elements that no one pool shows them all."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from functools import cached_property
from itertools import compress
from typing import Any

import numpy as np

from .elements import Elements
from .environment import Environment, Examples
from .errors import ElframeError
from .hashing import Random, stream
from .interfaces import Interpreter
from .semantics import Classes, Semantics, pool_rules

MAX_SPARSE_RULES = 20_000
_TRIAL = 8


class SparseSemantics(Classes):
    """There is no table of tags. Two rules are told apart by elements that are made for them."""

    def __init__(
        self,
        environment: Environment,
        rules: list[str] | None = None,
        classes: list[int] | None = None,
        notes: Sequence[str] = (),
        one_sided: Sequence[int] | None = None,
    ) -> None:
        """The arguments after the first may be those of an earlier one's `record`."""
        assert environment.examples is not None
        self.examples = environment.examples
        if not rules:
            rules, notes = pool_rules(environment.language, MAX_SPARSE_RULES, "Classes")
        if classes is None:
            found = classify(self.examples, environment.interpreter, rules)
            indices = {rule: index for index, members in enumerate(found) for rule in members}
            classes = [indices[rule] for rule in rules]
        super().__init__(environment, rules, classes, notes)
        self._one_sided = set(
            self._find_one_sided(stream("trial")) if one_sided is None else one_sided
        )

    def record(self) -> dict[str, Any]:
        return super().record() | {"one_sided": sorted(self._one_sided)}

    def varies(self, index: int) -> bool:
        return index not in self._one_sided

    def meaning(self, explanation: str) -> int | str | None:
        """Outside the pool's classes, it is the first such explanation that was asked about."""
        if explanation in self._class_of_rule:
            return self._class_of_rule[explanation]
        try:
            self.environment.language.parse(explanation)
        except ElframeError:
            return None
        alike = self._by_signature[self.examples.signature(explanation)]
        examples = self.examples.draw(explanation, _TRIAL, stream("trial"))
        interpreter = self.environment.interpreter
        if alike and len(examples):
            fitting = (interpreter.tag(alike, examples.elements) == examples.tags).all(axis=1)
        else:
            fitting = np.ones(len(alike), dtype=bool)
        for rival in compress(alike, fitting):
            if not len(counterexamples(self.examples, interpreter, explanation, rival)):
                return self._class_of_rule.get(rival, rival)
        alike.append(explanation)
        return explanation

    @cached_property
    def _by_signature(self) -> dict[Hashable, list[str]]:
        """One rule of each class that has been met."""
        shortest = [members[0] for members in self.members]
        return _group(shortest, map(self.examples.signature, shortest))

    def _find_one_sided(self, random: Random) -> Iterable[int]:
        """The classes that lack two examples of some tag, one for a board and one for a query."""
        for index, members in enumerate(self.members):
            tags = self.examples.draw(members[0], _TRIAL, random).tags
            if not 2 <= np.count_nonzero(tags) <= len(tags) - 2:
                yield index


def semantics_of(environment: Environment, **record: Any) -> Semantics | SparseSemantics:
    """An environment's classes, made afresh or from the `record` of earlier ones."""
    return (SparseSemantics if environment.examples else Semantics)(environment, **record)


def counterexamples(
    examples: Examples, interpreter: Interpreter, rule: str, rival: str
) -> Elements:
    """Elements on which two rules disagree. There are none if they mean the same."""
    elements = examples.contrast(rule, rival)
    if not len(elements):
        return elements
    first, second = interpreter.tag([rule, rival], elements)
    return elements[first != second]


def classify(examples: Examples, interpreter: Interpreter, rules: Sequence[str]) -> list[list[str]]:
    """Different rules in classes, each in the place of its first rule.

    This is partition refinement: what tells two rules of a block apart splits all of that block.
    """
    classes = {rule: [rule] for rule in rules}
    blocks = list(_group(rules, map(examples.signature, rules)).values())
    while blocks:
        if len(block := blocks.pop()) < 2:
            continue
        if len(elements := counterexamples(examples, interpreter, *block[:2])):
            blocks += _group(block, map(bytes, interpreter.bits(block, elements))).values()
        else:
            classes[block[0]] += classes.pop(block.pop(1))
            blocks.append(block)
    return list(classes.values())


def _group(rules: Iterable[str], keys: Iterable[Hashable]) -> dict[Hashable, list[str]]:
    groups = defaultdict(list)
    for rule, key in zip(rules, keys, strict=True):
        groups[key].append(rule)
    return groups
