"""The regex environment, and what a benchmark needs to know of one rule at a time."""

from collections.abc import Hashable

import numpy as np

from elframe import Elements, Environment, Examples, Notation, Observations
from elframe.hashing import Random

from .equivalence import counterexample, shortest_matches
from .examples import draw_examples
from .interpreter import RegexInterpreter
from .language import RegexLanguage
from .parser import join, parse
from .spelling import tokens
from .universe import Strings, to_elements


def build(options: None = None) -> Environment:
    return Environment(
        Strings(),
        RegexLanguage(),
        RegexInterpreter(),
        kind=kind,
        examples=RegexExamples(),
        notation=Notation("pattern", join),
    )


def kind(rule: str) -> str:
    words = tokens(parse(rule))
    return "alternatives" if "|" in words else "grouped" if "(" in words else "flat"


def observe(rule: str, count: int, random: Random) -> Observations:
    """Up to `count` different matches and near misses of a rule, in random order."""
    examples = draw_examples(parse(rule), count, random)
    return Observations(to_elements(examples), np.array(list(examples.values()), dtype=bool))


class RegexExamples(Examples):
    def draw(self, rule: str, count: int, random: Random) -> Observations:
        return observe(rule, count, random)

    def contrast(self, rule: str, rival: str) -> Elements:
        """A shortest string on which the two disagree. Empty if they never do."""
        found = counterexample(parse(rule), parse(rival))
        return to_elements([] if found is None else [found])

    def signature(self, rule: str) -> Hashable:
        return shortest_matches(parse(rule))
