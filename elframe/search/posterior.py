"""How far each conjecture is to be believed, and so how sure each tag is."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from elframe.arrays import Floats
from elframe.interfaces import ConjectureGenerator
from elframe.records import Conjecture

from .loop import Search

_WEIGHED, _VOTERS = 64, 12
_MISS = np.log(0.01)  # What a wrong tag on the board costs a conjecture.
_NEGLIGIBLE, _IMPOSSIBLE = 0.03, -1e9


class Belief(NamedTuple):
    conjecture: Conjecture
    weight: float
    """Its share of the posterior."""


def weigh(search: Search, generator: ConjectureGenerator) -> list[Belief]:
    """The conjectures that count. First comes the likeliest of those with the most hits."""
    if not (ranking := search.ranking[:_WEIGHED]):
        return []
    texts = [conjecture.explanation for conjecture in ranking]
    if (priors := generator.log_prior(texts)) is None:
        priors = -np.log1p([search.place(text) for text in texts])
    misses = np.array([ranking[0].hits - conjecture.hits for conjecture in ranking])
    # What the prior rules out may still be all that fits, so no weight is quite nothing.
    scores = np.fmax(priors, _IMPOSSIBLE) + _MISS * misses
    first = int(np.where(misses, -np.inf, scores).argmax())
    weights = np.exp(scores - scores.max()).clip(min=np.finfo(float).tiny)
    others = [int(row) for row in np.argsort(-weights, kind="stable") if row != first]
    rows = [first, *(row for row in others[: _VOTERS - 1] if weights[row] > _NEGLIGIBLE)]
    return [Belief(ranking[row], float(weights[row] / weights[rows].sum())) for row in rows]


def merge_alike(beliefs: Sequence[Belief], sample: Floats) -> list[Belief]:
    """One for each meaning, going by `[beliefs, elements]` chances. It drops those that abstain."""
    merged: dict[bytes, Belief] = {}
    for number, (belief, chances) in enumerate(zip(beliefs, sample, strict=True)):
        if number == 0 or not np.isnan(chances).any():
            first = merged.setdefault(tags := (chances > 0.5).tobytes(), belief._replace(weight=0))
            merged[tags] = first._replace(weight=first.weight + belief.weight)
    return list(merged.values())


def vote(beliefs: Sequence[Belief], chances: Floats, board: int) -> Floats:
    """Each element's chance of being true, from the `[beliefs, elements]` chances.

    The truth may be none of these, the more likely the smaller the board and the worse they fit.
    """
    weights = [belief.weight for belief in beliefs]
    mean = np.average(np.nan_to_num(chances, nan=0.5), axis=0, weights=weights)
    misses = board - beliefs[0].conjecture.hits
    doubt = min(0.5, (misses + 6 / (board + 4)) / (board + 2))
    return np.asarray(doubt + (1 - 2 * doubt) * mean, dtype=np.float32)
