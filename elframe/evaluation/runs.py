"""Finished runs, and the folder that keeps them.

A run is one zip file, and so appears whole or not at all. Its parts are read separately: tables
need only the small ones.
"""

import json
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile
from zlib import error as ZlibError

import attrs

from elframe.errors import ElframeError, suggest
from elframe.files import atomic_write, home
from elframe.jsonl import Record
from elframe.progress import Progress

from .intervals import GameScore

FORMAT = 1


class Run:
    """A stored run."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.summary: Record = self._read("summary")
        """What `elframe run --json` prints."""
        if self.summary.get("format") != FORMAT:
            raise ElframeError(
                f"{path} is a run of format {self.summary.get('format')}, and this version of "
                f"elframe reads format {FORMAT}."
            )

    def __repr__(self) -> str:
        return f"<Run {self.id}: {self.summary['label']} on {self.summary['problem']}>"

    @property
    def id(self) -> str:
        return str(self.summary["id"])

    @property
    def metrics(self) -> dict[str, float | None]:
        return dict(self.summary["metrics"])

    @cached_property
    def scores(self) -> list[GameScore]:
        return [GameScore(**fields) for fields in self._read("scores")]

    @cached_property
    def games(self) -> list[Record]:
        """For each of `scores`, the `board` as drawn, the `truth`, what was `found`, `rivals`."""
        return list(self._read("games"))

    def _read(self, part: str) -> Any:
        try:
            with ZipFile(self.path) as archive:
                return json.loads(archive.read(f"{part}.json"))
        except (BadZipFile, KeyError, ValueError, ZlibError) as error:
            raise ElframeError(f"The run {self.path} is damaged: {error}") from None


def save_run(summary: Record, scores: Sequence[GameScore], games: Sequence[Record]) -> Run:
    parts = {
        "summary": {"format": FORMAT, **summary},
        "scores": [attrs.asdict(score) for score in scores],
        "games": games,
    }
    path = runs_folder() / f"{summary['id']}-{summary['key']}.zip"
    with atomic_write(path) as file, ZipFile(file, "w", ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(f"{name}.json", json.dumps(content))
    return Run(path)


def runs_folder() -> Path:
    return home() / "runs"


def list_runs(*, key: str = "*", progress: Progress | None = None) -> list[Run]:
    """The stored runs, oldest first. One that cannot be read is reported and left alone."""
    runs = []
    for path in runs_folder().glob(f"*-{key}.zip"):
        try:
            runs.append(Run(path))
        except ElframeError as error:
            (progress or Progress()).note(str(error))
    return sorted(runs, key=lambda run: run.summary["created"])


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
    paths = {path.name.partition("-")[0]: path for path in runs_folder().glob("*-*.zip")}
    matches = sorted(name for name in paths if run_id and name.startswith(run_id))
    if not matches:
        raise ElframeError(f"There is no run {run_id!r}. {suggest(run_id, paths)}")
    if len(matches) > 1:
        raise ElframeError(f"Several runs start with {run_id!r}: {', '.join(matches)}.")
    return paths[matches[0]]
