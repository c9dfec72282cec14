"""The experiments whose figures are the scores of runs."""

from common import DREAMLESS, EXACT, SIZES, USUAL, beside, keep, name, sweep, table
from matplotlib.figure import Figure

# The paper's table 3, in the order of `SIZES`.
PAPER = {
    "nrs": {
        "crn": (0.813, 0.777, 0.402, 0.354, 0.319, 0.109),
        "emp-c": (0.352, 0.225, 0.125, 0.095, 0.088, 0.057),
        "emp-r": (0.179, 0.156, 0.163, 0.068, 0.084, 0.117),
    },
    "t_acc": {
        "crn": (0.984, 0.980, 0.939, 0.932, 0.930, 0.883),
        "emp-c": (0.930, 0.905, 0.865, 0.869, 0.874, 0.823),
        "emp-r": (0.895, 0.898, 0.896, 0.863, 0.876, 0.872),
    },
}
PAPER_HELD_OUT = {"crn": 0.40, DREAMLESS: None, "emp-c": 0.04, "emp-r": 0.0}
BUDGETS = (1, 3, 10, 30, 100, 300)


def sizes() -> None:
    """Table 3, and the same without dreams."""
    # The variants come second, or they would hold a core while they wait for the same networks.
    runs = sweep(list(PAPER["nrs"])) | sweep([EXACT, DREAMLESS])
    for metric in ("nrs", "nrs_with_ties", "t_acc", "r_acc"):
        rows = []
        for solver in ("crn", DREAMLESS, "emp-c", "emp-r"):
            ours = [runs[solver, size].metrics[metric] for size in SIZES]
            theirs = PAPER.get(metric, {}).get(solver, [None] * len(SIZES))
            rows.append([f"`{solver}`", *map(beside, ours, theirs)])
        table([metric, *map(name, SIZES)], rows)
    leads, shares = ["Our lead"], ["Of that, from dreams"]
    for size, theirs in zip(SIZES, PAPER["nrs"]["crn"], strict=True):
        ours, dreamless = (runs[solver, size].metrics["nrs"] for solver in ("crn", DREAMLESS))
        leads.append(f"{ours - theirs:.3f}")
        shares.append(f"{(ours - dreamless) / (ours - theirs):.0%}")
    table(["nrs", *map(name, SIZES)], [leads, shares])


def held_out() -> None:
    """The games that can only be said with `exactly 2`."""
    rows = []
    for (solver, _), run in sweep(list(PAPER_HELD_OUT), USUAL).items():
        part = run.summary["held_out"]
        scores = beside(part["nrs"], PAPER_HELD_OUT[solver]), beside(part["r_acc"], None)
        rows.append([f"`{solver}`", part["games"], *scores])
    table(["Solver", "Games", "NRS", "R-Acc"], rows)


def strict() -> None:
    rows = []
    for (solver, _), run in sweep(["crn:strict=true", f"{DREAMLESS},strict=true"], USUAL).items():
        right, exact, answered = (
            sum(score.values[metric] for score in run.scores)
            for metric in ("nrs", "r_acc", "answered")
        )
        counts = right, answered - right, len(run.scores) - answered, exact
        rows.append([f"`{solver}`", *(f"{count:,.0f}" for count in counts)])
    rows.append(["The paper's CRN", 861, 0, 271, ""])
    table(["Solver", "Right by NRS", "Wrong", "Unknown", "Right by R-Acc"], rows)


def thinking_time() -> None:
    """A run of its own for each budget, since a narrow beam is no prefix of a wide one."""
    figure, rows = Figure(figsize=(5.5, 3.2), layout="constrained"), []
    axes = figure.subplots()
    for dreaming, label in (("true", "crn"), ("false", "crn without dreams")):
        runs = sweep([f"crn:dreaming={dreaming},conjectures={t}" for t in BUDGETS], USUAL)
        scores = [run.metrics["r_acc"] for run in runs.values()]
        axes.plot(BUDGETS, scores, "o-", label=label)
        rows.append([label, *(f"{score:.3f}" for score in scores)])
    axes.plot([300], [0.737], "ks", label="The paper's CRN")
    axes.set(xscale="log", xlabel="Conjectures allowed", ylabel="R-Acc", ylim=(0, 1.03))
    axes.set_xticks(BUDGETS, list(map(str, BUDGETS)))
    axes.legend(frameon=False, loc="lower right")
    table(["R-Acc", *BUDGETS], rows)
    keep(figure, "thinking-time.png")
