"""Learning the prototype model of order from axioms, and refusing it unless they settle it."""

from collections.abc import Sequence
from itertools import product

import numpy as np
from attrs import evolve
from scipy.sparse import eye
from scipy.sparse.linalg import spsolve

from elframe import ElframeError
from elframe.hashing import Random, stream

from ..learning.axioms import ORDER, cases, refusal, universal_axiom
from ..learning.least_squares import Array, least_squares
from ..logic.syntax import Forall, Greater, Numeral, Plus, Successor, Variable, mentions
from ..parser import Sentence, read_sentences
from .groups import Group, shift_and_scale
from .order import OrderModel, weak_orderings
from .predicates import Predicate, attention, distances

CONSTANTS, PROTOTYPES = 1000, 3
_RESTARTS, _STEPS, _PROJECTIONS = 8, 200, 4
_MAX_CLOSURE_ERROR = 1e-3


def train_order(
    axioms: Sequence[Sentence] | None = None,
    *,
    group: Group = shift_and_scale,
    constants: int = CONSTANTS,
    seed: int = 0,
) -> OrderModel:
    """Learns prototypes, then responses, then constants. Together, they seldom all converge."""
    axioms = read_sentences(ORDER) if axioms is None else axioms
    claims = [_order_axiom(axiom) for axiom in axioms]
    for attempt in range(_RESTARTS):
        random = stream(seed, "order", attempt)
        prototypes = _learn_prototypes(group, random)
        if np.abs(_closure_error(group, prototypes)).max() > _MAX_CLOSURE_ERROR:
            continue
        # Equality is the orbit of a repeated argument.
        equal = Predicate(group, prototypes, attention(group, prototypes, np.zeros((2, 1))).round())
        greater = Predicate(group, prototypes, _learn_responses(claims, equal, random))
        true_pair = prototypes[(greater.responses - equal.responses).argmax()]
        model = OrderModel(greater, equal, _learn_constants(true_pair, constants, random))
        if _satisfies(model, claims):
            _require_determined(model, claims)
            return model
    raise ElframeError(
        f"No responses of {PROTOTYPES} prototypes satisfy these axioms and the chain 1 > 0, "
        "2 > 1, ...: they are contradictory, or ask for more than an order."
    )


def _satisfies(model: OrderModel, claims: Sequence[Forall]) -> bool:
    chain = np.stack([model.constants[1:], model.constants[:-1]], axis=1)
    ordered = bool(model.greater.holds(chain).all())
    return ordered and all(model.judge(claim).verdict == "true" for claim in claims)


def _require_determined(model: OrderModel, claims: Sequence[Forall]) -> None:
    """A response that no axiom constrains stays where it started, so the seed would decide."""
    choices = np.array(list(product((0.0, 1.0), repeat=PROTOTYPES)))
    rivals = (evolve(model, greater=evolve(model.greater, responses=row)) for row in choices)
    if sum(_satisfies(rival, claims) for rival in rivals) > 1:
        raise ElframeError(
            "The axioms leave too much open: > could have more than one meaning, so verdicts would "
            "be guesses. Say whether x > x holds, and whether x > y rules out y > x."
        )


def _order_axiom(axiom: Sentence) -> Forall:
    claim = universal_axiom(axiom)
    if mentions(claim, Numeral, Successor, Plus):
        raise refusal(axiom, "The prototype model's axioms can only compare variables")
    return claim


def _learn_prototypes(group: Group, random: Random) -> Array:
    """Pairs that repel each other, and are closed under swapping and repeating an argument."""

    def residuals(pairs: Array) -> Array:
        repulsion = np.exp(-2 * distances(group, pairs, pairs)[np.triu_indices(PROTOTYPES, 1)])
        # Without a little decay, repulsion would push the prototypes out for ever.
        return np.concatenate([_closure_error(group, pairs), repulsion, 0.003 * pairs.ravel()])

    shape = (PROTOTYPES, 2, 1)
    fitted = least_squares(
        lambda batch: np.array([residuals(row.reshape(shape)) for row in batch]),
        0.1 * random.standard_normal(shape).ravel(),
        _STEPS,
    )
    return fitted.reshape(shape)


def _closure_error(group: Group, pairs: Array) -> Array:
    """How far each pair is from the nearest prototype, once swapped or with its first repeated."""
    derived = np.concatenate([pairs[:, ::-1], pairs[:, [0, 0]]])
    nearest = distances(group, pairs.real, derived.real).argmin(axis=1)
    return np.asarray(group(derived) - group(pairs[nearest])).ravel()


def _learn_responses(claims: Sequence[Forall], equal: Predicate, random: Random) -> Array:
    """Responses under which no axiom fails, to any degree, on any ordering of its variables."""
    spacing = np.ptp(equal.prototypes, axis=1).max()

    def failures(claim: Forall, responses: Array) -> list[Array]:
        points = spacing * weak_orderings(len(claim.names))[..., None]
        found = []
        for case in cases(claim.body, False):
            degree = np.ones((len(responses), len(points)))
            for atom, holds in case:
                names = [
                    term.name for term in (atom.left, atom.right) if isinstance(term, Variable)
                ]
                pairs = points[:, [claim.names.index(name) for name in names]]
                nearest = distances(equal.group, equal.prototypes, pairs).argmin(axis=1)
                value = (responses if isinstance(atom, Greater) else equal.responses)[..., nearest]
                degree = degree * (value if holds else 1 - value)
            found.append(degree)
        return found

    def residuals(responses: Array) -> Array:
        parts = [failure for claim in claims for failure in failures(claim, responses)]
        return np.concatenate([responses[:, :0], *parts], axis=1)

    return least_squares(residuals, random.uniform(size=PROTOTYPES), _STEPS).clip(0, 1)


def _learn_constants(true_pair: Array, count: int, random: Random) -> Array:
    """Points that put each fact n + 1 > n on the ray through the true prototype. This is convex."""
    target = true_pair[0, 0] - true_pair[1, 0]
    facts = (eye(count - 1, count, 1) - eye(count - 1, count)).tocsc()
    points = random.standard_normal(count)
    # Facts say nothing of where the chain lies, so a faint pull holds it where it started.
    normal = (facts.T @ facts + 1e-9 * eye(count)).tocsc()
    for _ in range(_PROJECTIONS):
        gaps = facts @ points
        nearest_on_ray = np.where(gaps * target > target**2, gaps, target)
        points = points + spsolve(normal, facts.T @ (nearest_on_ray - gaps))
    return np.asarray(points[:, None])
