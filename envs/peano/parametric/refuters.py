"""Three ways to quantify by looking for a counterexample. They can refute, but never prove."""

from abc import abstractmethod
from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from elframe.hashing import Random, stream

from ..learning.least_squares import Array
from ..logic.random_sentences import universal_sentence
from ..logic.syntax import Forall, Formula, mentions, universal_form
from ..logic.verdicts import Judge, Undecided, Verdict
from ..parser import MAX_VARIABLES, parse
from ..presburger.forms import Form
from ..presburger.regions import Budget, Junction, Region
from .model import ParametricModel

MAX_NUMERAL = 1e12
_SAMPLES = 10_000
_WORLDS, _CANDIDATE_WORLDS, _PRACTICE_SENTENCES = 64, 2000, 600
_RESTARTS, _STEPS, _MAX_READING_STEPS = 32, 40, 10_000


class Refuter(Judge):
    """Proposes numerals, and reports those on which the network finds the sentence false."""

    def __init__(self, model: ParametricModel, seed: int = 0) -> None:
        self._model, self._seed = model, seed

    @abstractmethod
    def _propose(self, claim: Forall) -> Iterator[Array]:
        """Batches of naturals, each `[tries, variables]`."""

    def decide(self, sentence: Formula) -> Verdict:
        claim = universal_form(sentence)
        if mentions(claim.body, Forall):
            raise Undecided("no counterexample can refute a claim that something exists")
        for tries in self._propose(claim):
            if (failed := self._fails(claim, tries)).any():
                smallest = min(tries[failed].astype(int).tolist(), key=sum)
                return Verdict("false", dict(zip(claim.names, smallest, strict=True)) or None)
        return Verdict("unrefuted")

    def _fails(self, claim: Forall, tries: Array) -> Array:
        held = self._model.holds(claim.body, dict(zip(claim.names, tries.T, strict=False)))
        return ~np.broadcast_to(held, len(tries))


class Sampling(Refuter):
    """The baseline: try many random numerals."""

    def __init__(self, model: ParametricModel, seed: int = 0) -> None:
        super().__init__(model, seed)
        self._samples = _naturals(stream(seed, "sampling"), _SAMPLES, MAX_VARIABLES)

    def _propose(self, claim: Forall) -> Iterator[Array]:
        yield self._samples[:, : len(claim.names)]


class PossibleWorlds(Refuter):
    """Try a small, fixed set of numerals, optimised beforehand to expose false sentences."""

    def __init__(self, model: ParametricModel, seed: int = 0) -> None:
        super().__init__(model, seed)
        random = stream(seed, "worlds")
        candidates = _naturals(random, _CANDIDATE_WORLDS, MAX_VARIABLES)
        exposes = np.zeros((_PRACTICE_SENTENCES, len(candidates)))
        for row in exposes:
            with suppress(Undecided):  # The axioms may say nothing of +.
                row[:] = self._fails(universal_form(parse(universal_sentence(random))), candidates)
        # Greedy cover. A sentence counts for less each time that a chosen world exposes it.
        worth, chosen = np.ones(len(exposes)), []
        for _ in range(_WORLDS):
            chosen.append(best := int((worth @ exposes).argmax()))
            worth[exposes[:, best] > 0] /= 4
            exposes[:, best] = 0
        self._worlds = candidates[chosen]

    def _propose(self, claim: Forall) -> Iterator[Array]:
        yield self._worlds[:, : len(claim.names)]


class Adversary(Refuter):
    """Slide the variables along the number line, down the gradient of the sentence's truth."""

    def _propose(self, claim: Forall) -> Iterator[Array]:
        region = self._model.counterexamples(claim, Budget(_MAX_READING_STEPS))
        random = stream(self._seed, "adversary")
        points = _naturals(random, _RESTARTS, len(claim.names))
        for _ in range(_STEPS):
            points = points.clip(0, MAX_NUMERAL)
            whole = np.floor(points + random.uniform(size=points.shape))
            if (inside := _depth(region, whole)[:, -1] > 0).any():
                yield whole[inside]
            # Polyak's step: far enough to mend the worst failing comparison, were it alone.
            depth = _depth(region, points)
            gradient, shortfall = depth[:, :-1], (0.5 - depth[:, -1:]).clip(min=0)
            points += shortfall * gradient / (gradient**2).sum(axis=1, keepdims=True).clip(min=1)


def _depth(region: Region, points: Array) -> Array:
    """`[points, variables + 1]`: the gradient of how far inside each point is, then that depth."""
    if isinstance(region, Junction):
        parts = np.array([_depth(part, points) for part in region.parts])
        decisive = (np.argmin if region.every else np.argmax)(parts[..., -1], axis=0)
        return np.asarray(parts[decisive, np.arange(len(points))])
    space = region if isinstance(region, Form) else Form({}, 0.5 if region else -0.5)
    result = np.zeros((len(points), points.shape[1] + 1))
    result[:, list(space.slopes)] = list(space.slopes.values())
    result[:, -1] = points @ result[0, :-1] + space.offset
    return result


def _naturals(random: Random, count: int, variables: int) -> Array:
    """Tuples at every scale up to `MAX_NUMERAL`, small ones most often, with zeros and ties."""
    scales = (2 * MAX_NUMERAL) ** (random.uniform(size=(count, 1)) ** 3)
    mixed = MAX_NUMERAL ** (random.uniform(size=(count, variables)) ** 3)
    scales = np.where(random.uniform(size=(count, 1)) < 0.5, scales, mixed)
    return np.asarray(np.floor(2 * scales * random.uniform(size=mixed.shape)).clip(max=MAX_NUMERAL))
