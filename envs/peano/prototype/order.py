"""The prototype model of a total order, in which a quantifier is a few representative cases."""

from functools import cache
from itertools import product

import numpy as np
from attrs import frozen

from elframe.arrays import Bools, Ints

from ..learning.least_squares import Array
from ..logic.syntax import (
    Assignment,
    Atom,
    Forall,
    Formula,
    Greater,
    Numeral,
    Term,
    Variable,
    mentions,
    truth,
    universal_form,
)
from ..logic.verdicts import Judge, Undecided, Verdict
from .predicates import Predicate

MAX_VARIABLES = 6


@frozen(eq=False)
class OrderModel(Judge):
    """Two predicates, and a point for each numeral. `training.train_order` returns one."""

    greater: Predicate
    equal: Predicate
    constants: Array  # [numerals, 1]

    def holds(self, formula: Formula, values: Assignment) -> Bools:
        """Runs the model on its constants."""

        def point(term: Term) -> Array:
            if not isinstance(term, Variable | Numeral):
                raise Undecided("the prototype model knows order, but neither S nor +")
            number = values[term.name] if isinstance(term, Variable) else np.asarray(term.value)
            if number.max() >= len(self.constants):
                raise Undecided(f"the prototype model's numerals end at {len(self.constants) - 1}")
            return self.constants[number]

        def leaf(part: Atom | Forall) -> Bools:
            if isinstance(part, Forall):
                raise Undecided(
                    "the prototype model's order is dense, so it cannot say what exists"
                )
            pairs = np.stack(np.broadcast_arrays(point(part.left), point(part.right)), axis=-2)
            return (self.greater if isinstance(part, Greater) else self.equal).holds(pairs)

        return truth(formula, leaf)

    def decide(self, sentence: Formula) -> Verdict:
        claim = universal_form(sentence)
        if claim.names and mentions(claim, Numeral):
            raise Undecided("a numeral under a quantifier breaks the symmetry of the prototypes")
        if len(claim.names) > MAX_VARIABLES:
            raise Undecided(f"the prototype model takes {MAX_VARIABLES} variables at most")
        ranks = weak_orderings(len(claim.names))
        held = self.holds(claim.body, dict(zip(claim.names, ranks.T, strict=True)))
        if held.all():
            return Verdict("true")
        example = dict(zip(claim.names, ranks[held.argmin()].tolist(), strict=True))
        return Verdict("false", example or None)


@cache
def weak_orderings(count: int) -> Ints:
    """`[orderings, count]`: each way to rank that many things, ties allowed."""
    every = product(range(count), repeat=count)
    return np.array([ranks for ranks in every if set(ranks) == set(range(len(set(ranks))))], int)
