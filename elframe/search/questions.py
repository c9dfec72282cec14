"""Choosing the experiment that best tells surviving conjectures apart."""

from collections.abc import Sequence

import numpy as np

from elframe.elements import Elements
from elframe.interfaces import Interpreter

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
        chances = interpreter.probabilities(voters, choices)
        # 1 for true, -1 for false, and 0 to abstain.
        votes = (chances > 0.5).astype(np.int8) - (chances <= 0.5)
        # Explanations that agree everywhere are one meaning, and get one vote.
        meanings = np.array(list({row.tobytes(): row for row in votes}.values()))
        weights = 1 / np.sqrt(np.arange(1, len(meanings) + 1))
        minority = np.minimum(weights @ (meanings > 0), weights @ (meanings < 0)) / weights.sum()
        everything = len(voters) == len(survivors) and len(choices) == len(candidates)
        if minority.max() > (0 if everything else enough):
            return int(minority.argmax())
        if everything:
            break
    return None
