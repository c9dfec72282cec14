"""What Odeen's rules mean."""

import re
from collections.abc import Callable, Sequence
from functools import cache, cached_property

import numpy as np

from elframe import Elements, ExactInterpreter, Language
from elframe.arrays import Bits, Bools
from elframe.bits import unpack
from elframe.semantics import MAX_RULES

# Below, a set of pieces is `[places, structures / 8]`, so one operation serves eight structures.


def _just_right_of(pieces: Bits) -> Bits:
    return np.concatenate([np.zeros_like(pieces[:1]), pieces[:-1]])


def _just_left_of(pieces: Bits) -> Bits:
    return _just_right_of(pieces[::-1])[::-1]


def _anywhere_right_of(pieces: Bits) -> Bits:
    places = _just_right_of(pieces)
    for place in range(1, len(places)):
        places[place] |= places[place - 1]
    return places


RELATIONS: dict[str, Callable[[Bits], Bits]] = {
    "touching": lambda pieces: _just_left_of(pieces) | _just_right_of(pieces),
    "surrounded_by": lambda pieces: _just_left_of(pieces) & _just_right_of(pieces),
    "at_the_right_of": _anywhere_right_of,
    "at_the_left_of": lambda pieces: _anywhere_right_of(pieces[::-1])[::-1],
}
"""The places that stand in each relation to some of the given pieces."""

_CONNECTIVES = {"and": np.bitwise_and, "or": np.bitwise_or}
_CONNECTIVE = re.compile(f" ({'|'.join(_CONNECTIVES)}) ")
_RELATION = re.compile(f" ({'|'.join(RELATIONS)}) ")
_CLAUSE = re.compile(rf"(zero|\w+ \d) (.+?)(?:{_RELATION.pattern}(.+))?")


def split_rule(rule: str) -> tuple[list[str], str | None]:
    """A well-formed rule's clauses, and its connective if it has two."""
    first, *rest = _CONNECTIVE.split(rule)
    return ([first, rest[1]], rest[0]) if rest else ([first], None)


def split_clause(clause: str) -> tuple[str, ...]:
    """Its quantity, object, relation and other object. A simple clause's last two are empty."""
    found = _CLAUSE.fullmatch(clause)
    assert found, clause
    return found.groups("")


class OdeenInterpreter(ExactInterpreter):
    def __init__(self, language: Language) -> None:
        self._language = language
        self._largest = max(int(word) for word in language.vocabulary if word.isdigit())

    def tag(self, explanations: Sequence[str], elements: Elements) -> Bools:
        return unpack(self.bits(explanations, elements), len(elements))

    def bits(self, explanations: Sequence[str], elements: Elements) -> Bits:
        rules = self._checked(explanations)
        everything = np.packbits(np.ones(len(elements), dtype=bool))
        codes = np.ascontiguousarray(elements.codes.T)
        symbols = [np.packbits(codes == code, axis=1) for code in range(len(elements.alphabet))]

        @cache
        def pieces(description: str) -> Bits:
            found = np.zeros((elements.places, len(everything)), dtype=np.uint8)
            for symbol, places in zip(elements.alphabet, symbols, strict=True):
                if set(description.split()) <= set(symbol):
                    found |= places
            return found

        @cache
        def standing(relation: str, description: str) -> Bits:
            return RELATIONS[relation](pieces(description))

        @cache
        def at_least(counted: str) -> Bits:
            """`[n, structures / 8]`: whether n or more pieces fit, for n up to one too many."""
            subject, *related = _RELATION.split(counted)
            found = pieces(subject)
            if related:
                found = found & standing(*related)
            reached = np.zeros((self._largest + 2, len(everything)), dtype=np.uint8)
            reached[0] = everything
            for place in found:
                reached[1:] |= reached[:-1] & place
            return reached

        def clause(text: str) -> Bits:
            bound, number, counted = text.replace("zero", "exactly 0").split(" ", 2)
            reached, n = at_least(counted), int(number)
            enough: Bits = reached[0 if bound == "at_most" else n]
            return enough if bound == "at_least" else enough & ~reached[n + 1]

        # Only the clauses of compound rules recur.
        recurring = cache(clause)
        rows = np.empty((len(rules), len(everything)), dtype=np.uint8)
        for row, rule in zip(rows, rules, strict=True):
            clauses, connective = split_rule(rule)
            if connective:
                _CONNECTIVES[connective](recurring(clauses[0]), recurring(clauses[1]), out=row)
            else:
                row[:] = clause(rule)
        return rows

    def _checked(self, explanations: Sequence[str]) -> list[str]:
        """The explanations with single spaces. An ill-formed one raises the parser's error."""
        # Looking a rule up is a thousand times quicker than parsing it, once the list is made.
        listed = self._rules if len(explanations) > 100 else frozenset()
        for explanation in explanations:
            if explanation not in listed:
                self._language.parse(explanation)
        return [text if text in listed else " ".join(text.split()) for text in explanations]

    @cached_property
    def _rules(self) -> frozenset[str]:
        return frozenset(self._language.enumerate(MAX_RULES) or ())
