"""One cell of a sweep, in a process of its own, on this machine or on a cluster's.

A process can be given its thread count before any library loads, gives all its memory back, and
can crash without harm to other cells. It reads one JSON line, and reports in JSON lines.
"""

import json
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from itertools import count
from pathlib import Path
from subprocess import PIPE, Popen
from tempfile import TemporaryDirectory, TemporaryFile
from threading import Thread
from typing import Any, TextIO

from attrs import frozen

from elframe.errors import ElframeError, describe
from elframe.experiment.config import Config
from elframe.experiment.model import Model
from elframe.experiment.provenance import provenance
from elframe.experiment.running import evaluate
from elframe.progress import Progress

THREAD_VARIABLES = ("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS")

_running: set[Popen[str]] = set()


@frozen
class Job:
    name: str
    settings: Mapping[str, Any]
    threads: int
    key: str | None = None
    """For another machine: the run's key, which differs there if any of the code does."""
    files: Mapping[str, bytes] | None = None
    """For another machine: the data folder."""


def work(job: Job, progress: Progress) -> tuple[str, bytes]:
    """Runs the job, and returns the name and the content of the stored run's file."""
    variables = os.environ | dict.fromkeys(THREAD_VARIABLES, str(job.threads))
    command = [sys.executable, "-P", "-c", f"from {__name__} import serve; serve()"]
    # In its own session, where Ctrl-C does not reach: the sweep decides what stops.
    details: dict[str, Any] = {"env": variables, "text": True, "start_new_session": True}
    with (
        _unpacked(job) as settings,
        TemporaryFile() as log,
        Popen(command, stdin=PIPE, stdout=PIPE, stderr=log, **details) as child,
    ):
        _running.add(child)
        try:
            print(json.dumps([settings, job.key]), file=child.stdin, flush=True)
            path = _listen(child.stdout or (), job.name, progress)
        finally:
            _running.discard(child)
        if path is None:
            status = child.wait()
            log.seek(0)
            last_words = log.read()[-500:].decode(errors="replace").strip()
            raise ElframeError(f"Its process ended with status {status}. {last_words}".strip())
    return path.name, path.read_bytes()


def stop_all() -> None:
    """Ends the jobs that this process started. What they had finished is in the cache."""
    for child in list(_running):
        child.kill()


@contextmanager
def _unpacked(job: Job) -> Iterator[Mapping[str, Any]]:
    """The job's settings, with any data that it brought along in a folder here."""
    if job.files is None:
        yield job.settings
        return
    with TemporaryDirectory() as scratch:
        (folder := Path(scratch, Path(job.settings["data"]).name)).mkdir()
        for name, content in job.files.items():
            (folder / name).write_bytes(content)
        yield {**job.settings, "data": str(folder)}


def _listen(lines: Iterable[str], name: str, progress: Progress) -> Path | None:
    """Passes a process's progress on, until it names its run, fails, or falls silent."""
    tasks: dict[int, tuple[ExitStack, Callable[[int], None]]] = {}
    with ExitStack() as unfinished:
        for line in lines:
            match json.loads(line):
                case ["note", message]:
                    progress.note(f"{name}: {message}")
                case ["start", task, title, total, done]:
                    scope = unfinished.enter_context(ExitStack())
                    advance = scope.enter_context(progress.task(f"{name}: {title}", total, done))
                    tasks[task] = scope, advance
                case ["advance", task, units]:
                    tasks[task][1](units)
                case ["end", task]:
                    tasks[task][0].close()
                case ["failed", reason]:
                    raise ElframeError(reason)
                case ["stored", path]:
                    return Path(path)
    return None


class _Reporter(Progress):
    def __init__(self, channel: TextIO) -> None:
        self._channel, self._tasks = channel, count()

    def send(self, *event: object) -> None:
        print(json.dumps(event, default=int), file=self._channel, flush=True)

    @contextmanager
    def task(self, name: str, total: int, done: int = 0) -> Iterator[Callable[[int], None]]:
        self.send("start", task := next(self._tasks), name, total, done)
        yield lambda units: self.send("advance", task, units)
        self.send("end", task)

    def note(self, message: str) -> None:
        self.send("note", message)


def serve() -> None:
    """The side of the process that `work` starts."""
    settings, key = json.loads(sys.stdin.readline())
    Thread(target=_follow_parent, daemon=True).start()
    reporter = _Reporter(os.fdopen(os.dup(1), "w"))
    os.dup2(2, 1)  # Whatever a plugin prints must not be taken for a report.
    try:
        model = Model(Config.of(**settings), reporter)
        if key is not None and provenance(model.plan, model.problem).key_without() != key:
            raise ElframeError("The worker is refused: it has other versions than this machine.")
        reporter.send("stored", str(evaluate(model).path))
    except Exception as error:
        reporter.send("failed", describe(error))


def _follow_parent() -> None:
    """The pipe closes when the parent is gone, however it went."""
    os.read(0, 1)
    os._exit(1)
