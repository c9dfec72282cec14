"""Peano's tuples, its language, and the shape of its benchmark."""

from elframe import Environment, Sequences

from .interpreter import FormulaInterpreter
from .presburger.evaluation import holds_exactly
from .rules import CONNECTIVES, HELD_OUT, LARGEST, VARIABLES, Rules


def build(options: object = None) -> Environment:
    return Environment(
        Sequences(map(str, range(LARGEST + 1)), len(VARIABLES)),
        Rules(),
        FormulaInterpreter(holds_exactly),
        kind=lambda rule: "single" if set(rule.split()).isdisjoint(CONNECTIVES) else "compound",
        # A uniform draw is nearly all compounds, whose short atoms are the easy ones.
        kind_shares={"single": 0.25},
        is_held_out=lambda rule: HELD_OUT in rule,
    )
