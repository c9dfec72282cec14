"""The operators, on whole traces at once.

A formula's truth along a trace is one integer, whose lowest bit is the last step. Each operator
looks only at later steps, which is the way that carries travel, so it is a little arithmetic.
Bits above a trace's first step hold rubbish that never reaches the others.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from elframe import Elements

from .traces import PROPOSITIONS

Truths = NDArray[np.unsignedinteger[Any]]
"""`[..., traces]`: a formula's truth at every step of each trace."""


def _until(waiting: Truths, goal: Truths) -> Truths:
    # The goal starts a carry, which runs on through the waiting steps and clears them in the sum.
    return goal | (waiting & ~((waiting | goal) + goal))


UNARY: dict[str, Callable[[Truths], Truths]] = {
    "not": np.invert,
    "next": lambda truths: truths + truths,
    "always": lambda truths: truths & ~(truths + 1),
    "eventually": lambda truths: truths | -truths,
}
BINARY: dict[str, Callable[[Truths, Truths], Truths]] = {
    "and": np.bitwise_and,
    "or": np.bitwise_or,
    "until": _until,
}


def first_steps(traces: Elements) -> Truths:
    """The bit for each trace's first step, at which a rule is judged."""
    return _as_truths(np.broadcast_to(np.arange(traces.places) == 0, traces.codes.shape), traces)


def propositions(traces: Elements) -> dict[str, Truths]:
    return {name: _as_truths(traces.has(name), traces) for name in PROPOSITIONS}


def _as_truths(holds: NDArray[np.bool_], traces: Elements) -> Truths:
    integers = np.min_scalar_type(2**traces.places - 1)
    truths: Truths = holds @ (1 << np.arange(traces.places, dtype=integers)[::-1])
    truths >>= (traces.places - traces.lengths).astype(integers)
    return truths
