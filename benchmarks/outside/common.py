"""What both benchmarks need: their games as a data folder, a model, and a run that resumes."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from time import process_time
from typing import Any

import elframe
from elframe import Config, ElframeError, Model, Run
from elframe.experiment.provenance import provenance
from elframe.experiment.running import evaluate
from elframe.files import home
from elframe.jsonl import Record, write_lines
from elframe_cli.progress import Lines

_SETTINGS = ("solver", "generator", "interpreter", "conjectures", "load")
_TRAINING = ("rules", "observations", "seed")


class Stopwatch(Lines):
    """Progress that also takes the processor's time for a game, if any is solved."""

    seconds: float | None = None

    @contextmanager
    def task(self, name: str, total: int, done: int = 0) -> Iterator[Callable[[int], None]]:
        started = process_time()
        with super().task(name, total, done) as advance:
            yield advance
        if name == "Solving" and total > done:
            self.seconds = (process_time() - started) / (total - done)


def add_solver_options(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("as for `elframe run`")
    for name in (*_SETTINGS, *_TRAINING):
        group.add_argument(f"--{name}")
    group.add_argument("-o", "--option", action="append", default=[], metavar="KEY=VALUE")


def solver_settings(env: str, arguments: Namespace) -> dict[str, Any]:
    """The settings of a run on a data folder. Whatever learns does so from `env`'s own rules."""
    settings = {name: getattr(arguments, name) for name in (*_SETTINGS, *_TRAINING)}
    settings |= {"env": env, "options": dict(o.partition("=")[::2] for o in arguments.option)}
    model = Model(Config.of(**settings), Lines())
    if arguments.load or not model.build().assembly.learners:
        return settings
    folder = workspace() / "models" / _key(model)
    if not folder.exists():
        model.save(folder)
    return settings | {"load": folder, "rules": None, "observations": None}


def workspace() -> Path:
    return home() / "outside"


def write_games(name: str, games: Iterable[Record], key: Iterable[Record]) -> Path:
    """A data folder. Games that are passed as Python values would be neither resumed nor reused."""
    (folder := workspace() / name).mkdir(parents=True, exist_ok=True)
    write_lines(folder / "test.jsonl", games)
    write_lines(folder / "key.jsonl", key)
    return folder


def play(folder: Path, settings: dict[str, Any]) -> tuple[Run, float | None]:
    """The run, and its processor seconds for a game unless it was stored already."""
    model = Model(Config.of(**settings, data=folder, allow_seen=True), stopwatch := Stopwatch())
    stored = [run for run in elframe.list_runs(key=_key(model)) if not run.record.errors]
    return (stored[-1], None) if stored else (evaluate(model, mend=True), stopwatch.seconds)


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    for cells in (header, ["---"] * len(header), *rows):
        print(f"| {' | '.join(map(str, cells))} |")
    print()


@contextmanager
def plain_errors() -> Iterator[None]:
    try:
        yield
    except ElframeError as error:
        sys.exit(f"Error: {error}")
    except KeyboardInterrupt:
        sys.exit("Interrupted. The same command goes on from here.")


def _key(model: Model) -> str:
    return provenance(model.plan, model.problem).key_without()
