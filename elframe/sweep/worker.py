"""One cell of a sweep, in a process of its own, on this machine or on a cluster's.

A process can be given its thread count before any library loads, has the code that is on disk,
gives all its memory back, and can crash without harm to other cells. It reads one JSON value, and
reports in JSON lines.
"""

import json
import os
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from itertools import count
from pathlib import Path
from subprocess import PIPE, Popen
from tempfile import TemporaryFile
from threading import Lock, Thread
from typing import Any, TextIO

import attrs
from attrs import frozen

from elframe.errors import ElframeError, describe
from elframe.experiment.config import Config
from elframe.experiment.model import Model
from elframe.experiment.plan import Plan
from elframe.experiment.provenance import code_of
from elframe.experiment.running import evaluate
from elframe.plugins.options import spell
from elframe.progress import Progress

THREAD_VARIABLES = ("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS")
_PULSE_SECONDS = 0.2


class Unfit(ElframeError):
    """The machine lacks what the job was made with."""


@frozen
class Job:
    name: str
    settings: Mapping[str, Any]
    threads: int | None
    needs: Mapping[str, str] | None = None
    """For another machine: the `equipment` that it must have."""
    mend: bool = False
    """Whether the answers of an earlier run with errors are kept."""

    @classmethod
    def of(cls, plan: Plan, threads: int | None, mend: bool) -> "Job":
        config = plan.config
        data = str(Path(config.data).resolve()) if isinstance(config.data, str) else None
        options = {option: spell(value) for option, value in config.options.items()}
        settings = attrs.asdict(config) | {"data": data, "options": options}
        return cls(name_of(plan), settings, threads, mend=mend)


def name_of(plan: Plan) -> str:
    config = plan.config
    sizes = "".join(f", {n} {k}" for k, n in config.changed("rules", "observations").items())
    return f"{plan.label} on {plan.problem_label}{sizes}, seed {config.seed}"


def equipment(plan: Plan) -> dict[str, str]:
    """What a new process on this machine would run the plan with."""
    components = plan.components.values()
    code = code_of(components, on_disk=True)
    files = {f"the file {k}": v for one in components for k, v in one.option_files().items()}
    return code.versions | {f"the source of {k}": v for k, v in code.sources.items()} | files


def work(
    job: Job, progress: Progress, unwanted: Callable[[], bool] = lambda: False
) -> tuple[str, bytes]:
    """Runs the job until it is done or `unwanted`. Returns the name and the content of its run."""
    threads = dict.fromkeys(THREAD_VARIABLES, str(job.threads)) if job.threads else {}
    command = [sys.executable, "-P", "-c", f"from {__name__} import serve; serve()"]
    # In its own session, where Ctrl-C does not reach: the sweep decides what stops.
    details: dict[str, Any] = {"env": os.environ | threads, "text": True, "start_new_session": True}
    with TemporaryFile("w+") as order, TemporaryFile() as log:
        json.dump([job.settings, job.needs, job.mend], order)
        order.seek(0)
        with Popen(command, stdin=order, stdout=PIPE, stderr=log, **details) as child:
            Thread(target=_guard, args=(child, unwanted), daemon=True).start()
            path = _listen(child.stdout or (), job.name, progress)
        if path is None:
            log.seek(0)
            last_words = log.read()[-500:].decode(errors="replace").strip()
            status = f"Its process ended with status {child.returncode}."
            raise ElframeError(f"{status} {last_words}".strip())
    return path.name, path.read_bytes()


def _guard(child: Popen[str], unwanted: Callable[[], bool]) -> None:
    """Ends the process if nobody waits for it any more. What it had finished is in the cache."""
    while child.poll() is None:
        if unwanted():
            child.kill()
        time.sleep(_PULSE_SECONDS)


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
                case ["unfit", reason]:
                    raise Unfit(reason)
                case ["failed", reason]:
                    raise ElframeError(reason)
                case ["stored", path]:
                    return Path(path)
    return None


class _Reporter(Progress):
    def __init__(self, channel: TextIO) -> None:
        self._channel, self._tasks, self._turn = channel, count(), Lock()

    def send(self, *event: object) -> None:
        with self._turn:
            print(json.dumps(event, default=int), file=self._channel, flush=True)

    def follow_parent(self) -> None:
        """The pipe breaks when the parent is gone, however it went.

        Waiting for the end of standard input would tell too, but on Windows a thread that blocks
        on it deadlocks with the import of SciPy.
        """
        with suppress(OSError):
            while True:
                time.sleep(_PULSE_SECONDS)
                self.send("alive")
        os._exit(1)

    @contextmanager
    def task(self, name: str, total: int, done: int = 0) -> Iterator[Callable[[int], None]]:
        self.send("start", task := next(self._tasks), name, total, done)
        yield lambda units: self.send("advance", task, units)
        self.send("end", task)

    def note(self, message: str) -> None:
        self.send("note", message)


def serve() -> None:
    """The side of the process that `work` starts."""
    settings, needs, mend = json.load(sys.stdin)
    reporter = _Reporter(os.fdopen(os.dup(1), "w"))
    os.dup2(2, 1)  # Whatever a plugin prints must not be taken for a report.
    Thread(target=reporter.follow_parent, daemon=True).start()
    try:
        if needs is not None:
            _check_equipment(settings, needs)
        run = evaluate(Model(Config.of(**settings), reporter), mend=mend)
        reporter.send("stored", str(run.path))
    except Exception as error:
        reporter.send("unfit" if isinstance(error, Unfit) else "failed", describe(error))


def _check_equipment(settings: Mapping[str, Any], needs: Mapping[str, str]) -> None:
    try:
        found = equipment(Plan.of(Config.of(**settings)))
    except ElframeError as error:
        raise Unfit(error.message) from None
    differences = [
        f"{name} is {found.get(name, 'missing')} there and {needs.get(name, 'missing')} here"
        for name in sorted({*found, *needs})
        if found.get(name) != needs.get(name)
    ]
    if differences:
        raise Unfit(f"It has other versions: {'; '.join(differences)}.")
