"""Up to three clauses: `if it is wet on monday or it is not windy most days then it is ...`."""

import numpy as np

from elframe import Compositional, Elements, Environment, Grammar, Sequences
from elframe.arrays import Bools

DAYS = {
    "sun": ("bright",),
    "breeze": ("bright", "windy"),
    "rain": ("wet",),
    "storm": ("wet", "windy"),
    "fog": (),
}

GRAMMAR = """
start: clause | "if" condition "then" clause -> conditional

condition: clause
         | clause "and" clause -> both
         | clause "or" clause  -> either

clause: "it" "is" state       -> affirmed
      | "it" "is" "not" state -> denied

state: sky "on" WEEKDAY    -> on_day
     | sky "all" "weekend" -> all_weekend
     | sky "most" "days"   -> most_days

sky: "bright" | "wet" | "windy"

WEEKDAY: "monday" | "friday"
"""


class Meaning(Compositional):
    def sky(self, weeks: Elements, word: str) -> Bools:
        return weeks.has(word)

    def on_day(self, weeks: Elements, sky: Bools, _: str, weekday: str) -> Bools:
        return sky[:, 0 if weekday == "monday" else 4].copy()

    def all_weekend(self, weeks: Elements, sky: Bools, *_: str) -> Bools:
        return sky[:, 5] & sky[:, 6]

    def most_days(self, weeks: Elements, sky: Bools, *_: str) -> Bools:
        return np.asarray(sky.sum(axis=1) > 3)

    def affirmed(self, weeks: Elements, _it: str, _is: str, state: Bools) -> Bools:
        return state

    def denied(self, weeks: Elements, _it: str, _is: str, _not: str, state: Bools) -> Bools:
        """Negation takes in the whole state: `not wet all weekend` allows one wet day."""
        return ~state

    def both(self, weeks: Elements, left: Bools, _: str, right: Bools) -> Bools:
        return left & right

    def either(self, weeks: Elements, left: Bools, _: str, right: Bools) -> Bools:
        return left | right

    def conditional(self, weeks: Elements, _if: str, given: Bools, _: str, then: Bools) -> Bools:
        return ~given | then


def build(options: object = None) -> Environment:
    language = Grammar(GRAMMAR)
    universe = Sequences(DAYS, 7, attributes=DAYS)
    return Environment(universe, language, Meaning(language), kind=_kind)


def _kind(rule: str) -> str:
    return ("one clause", "two clauses", "three clauses")[rule.split().count("it") - 1]
