"""Quick draws of elements and rules, for work that needs no table of all meanings."""

from collections.abc import Sequence

from elframe.elements import Elements
from elframe.environment import Examples
from elframe.hashing import Random
from elframe.interfaces import Language, Universe
from elframe.semantics import MAX_ELEMENTS, MAX_RULES


def some_elements(universe: Universe, count: int, random: Random) -> Elements:
    """Up to `count` different elements, in random order. They are all that exist, if those fit."""
    if (elements := universe.enumerate(MAX_ELEMENTS)) is None:
        return universe.sample(count, random).unique()
    return elements[random.permutation(len(elements))[:count]]


def some_examples(examples: Examples, rules: Sequence[str], count: int, random: Random) -> Elements:
    """Up to `count` different matches and near misses of some rules, in random order."""
    drawn = [examples.draw(rule, -(-count // len(rules)), random).elements for rule in rules]
    elements = Elements.concatenate(drawn).unique()
    return elements[random.permutation(len(elements))[:count]]


def some_rules(
    language: Language, count: int, random: Random, sampled: int = MAX_RULES
) -> list[str]:
    """Up to `count` different rules, and `sampled` if they cannot be listed.

    Their order is random, and so is their wording.
    """
    if (rules := language.enumerate(MAX_RULES)) is None:
        rules = language.sample(min(count, sampled), random)
    else:
        rules = [rules[index] for index in random.permutation(len(rules))[:count]]
    return list(dict.fromkeys(language.reword(rule, random) for rule in rules))
