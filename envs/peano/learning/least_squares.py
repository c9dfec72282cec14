"""Levenberg–Marquardt: the one optimiser behind every small model here."""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
Residuals: TypeAlias = Callable[[Array], Array]
"""Maps `[batch, parameters]` to `[batch, residuals]`. It must work on complex numbers too."""

_COMPLEX_STEP = 1e-100
_PATIENCE = 12  # Steps in a row that gain less than 1%.
_SNAP = 1e-4


def least_squares(residuals: Residuals, start: Array, steps: int) -> Array:
    """Parameters that bring the residuals as near to zero as rounding lets them come."""
    best, errors = start, residuals(start[None])[0]
    damping, stalled = 1.0, 0
    for _ in range(steps):
        loss = errors @ errors
        if loss == 0 or stalled == _PATIENCE:
            break
        # An imaginary nudge gives exact derivatives, with no difference to lose digits in.
        jacobian = residuals(best + 1j * _COMPLEX_STEP * np.eye(len(best))).imag / _COMPLEX_STEP
        # Damping that shrinks with the error makes the last steps converge quadratically.
        ridge = damping * max(np.sqrt(loss), 1e-9) * np.eye(len(best))
        trial = best - np.linalg.solve(jacobian @ jacobian.T + ridge, jacobian @ errors)
        trial_errors = residuals(trial[None])[0]
        trial_loss = trial_errors @ trial_errors
        stalled = 0 if trial_loss < 0.99 * loss else stalled + 1
        if trial_loss < loss:
            best, errors, damping = trial, trial_errors, max(damping / 3, 1e-3)
        else:
            damping *= 4
    return best


def excess(values: Array) -> Array:
    """How far each value is above zero.

    One just under zero is drawn to it, or opposed bounds would take turns and stall the descent.
    """
    return np.where(values.real > -_SNAP, values, 0)
