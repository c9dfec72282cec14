"""A run's diagnosis as tables of plain text."""

from collections.abc import Sequence

from elframe.evaluation.diagnosis import CAUSES, Diagnosis

from .sheets import Sheet
from .text import amount

_BARS = "▁▂▃▄▅▆▇█"
_CURVE_WIDTH = 25


def diagnosis_sheets(diagnosis: Diagnosis) -> list[Sheet]:
    failures, causes = diagnosis.failures, list(diagnosis.failures)
    by_cause = [(cause, f"{count:,}", CAUSES[cause]) for cause, count in failures.items()]
    by_kind = [
        [kind, *(f"{counts.get(column, 0):,}" for column in ("games", *causes))]
        for kind, counts in diagnosis.by_kind.items()
    ]
    facts = [(name.capitalize(), choice) for name, choice in diagnosis.choices.items()]
    if (accuracy := diagnosis.training_accuracy) is not None:
        facts.append(("The interpreter's accuracy on its training data", f"{accuracy:.4f}"))
    if (error := diagnosis.calibration_error) is not None:
        facts.append(("Expected calibration error of the tags' probabilities", f"{error:.4f}"))
    bins = [(f"{b.chance:.3f}", f"{b.true:.3f}", f"{b.tags:,}") for b in diagnosis.calibration]
    curves = [
        (name, f"{curve[-1][0]:,}", amount(curve[0][1]), amount(curve[-1][1]), _sparkline(curve))
        for name, curve in diagnosis.losses.items()
        if curve
    ]
    sheets = [
        Sheet(
            f"Failures: {sum(failures.values()):,} of {diagnosis.games:,} games",
            ("Cause", "Games", "Meaning"),
            by_cause or [("none", "0", "")],
        ),
        Sheet("Failures by kind of rule", ("Kind", "Games", *map(str.capitalize, causes)), by_kind),
        Sheet("What was learned", ("Finding", "Value"), facts),
        Sheet("Calibration", ("Mean probability", "Share true", "Tags"), bins),
        Sheet("Loss in each training", ("Training", "Steps", "First", "Last", "Curve"), curves),
    ]
    return [sheet for sheet in sheets if sheet.rows]


def _sparkline(curve: Sequence[tuple[int, float]]) -> str:
    losses = [loss for _, loss in curve[:: -(-len(curve) // _CURVE_WIDTH)]]
    low, span = min(losses), max(losses) - min(losses) or 1
    return "".join(_BARS[round((loss - low) / span * (len(_BARS) - 1))] for loss in losses)
