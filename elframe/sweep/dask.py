"""A Dask cluster as the place where a sweep's cells run."""

import logging
import time
import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from functools import cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from attrs import evolve, frozen

from elframe.cache import reads
from elframe.data.sources import FolderSource
from elframe.errors import ElframeError
from elframe.evaluation.runs import Run, keep_run
from elframe.experiment.plan import Plan
from elframe.progress import Progress

from .worker import Job, Unfit, equipment, work

_CONNECT_SECONDS, _CLOSE_SECONDS = 10, 2
_POLL_SECONDS = 0.2


@frozen
class _Parcel:
    """A data folder on its way. Dask would search a plain dictionary for tasks."""

    name: str
    files: Mapping[str, bytes]

    @classmethod
    def of(cls, folder: Path) -> "_Parcel":
        return cls(folder.name, {f.name: f.read_bytes() for f in FolderSource(folder).files()})

    @contextmanager
    def unpacked(self) -> Iterator[Path]:
        with TemporaryDirectory() as scratch:
            (folder := Path(scratch, self.name)).mkdir()
            for name, content in self.files.items():
                (folder / name).write_bytes(content)
            yield folder


def run_on_cluster(
    address: str, cells: Mapping[str, Plan], threads: int | None, mend: bool, progress: Progress
) -> Iterator[tuple[str, Callable[[], Run]]]:
    """Each cell's key as it ends, with what returns its run."""
    with _connected(address) as client:

        @cache
        def send(folder: str | None) -> Any:
            # Unlike scattered data, a task stays with the scheduler, and so outlives a worker.
            return folder and client.submit(evolve, _Parcel.of(Path(folder)), pure=False)

        pending = {}
        for key, plan in cells.items():
            job = evolve(Job.of(plan, threads, mend), needs=equipment(plan))
            pending[key] = client.submit(_work_there, job, send(job.settings["data"]), pure=False)
        for key, future in _as_they_end(client, address, pending, progress):
            if isinstance(error := future.exception(), Unfit):
                raise error
            yield key, partial(_keep, future, progress)


@contextmanager
def _connected(address: str) -> Iterator[Any]:
    """A client. When it closes, the scheduler cancels its tasks."""
    with ExitStack() as stack:
        dask = _distributed()
        # It would log tracebacks for faults that are told here in plain words.
        for log in map(logging.getLogger, ("distributed", "distributed.client")):
            stack.callback(log.setLevel, log.level)
            log.setLevel(logging.CRITICAL + 1)
        stack.enter_context(warnings.catch_warnings())
        warnings.filterwarnings("ignore", "Sending large graph")
        try:
            client = dask.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise ElframeError(f"Cannot reach a Dask scheduler at {address}: {error}") from None
        try:
            yield client
        finally:
            with suppress(OSError):  # It times out if the scheduler is gone.
                client.close(timeout=_CLOSE_SECONDS)


def _as_they_end(
    client: Any, address: str, pending: dict[str, Any], progress: Progress
) -> Iterator[tuple[str, Any]]:
    had_workers = True
    while pending:
        has_workers = _has_workers(client, address)
        if had_workers and not has_workers:
            progress.note(f"{address} has no worker. Waiting for one to join; Ctrl-C stops.")
        had_workers = has_workers
        for key in [key for key, future in pending.items() if future.done()]:
            if pending[key].cancelled():
                raise _lost(address)
            yield key, pending.pop(key)
        time.sleep(_POLL_SECONDS if pending else 0)


def _has_workers(client: Any, address: str) -> bool:
    with suppress(Exception):  # Its kind depends on how far the client has got in noticing.
        if client.status == "running":
            return bool(client.nthreads())
    raise _lost(address)


def _lost(address: str) -> ElframeError:
    return ElframeError(
        f"Lost the Dask scheduler at {address}. The runs that had finished are stored, and the "
        "same command carries on from there."
    )


def _keep(finished: Any, progress: Progress) -> Run:
    name, content = finished.result()
    run = keep_run(name, content, progress)
    # Which files a plugin reads is known only now. Those that only workers have are trusted.
    for path in reads.changed(run.record.files):
        if Path(path).exists():
            run.path.unlink()
            raise ElframeError(f"The worker's {path} differs from the one here. Copy it there.")
    return run


def _work_there(job: Job, parcel: _Parcel | None) -> tuple[str, bytes]:
    """What a Dask worker does. Its own process lives long, so the job's does all the checking."""
    worker = _distributed().get_worker()
    task = worker.state.tasks[worker.get_current_task()]

    def unwanted() -> bool:
        # Dask cannot interrupt a task, and only marks it.
        return task.state == "cancelled" or worker.status.name in ("closing", "closed")

    with ExitStack() as stack:
        if parcel:
            folder = stack.enter_context(parcel.unpacked())
            job = evolve(job, settings={**job.settings, "data": str(folder)})
        try:
            return work(job, Progress(), unwanted)
        except Unfit as error:
            raise Unfit(f"The worker {worker.address} cannot run this. {error.message}") from None


def _distributed() -> Any:
    """The module, whose functions have no annotations."""
    try:
        import distributed
    except ImportError:
        raise ElframeError('--scheduler needs Dask: pip install "distributed".') from None
    return distributed
