"""Learning the parametric model from axioms, and refusing it unless it can be trusted."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from elframe import ElframeError
from elframe.hashing import stream

from ..learning.axioms import ARITHMETIC, refusal
from ..learning.least_squares import Array, least_squares
from ..logic.syntax import Numeral, walk
from ..parser import Sentence, read_sentences
from .constraints import Constraint, compile_axiom
from .model import MAX_RESIDUAL, ParametricModel
from .weights import Weights

DIMENSION, MIN_DIMENSION, MAX_DIMENSION = 4, 2, 8
RESTARTS, STEPS, MAX_CASES = 8, 100, 32
_UNSATISFIABLE = 1e-3  # If more training leaves a residual above this, the fault is in the axioms.


class Theory:
    """Axioms, compiled. Its parameters are the weights, then each constraint's multipliers."""

    def __init__(self, axioms: Sequence[Sentence], dimension: int) -> None:
        self.dimension = dimension
        self.constraints: list[tuple[Sentence, Constraint]] = []
        for axiom in axioms:
            self.constraints += [(axiom, constraint) for constraint in compile_axiom(axiom)]
            if len(self.constraints) > MAX_CASES:
                raise refusal(axiom, f"The axioms split into more than {MAX_CASES} cases in all")
        # An axiom about large numerals would drown the others, and never fit to the last digit.
        self._scales = [
            1.0 + sum(node.value for node in walk(axiom.formula) if isinstance(node, Numeral))
            for axiom, _ in self.constraints
        ]
        counts = [constraint.multipliers for _, constraint in self.constraints]
        self._ends = Weights.size(dimension) + np.cumsum([0, *counts])

    def start(self, seed: int, attempt: int) -> Array:
        random = stream(seed, "parametric", attempt)
        # Small weights stay small off the number line, where they would magnify rounding errors.
        parameters: Array = 0.1 * random.standard_normal(self._ends[-1]) / np.sqrt(self.dimension)
        parameters[self._ends[0] :] = random.uniform(0.2, 0.6, self._ends[-1] - self._ends[0])
        weights = Weights.unflatten(parameters, self.dimension)  # Views, which write through.
        step = random.randn(self.dimension)
        weights.successor_map[-1] = step = step / np.linalg.norm(step)
        # A flat > is a local minimum, so tries start with a slope, each way in turn.
        first = stream(seed, "slopes").randint(4)
        slopes = 2.0 * np.array([(1, -1), (-1, 1), (1, 1), (-1, -1)])[(first + attempt) % 4]
        weights.greater_map[:-1, 0] += np.outer(slopes, step).ravel()
        return parameters

    def residuals(self, parameters: Array) -> list[Array]:
        """`[batch, any]` for each constraint, and last for the meaning of numerals."""
        weights = Weights.unflatten(parameters, self.dimension)
        parts = [
            constraint.residuals(weights, parameters[:, start:end]) / scale
            for (_, constraint), scale, (start, end) in zip(
                self.constraints, self._scales, pairwise(self._ends), strict=True
            )
        ]
        # S(n) is n + 1 for every n if it is so for 1. A step of length 1 rules out the model in
        # which all numbers are one point, which satisfies any equation.
        numerals = weights.successor(weights.numeral(1)) - weights.numeral(2)
        length = (weights.step**2).sum(axis=-1) - 1
        return [*parts, np.concatenate([numerals[:, 0], length], axis=1)]

    def fit(self, start: Array, steps: int) -> Array:
        return least_squares(lambda batch: np.hstack(self.residuals(batch)), start, steps)

    def misfits(self, parameters: Array) -> list[float]:
        return [float(np.abs(part).max()) for part in self.residuals(parameters[None])]

    def is_unsatisfiable(self, parameters: Array) -> bool:
        """Whether some misfit is large once unscaled: 1000000 = 1000001 is a whole step off."""
        misfits = zip(self.misfits(parameters), [*self._scales, 1.0], strict=True)
        return any(misfit > max(MAX_RESIDUAL, _UNSATISFIABLE / scale) for misfit, scale in misfits)


def train(
    axioms: Sequence[Sentence] | None = None,
    *,
    dimension: int = DIMENSION,
    seed: int = 0,
    steps: int = STEPS,
) -> ParametricModel:
    """A model of the axioms, by default the built-in ones. Raises if none is found."""
    if not MIN_DIMENSION <= dimension <= MAX_DIMENSION:
        raise ElframeError(
            f"The dimension must be from {MIN_DIMENSION} to {MAX_DIMENSION}, not {dimension}."
        )
    axioms = read_sentences(ARITHMETIC) if axioms is None else axioms
    theory = Theory(axioms, dimension)
    failures: list[Array] = []
    unfit: ElframeError | None = None
    for attempt in range(RESTARTS):
        parameters = theory.fit(theory.start(seed, attempt), steps)
        if (residual := max(theory.misfits(parameters))) > MAX_RESIDUAL:
            failures.append(parameters)
            continue
        try:
            return ParametricModel(Weights.unflatten(parameters, dimension), residual, axioms)
        except ElframeError as error:
            unfit = error
    raise unfit or _failure(theory, min(failures, key=lambda tried: max(theory.misfits(tried))))


def _failure(theory: Theory, best: Array) -> ElframeError:
    worst = max(misfits := theory.misfits(best))
    if not theory.is_unsatisfiable(theory.fit(best, STEPS)):
        return ElframeError(
            f"Training did not converge: its residual is {worst:.0e}, and verdicts need "
            f"{MAX_RESIDUAL:.0e}. Try another seed or dimension."
        )
    strained = dict.fromkeys(
        f"\n  {axiom.place}: {axiom}"
        for (axiom, _), misfit in zip(theory.constraints, misfits, strict=False)
        if misfit > worst / 20
    )
    return ElframeError(
        f"No weights satisfy these axioms: {RESTARTS} tries left a residual of {worst:.2g} or "
        "more. They are contradictory, or else ask for more than affine maps and one half-space "
        f"can express on an endless number line.{''.join(strained)}"
    )
