"""Choosing the experiment that best tells surviving conjectures apart."""

from collections.abc import Sequence

import numpy as np

from elframe import Elements, Interpreter

_PANEL, _SHORTLIST = 48, 256
_EVEN_ENOUGH = 0.3


def choose_question(
    interpreter: Interpreter, survivors: Sequence[str], candidates: Elements
) -> int | None:
    """The candidate on which the survivors split most evenly, or None if they agree on all.

    The survivors come likeliest first. A few of them and a few candidates are tried before all.
    """
    if len(survivors) < 2 or not len(candidates):
        return None
    panel = survivors[:_PANEL]
    for voters, choices, enough in (
        (panel, candidates[:_SHORTLIST], _EVEN_ENOUGH),
        (panel, candidates, 0),
        (survivors, candidates, 0),
    ):
        # Explanations that agree everywhere are one meaning, and get one vote.
        votes = interpreter.probabilities(voters, choices) > 0.5
        meanings = np.array(list({row.tobytes(): row for row in votes}.values()))
        weights = 1 / np.sqrt(np.arange(1, len(meanings) + 1))
        minority = np.minimum(weights @ meanings, weights @ ~meanings) / weights.sum()
        if minority.max() > enough:
            return int(minority.argmax())
        if len(voters) == len(survivors) and len(choices) == len(candidates):
            break
    return None
