"""The experiments on the learned interpreter."""

import numpy as np
from common import EXACT, SIZES, USUAL, Size, beside, model, name, sweep, table

from elframe import bits

# The paper's table 1, in the order of `SIZES`.
PAPER = {
    "NRS, learned interpreter": (0.813, 0.777, 0.402, 0.354, 0.319, 0.109),
    "NRS, exact interpreter": (0.801, 0.754, 0.406, 0.377, 0.336, 0.101),
    "T-Acc, given the true rule": (0.997, 1.000, 0.987, 0.923, 0.924, 0.920),
}
# The paper's three examples in our spelling, each with the meaning that it gives for it.
ILL_FORMED = {
    "at_least 1 pointing_up": "at_least 1 pyramid pointing_up",
    "exactly 1 red block touching pyramid blue": "exactly 1 red block touching blue pyramid",
    "at_least 1 2 pyramid pointing_up and exactly 1 red pyramid": (
        "at_least 2 pyramid pointing_up and exactly 1 red pyramid"
    ),
}


def interpreters() -> None:
    """Table 1."""
    runs = sweep(["crn"]) | sweep([EXACT])
    ours = [[runs[solver, size].metrics["nrs"] for size in SIZES] for solver in ("crn", EXACT)]
    ours.append([_accuracy(size) for size in SIZES])
    rows = zip(PAPER.items(), ours, strict=True)
    table(
        ["", *map(name, SIZES)], ([row, *map(beside, own, theirs)] for (row, theirs), own in rows)
    )


def _accuracy(size: Size) -> float:
    """Over the queries of the test games. To abstain is to be wrong."""
    trained = model(size)
    games, key = trained.problem.benchmark.games, trained.problem.benchmark.key
    readings = trained.interpreter.each([([key[g.id].explanation], g.queries) for g in games])
    right = [
        np.where(key[game.id].tags, chances > 0.5, chances <= 0.5)
        for game, [chances] in zip(games, readings, strict=True)
    ]
    return float(np.concatenate(right).mean())


def ill_formed() -> None:
    """How the learned interpreter tags every structure under a conjecture that has no parse."""
    trained, rows = model(USUAL), []
    semantics = trained.problem.semantics
    for conjecture, meant in ILL_FORMED.items():
        assert semantics.meaning(conjecture) is None
        [read] = bits.widen(trained.interpreter.bits([conjecture], semantics.elements))
        differences = np.bitwise_count(bits.widen(semantics.by_class) ^ read).sum(axis=1)
        agreement = 1 - differences / len(semantics.elements)
        intended, nearest = semantics.class_of(meant), agreement.argmax()
        true = semantics.tags(intended).mean()
        shares = f"{agreement[intended]:.3f}", f"{max(true, 1 - true):.3f}"
        found = f"`{semantics.members[nearest][0]}`, {agreement[nearest]:.3f}"
        rows.append([f"`{conjecture}`", f"`{meant}`", *shares, found])
    table(["Conjecture", "Meant as", "Agreement", "Commoner tag", "Nearest rule"], rows)
