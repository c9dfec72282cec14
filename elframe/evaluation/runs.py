"""Finished runs, and the folder that keeps them.

A run is one zip file, and so appears whole or not at all. Its parts are read separately: tables
need only the small ones.
"""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property
from io import BytesIO
from math import nan
from os import PathLike
from pathlib import Path
from tempfile import mkdtemp
from typing import TYPE_CHECKING, Any
from zipfile import ZIP_DEFLATED, ZipFile

import attrs
import cattrs

from elframe.arguments import checked
from elframe.errors import ElframeError, suggest
from elframe.files import atomic_write, home, is_writable, user_path
from elframe.jsonl import Record
from elframe.progress import Progress

from .intervals import GameScore, by_kind, summarise
from .metrics import METRICS
from .record import FORMAT, RunRecord

if TYPE_CHECKING:
    import pandas as pd

_CONVERTER = cattrs.Converter(detailed_validation=False)


class Run:
    """A stored run."""

    def __init__(self, path: str | PathLike[str]) -> None:
        self.path = user_path(path)
        if not self.path.is_file():
            raise ElframeError(f"There is no file {path}. For a run's id, use `find_run`.")
        self.summary: Record = self._read("summary")
        """What `elframe run --json` prints."""
        if (version := self.summary.get("format")) not in range(1, FORMAT + 1):
            raise ElframeError(
                f"{path} is a run of format {version}, and this version of elframe reads formats "
                f"up to {FORMAT}."
            )
        with self._reading():
            if version == 1 and self.summary["metrics"]["answered"] < 1:
                self.summary |= _rescored(self.scores)
            self.record = _CONVERTER.structure(self.summary, RunRecord)
            """The same as `summary`, typed."""

    def __repr__(self) -> str:
        return f"<Run {self.id}: {self.record.label} on {self.record.problem}>"

    @property
    def id(self) -> str:
        return self.record.id

    @property
    def metrics(self) -> dict[str, float | None]:
        return dict(self.record.metrics)

    def is_whole(self) -> bool:
        """Whether every part passes its checksum."""
        with suppress(ElframeError), self._reading(), ZipFile(self.path) as archive:
            parts = {"scores.json", "games.json", *archive.namelist()}
            return all(map(archive.read, parts))
        return False

    def damaged(self, cause: object) -> ElframeError:
        return ElframeError(
            f"The run {self.path} is damaged ({cause}). Copy it again, or delete it with "
            f"`elframe runs remove {self.path.name.partition('-')[0]}`."
        )

    def to_pandas(self) -> "pd.DataFrame":
        """A row for each game, with its metrics and its true and found explanations."""
        return data_frame(
            attrs.asdict(score, filter=attrs.filters.exclude("values", "content"))
            | {"truth": game["truth"], "found": game["found"]}
            | {metric: score.values.get(metric, nan) for metric in METRICS}
            for score, game in zip(self.scores, self.games, strict=True)
        )

    @cached_property
    def scores(self) -> list[GameScore]:
        return [GameScore(**fields) for fields in self._read("scores")]

    @cached_property
    def games(self) -> list[Record]:
        """For each of `scores`, the `board` as drawn, the `truth`, what was `found`, `rivals`."""
        return list(self._read("games"))

    @cached_property
    def answers(self) -> dict[str, Record]:
        """By id, the `tags` and `probabilities` of each game that has at most 100 queries."""
        with self._reading(), ZipFile(self.path) as archive:
            kept = "answers.json" in archive.namelist()
        return dict(self._read("answers")) if kept else {}

    def _read(self, part: str) -> Any:
        with self._reading(), ZipFile(self.path) as archive:
            return json.loads(archive.read(f"{part}.json"))

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:  # What zipfile raises depends on which byte is wrong.
            raise self.damaged(error) from None


def _rescored(scores: Sequence[GameScore]) -> Record:
    """Format 1 left unanswered games out of its accuracies, where they now count as misses."""
    whole, held_out = summarise(scores), [score for score in scores if score.held_out]
    return {
        "metrics": {metric: whole[metric] for metric in METRICS},
        "intervals": whole["intervals"],
        "counts": whole["counts"],
        "by_kind": {kind: summarise(part) for kind, part in by_kind(scores).items()},
        "held_out": summarise(held_out) if held_out else None,
    }


def data_frame(rows: Iterable[Record]) -> "pd.DataFrame":
    try:
        import pandas as pd
    except ImportError:
        raise ElframeError("`to_pandas` needs pandas: pip install pandas.") from None
    return pd.DataFrame(list(rows))


def save_run(
    record: RunRecord,
    scores: Sequence[GameScore],
    games: Sequence[Record],
    answers: Mapping[str, Record],
    progress: Progress,
) -> Run:
    parts = {
        "summary": attrs.asdict(record),
        "scores": [attrs.asdict(score) for score in scores],
        "games": games,
        "answers": answers,
    }
    with ZipFile(file := BytesIO(), "w", ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(f"{name}.json", json.dumps(content))
    return keep_run(f"{record.id}-{record.key}.zip", file.getvalue(), progress)


def keep_run(name: str, content: bytes, progress: Progress) -> Run:
    """Puts a run's file among the others, unless it is there."""
    if not (path := runs_folder() / Path(name).name).exists():
        if not is_writable(path):
            path = Path(mkdtemp(prefix="elframe-"), path.name)
            progress.note(f"Cannot write to {runs_folder()}, so the run is kept in {path}.")
        with atomic_write(path) as file:
            file.write(content)
    return Run(path)


def runs_folder() -> Path:
    return home() / "runs"


@checked
def list_runs(*, key: str = "*", progress: Progress | None = None) -> list[Run]:
    """The stored runs, oldest first. One that cannot be read is reported and left alone."""
    runs = []
    for path in runs_folder().glob(f"*-{key}.zip"):
        try:
            runs.append(Run(path))
        except ElframeError as error:
            (progress or Progress()).note(error.message)
    return sorted(runs, key=lambda run: run.record.created)


def find_run(run_id: str) -> Run:
    """The run whose id starts like this."""
    return Run(_find(run_id))


def remove_runs(*run_ids: str) -> list[str]:
    """Deletes all of these runs, damaged or not, or none if one is not found. Returns their ids."""
    paths = dict.fromkeys(map(_find, run_ids))
    for path in paths:
        path.unlink()
    return [path.name.partition("-")[0] for path in paths]


def _find(run_id: str) -> Path:
    if not isinstance(run_id, str):
        raise ElframeError(f"A run's id is text, as in `run.id`, and not {type(run_id).__name__}.")
    paths = {path.name.partition("-")[0]: path for path in runs_folder().glob("*-*.zip")}
    matches = sorted(name for name in paths if run_id and name.startswith(run_id))
    if not matches:
        raise ElframeError(f"There is no run {run_id!r}. {suggest(run_id, paths)}")
    if len(matches) > 1:
        raise ElframeError(f"Several runs start with {run_id!r}: {', '.join(matches)}.")
    return paths[matches[0]]
