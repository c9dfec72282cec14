"""The parametric model: quantified sentences, judged from a finite set of weights."""

from collections.abc import Mapping, Sequence

import numpy as np

from elframe import ElframeError
from elframe.arrays import Bools

from ..logic.syntax import (
    Assignment,
    Atom,
    Forall,
    Formula,
    Greater,
    Node,
    Not,
    Plus,
    instantiate,
    mentions,
    truth,
    universal_form,
)
from ..logic.verdicts import Judge, Undecided, Verdict
from ..parser import Sentence
from ..presburger.decision import search
from ..presburger.evaluation import holds_on_line
from ..presburger.number_line import naturals
from ..presburger.regions import Budget, Region, complement
from .coefficients import read_number_line, require_determined
from .weights import Weights

MAX_RESIDUAL = 1e-14
_SIGNS: dict[type[Node], str] = {Plus: "+", Greater: ">"}


class ParametricModel(Judge):
    """Trained weights, and the number line that they make. `training.train` returns one."""

    def __init__(self, weights: Weights, residual: float, axioms: Sequence[Sentence]) -> None:
        if not residual <= MAX_RESIDUAL:
            raise ElframeError(f"The model did not converge: its residual is {residual:.0e}.")
        self.weights, self.residual = weights, residual
        self._unlearned = [
            kind for kind in _SIGNS if not any(mentions(axiom.formula, kind) for axiom in axioms)
        ]
        plus, greater = self.knows(Plus), self.knows(Greater)
        self.line = read_number_line(weights, residual, plus=plus, greater=greater)
        require_determined(self.line, axioms, plus=plus, greater=greater)

    def holds(self, formula: Formula, values: Assignment) -> Bools:
        """Runs the network on numerals. A quantified part is read from the weights instead."""
        self._require_learned(formula)
        weights = self.weights
        points = {name: weights.numeral(value) for name, value in values.items()}
        largest = {name: float(np.max(value)) for name, value in values.items()}

        def leaf(part: Atom | Forall) -> Bools:
            if isinstance(part, Forall):
                return holds_on_line(self.line, part, values)
            self.line.require_precision(part, largest)
            left, right = weights.point(part.left, points), weights.point(part.right, points)
            if isinstance(part, Greater):
                return weights.greater(left, right) > 0
            return np.asarray(((left - right) ** 2).sum(axis=-1) < (weights.step**2).sum() / 4)

        return truth(formula, leaf)

    def counterexamples(self, claim: Forall, budget: Budget) -> Region:
        """Where a claim fails. Its variables are numbered in order, from 0."""
        self._require_learned(claim)
        failing = complement(self.line.read(claim.body, claim.names, budget), budget)
        return naturals(range(len(claim.names)), failing)

    def refutes(self, claim: Forall, example: Mapping[str, int]) -> bool:
        """Confirms a counterexample apart from whatever search proposed it."""
        if not mentions(claim.body, Forall):
            values = {name: np.asarray(float(value)) for name, value in example.items()}
            return not self.holds(claim.body, values).item()
        budget = Budget()
        instance = instantiate(claim.body, example)
        return search(self.counterexamples(Forall((), instance), budget), budget) is not None

    def decide(self, sentence: Formula) -> Verdict:
        claim, denial = universal_form(sentence), universal_form(Not(sentence))
        if denial.names and not claim.names:
            if (witness := self._counterexample(denial)) is None:
                return Verdict("false")
            return Verdict("true", witness=witness)
        if (example := self._counterexample(claim)) is None:
            return Verdict("true")
        return Verdict("false", example or None)

    def _counterexample(self, claim: Forall) -> dict[str, int] | None:
        budget = Budget()
        if (point := search(self.counterexamples(claim, budget), budget)) is None:
            return None
        example = {name: point.get(number, 0) for number, name in enumerate(claim.names)}
        if example and not self.refutes(claim, example):
            raise Undecided("the network does not confirm the counterexample that the search found")
        return example

    def knows(self, kind: type[Node]) -> bool:
        """Whether the weights of `Plus` or of `Greater` were trained, and are not just random."""
        return kind not in self._unlearned

    def _require_learned(self, formula: Formula) -> None:
        for kind in self._unlearned:
            if mentions(formula, kind):
                raise Undecided(f"the axioms say nothing about {_SIGNS[kind]}")
