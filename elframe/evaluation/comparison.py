"""Runs side by side: means over seeds, and paired tests on the games that they share."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from itertools import combinations
from statistics import fmean

import attrs
from attrs import frozen

from elframe.experiment.provenance import run_key
from elframe.hashing import digest
from elframe.jsonl import Record

from .intervals import (
    Estimate,
    GameScore,
    count_games,
    estimate_lead,
    estimate_over_seeds,
    gaps,
    tabulate,
)
from .metrics import HEADLINES
from .runs import Run


@frozen(eq=False)
class Row:
    """Runs that differ only in their seeds."""

    runs: tuple[Run, ...]
    label: str
    """The solver, with its options."""

    @property
    def problem(self) -> str:
        return str(self.runs[0].summary["problem"])

    @property
    def size(self) -> tuple[int, int]:
        """The training set's rules, and observations of each."""
        training = self.runs[0].summary["training"]
        return training["rules"], training["observations"]

    @property
    def scores(self) -> list[list[GameScore]]:
        """Those of each seed."""
        return [run.scores for run in self.runs]

    def estimate(
        self, metric: str, where: Callable[[GameScore], bool] = lambda score: True
    ) -> Estimate | None:
        """The mean over seeds. The interval allows for other games, and for other seeds too."""
        return estimate_over_seeds([list(filter(where, part)) for part in self.scores], metric)

    def trainings(self, games: set[str]) -> set[str]:
        """The fingerprints of the training sets behind the answers to these games."""
        playing = (run for run in self.runs if any(s.content in games for s in run.scores))
        return {run.summary["fingerprints"]["training"] for run in playing}

    @cached_property
    def summary(self) -> Record:
        summaries = [run.summary for run in self.runs]
        means, intervals = tabulate(self.estimate)
        return {
            "problem": self.problem,
            "label": self.label,
            **{key: summaries[0][key] for key in ("env", "solver", "training", "given")},
            "seeds": [summary["seed"] for summary in summaries],
            "runs": [run.id for run in self.runs],
            "games": round(fmean(summary["games"] for summary in summaries)),
            "errors": sum(summary["errors"] for summary in summaries),
            "metrics": means,
            "intervals": intervals,
            "counts": count_games([score for scores in self.scores for score in scores]),
            "seconds": _means([summary["seconds"] for summary in summaries]),
            "cost": _means([summary["cost"] for summary in summaries]),
        }


@frozen
class PairedTest:
    """Two rows, by their positions, on the games that both played."""

    first: int
    second: int
    metric: str
    games: int
    first_better: int
    second_better: int
    difference: float
    """The first's mean less the second's."""
    interval: tuple[float, float]
    """Of the difference, at 95%. It allows for other games and other seeds."""
    p: float
    """Of the two-sided sign test, which for one seed is McNemar's exact test."""
    same_training: bool


class Comparison:
    """Any runs as a table. `failures` gives the reason for each cell of a sweep that has none."""

    def __init__(self, runs: Sequence[Run], failures: Mapping[str, str] | None = None) -> None:
        self.failures = dict(failures or {})
        self.notes: list[str] = []
        groups: dict[str, dict[tuple[int, int], Run]] = defaultdict(dict)
        for run in {run.id: run for run in runs}.values():
            group = groups[_row_key(run)]
            seeds = run.summary["seed"], run.summary["config"]["benchmark_seed"]
            if seeds in group:
                older, run = sorted((group[seeds], run), key=lambda one: one.summary["created"])
                self.notes.append(f"Run {older.id} is left out: {run.id} is a later one of it.")
            group[seeds] = run
        rows = [tuple(group.values()) for group in groups.values()]
        self.rows = self._told_apart([Row(runs, runs[0].summary["label"]) for runs in rows])
        told = (f"{r.problem}: {n}" for r in self.rows for x in r.runs for n in x.summary["notes"])
        self.notes += dict.fromkeys(told)

    @cached_property
    def tests(self) -> list[PairedTest]:
        """One for each two rows that share games, by the strictest metric that both have."""
        pairs = combinations(range(len(self.rows)), 2)
        return [test for first, second in pairs if (test := self._test(first, second))]

    @property
    def summary(self) -> Record:
        """What `elframe compare --json` prints."""
        return {
            "rows": [row.summary for row in self.rows],
            "tests": [attrs.asdict(test) for test in self.tests],
            "failures": self.failures,
            "notes": self.notes,
        }

    def _test(self, first: int, second: int) -> PairedTest | None:
        ours, theirs = self.rows[first], self.rows[second]
        for metric in HEADLINES:
            if shared := gaps(ours.scores, theirs.scores, metric):
                wins = sum(g > 0 for g in shared.values()), sum(g < 0 for g in shared.values())
                lead, low, high = estimate_lead(ours.scores, theirs.scores, metric)
                same = ours.trainings(set(shared)) == theirs.trainings(set(shared))
                result = len(shared), *wins, lead, (low, high), _sign_test(*wins), same
                return PairedTest(first, second, metric, *result)
        return None

    def _told_apart(self, rows: list[Row]) -> list[Row]:
        """Rows that would read alike get the id of a run."""
        names = Counter((row.problem, row.label, row.size) for row in rows)
        if len(names) < len(rows):
            self.notes.append("Rows marked with a run's id differ in their games, data or code.")
        return [
            Row(row.runs, f"{row.label} ({row.runs[0].id})")
            if names[row.problem, row.label, row.size] > 1
            else row
            for row in rows
        ]


def _row_key(run: Run) -> str:
    return digest(run_key(run.summary, "seed", "benchmark_seed", "answers"), run.summary["given"])


def _means(records: Sequence[Mapping[str, float | None]]) -> dict[str, float | None]:
    names = dict.fromkeys(name for record in records for name in record)
    known = {n: [v for record in records if (v := record.get(n, 0)) is not None] for n in names}
    return {name: fmean(values) if values else None for name, values in known.items()}


def _sign_test(first: int, second: int) -> float:
    from scipy.special import bdtr

    return min(1.0, 2 * float(bdtr(min(first, second), first + second, 0.5)))
