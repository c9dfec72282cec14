"""A stored run's failures, and what it says of its training."""

from collections import Counter, defaultdict

from attrs import frozen

from elframe.arguments import checked

from .calibration import CalibrationBin, calibration_error
from .intervals import GameScore
from .metrics import HEADLINES
from .runs import Run

CAUSES = {
    "never conjectured": "No conjecture fitted the board as well as the truth does",
    "misread": "The interpreter misjudged the conjecture that decided the game",
    "lost to a rival": "Another meaning fits the board too, and came first",
    "wrong tags": "The solver gave tags, and no explanation",
    "unknown": "The solver gave no answer",
    "empty": "The model's reply was empty",
    "cut off": "The model's reply reached its limit of tokens",
    "refused": "The model refused to answer",
    "unreadable": "Nothing in the model's reply could be read as an answer",
    "error": "The solver raised an error",
    "not recorded": "The run is older than these causes",
}


@frozen
class Diagnosis:
    """What `elframe runs diagnose` shows."""

    games: int
    failures: dict[str, int]
    """By cause, the commonest first."""
    by_kind: dict[str, dict[str, int]]
    """For each kind of rule, its `games` and its failures by cause."""
    training_accuracy: float | None
    choices: dict[str, str]
    losses: dict[str, list[tuple[int, float]]]
    """For each training by name, its loss after so many steps."""
    calibration: list[CalibrationBin]
    calibration_error: float | None

    @classmethod
    @checked
    def of(cls, run: Run) -> "Diagnosis":
        by_kind: dict[str, Counter[str]] = defaultdict(Counter)
        for score in run.scores:
            if score.kind is not None:
                by_kind[score.kind].update(["games", *filter(None, [cause(score)])])
        reports = run.record.fit.values()
        return cls(
            len(run.scores),
            dict(Counter(filter(None, map(cause, run.scores))).most_common()),
            {kind: dict(counts) for kind, counts in sorted(by_kind.items())},
            run.record.training_accuracy,
            {name: choice for report in reports for name, choice in report.choices.items()},
            {name: list(curve) for report in reports for name, curve in report.losses.items()},
            run.record.calibration,
            calibration_error(run.record.calibration),
        )


def cause(score: GameScore) -> str | None:
    """Why the game was lost by the strictest measure that it has, or None if it was not."""
    if score.error is not None:
        return "error"
    won = next((score.values[metric] for metric in HEADLINES if metric in score.values), True)
    if won:
        return None
    return score.cause or ("not recorded" if score.values["answered"] else "unknown")
