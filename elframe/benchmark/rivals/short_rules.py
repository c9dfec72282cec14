"""A grammar's rules in order of length, as far as a budget goes."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache
from itertools import islice

from elframe.toolkit.productions import START, Productions, Words

Interpret = Callable[[Sequence[str]], dict[str, bytes]]
"""For each rule that has a meaning, a value that it shares with those that mean the same."""


class _OverBudget(Exception):
    pass


def short_rules(
    productions: Productions, interpret: Interpret, longest: int, budget: int
) -> dict[str, bytes]:
    """Up to `budget` rules of up to `longest` words, with their meanings.

    Phrases are built bottom up. Of those that are rules themselves and mean the same, only the
    first is built on, which takes the enumeration several words further.
    """
    found: dict[str, bytes] = {}
    said: dict[str, dict[bytes, Words]] = defaultdict(dict)

    @cache
    def stock(symbol: str, length: int) -> list[Words]:
        if length < productions.shortest[symbol]:
            return []
        stock(symbol, length - 1)  # Shorter phrases have the first claim on a meaning.
        phrases = list(islice(productions.combine(symbol, length, stock), budget))
        if symbol not in productions.whole:
            return phrases
        rules = {" ".join(phrase): phrase for phrase in phrases}
        found.update(
            interpret([rule for rule in rules if rule not in found][: budget - len(found)])
        )
        if len(found) == budget:
            raise _OverBudget
        firsts = said[symbol]
        return [
            phrase
            for rule, phrase in rules.items()
            if rule in found and firsts.setdefault(found[rule], phrase) is phrase
        ]

    with suppress(_OverBudget):
        stock(START, longest)
    return found
