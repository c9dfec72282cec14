"""Runs side by side: means over seeds, and paired tests on the games that they share."""

from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cached_property, lru_cache
from itertools import combinations
from math import nan
from statistics import fmean
from typing import TYPE_CHECKING

import attrs
from attrs import frozen

from elframe.errors import ElframeError, suggest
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
from .metrics import HEADLINES, METRICS
from .record import RunRecord
from .runs import Run, data_frame

if TYPE_CHECKING:
    import pandas as pd

_SETTINGS = (
    *("env", "solver", "generator", "interpreter", "seed", "benchmark_seed", "board", "noise"),
    *("split", "conjectures", "strict", "scramble", "preset", "active", "questions"),
)


@frozen(eq=False)
class Row:
    """Runs that differ only in their seeds."""

    runs: tuple[Run, ...]
    label: str
    """The solver, with its options."""

    @property
    def problem(self) -> str:
        return self.runs[0].record.problem

    @property
    def size(self) -> tuple[int, int]:
        """The training set's rules, and observations of each."""
        training = self.runs[0].record.training
        return training.rules, training.observations

    @property
    def scores(self) -> list[list[GameScore]]:
        """Those of each seed."""
        return [run.scores for run in self.runs]

    def estimate(
        self, metric: str, where: Callable[[GameScore], bool] = lambda score: True
    ) -> Estimate | None:
        """The mean over seeds. The interval allows for other games, and for other seeds too."""
        if metric not in METRICS:
            raise ElframeError(f"There is no metric {metric!r}. {suggest(str(metric), METRICS)}")
        return estimate_over_seeds([list(filter(where, part)) for part in self.scores], metric)

    def trainings(self, games: set[str]) -> set[str | None]:
        """The fingerprints of the training sets behind the answers to these games."""
        playing = (run for run in self.runs if any(s.content in games for s in run.scores))
        return {run.record.fingerprints.training for run in playing}

    @cached_property
    def summary(self) -> Record:
        records = [run.record for run in self.runs]
        means, intervals = tabulate(self.estimate)
        return {
            "problem": self.problem,
            "label": self.label,
            "env": records[0].env,
            "solver": records[0].solver,
            "training": attrs.asdict(records[0].training),
            "given": records[0].given,
            "seeds": [record.seed for record in records],
            "runs": [run.id for run in self.runs],
            "games": round(fmean(record.games for record in records)),
            "errors": sum(record.errors for record in records),
            "metrics": means,
            "intervals": intervals,
            "counts": count_games([score for scores in self.scores for score in scores]),
            "seconds": _means([attrs.asdict(record.seconds) for record in records]),
            "cost": _means([record.cost for record in records]),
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
    """False if they learned from different data."""


class Comparison:
    """Any runs as a table. `failures` gives the reason for each cell of a sweep that has none."""

    def __init__(self, runs: Sequence[Run], failures: Mapping[str, str] | None = None) -> None:
        self.failures = dict(failures or {})
        self.notes: list[str] = []
        if not isinstance(runs, Collection) or not all(isinstance(run, Run) for run in runs):
            raise ElframeError(
                "A Comparison takes a list of runs. For ids, use `compare(runs=...)`."
            )
        groups: list[dict[tuple[int, int], Run]] = []
        for run in {run.id: run for run in runs}.values():
            alike = (group for group in groups if all(_alike(run, one) for one in group.values()))
            if (group := next(alike, None)) is None:
                groups.append(group := {})
            seeds = run.record.seed, run.record.config["benchmark_seed"]
            if seeds in group:
                older, run = sorted((group[seeds], run), key=lambda one: one.record.created)
                self.notes.append(f"Run {older.id} is left out: {run.id} is a later one of it.")
            group[seeds] = run
        rows = [tuple(group.values()) for group in groups]
        self.rows = self._told_apart([Row(runs, runs[0].record.label) for runs in rows])
        told = (f"{r.problem}: {n}" for r in self.rows for x in r.runs for n in x.record.notes)
        self.notes += dict.fromkeys(told)

    def to_pandas(self) -> "pd.DataFrame":
        """A row for each run, with its settings, options, metrics, times and costs."""
        return data_frame(
            {"problem": row.problem, "label": row.label, "id": record.id}
            | {name: record.config.get(name) for name in _SETTINGS}
            | _options(record)
            | {**attrs.asdict(record.training), "games": record.games, "errors": record.errors}
            | {metric: nan if value is None else value for metric, value in record.metrics.items()}
            | {f"seconds_{name}": value for name, value in attrs.asdict(record.seconds).items()}
            | {f"cost_{name}": value for name, value in record.cost.items()}
            | {"given": ", ".join(record.given)}
            for row in self.rows
            for record in (run.record for run in row.runs)
        )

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
                trainings = ours.trainings(set(shared)), theirs.trainings(set(shared))
                same = trainings[0] == trainings[1] or {None} in trainings
                result = len(shared), *wins, lead, (low, high), _sign_test(*wins), same
                return PairedTest(first, second, metric, *result)
        return None

    def _told_apart(self, rows: list[Row]) -> list[Row]:
        """Rows that would read alike get the id of a run."""
        names = Counter((row.problem, row.label, row.size) for row in rows)
        if len(names) < len(rows):
            self.notes.append(
                "Rows marked with a run's id differ in games, data, objects, code or hardware."
            )
        return [
            Row(row.runs, f"{row.label} ({row.runs[0].id})")
            if names[row.problem, row.label, row.size] > 1
            else row
            for row in rows
        ]


def _options(record: RunRecord) -> Record:
    by_role = record.config["options"].items()
    return {f"{role}.{key}": value for role, options in by_role for key, value in options.items()}


def _alike(first: Run, second: Run) -> bool:
    """Whether two runs differ in nothing but their seeds."""
    ours, theirs = first.record, second.record
    return (
        _row_key(first) == _row_key(second)
        and (ours.given, ours.hardware) == (theirs.given, theirs.hardware)
        and all(theirs.files.get(path, read) == read for path, read in ours.files.items())
    )


@lru_cache(4096)
def _row_key(run: Run) -> str:
    return run.record.key_without("seed", "benchmark_seed", "answers")


def _means(records: Sequence[Mapping[str, float | None]]) -> dict[str, float | None]:
    names = dict.fromkeys(name for record in records for name in record)
    known = {n: [v for record in records if (v := record.get(n, 0)) is not None] for n in names}
    return {name: fmean(values) if values else None for name, values in known.items()}


def _sign_test(first: int, second: int) -> float:
    from scipy.special import bdtr

    return min(1.0, 2 * float(bdtr(min(first, second), first + second, 0.5)))
