"""A Dask cluster as the place where a sweep's cells run."""

from collections.abc import Iterator, Sequence
from concurrent.futures import Executor
from contextlib import contextmanager
from typing import Any

from elframe.errors import ElframeError, describe
from elframe.experiment.config import Config
from elframe.experiment.plan import Plan
from elframe.experiment.provenance import code_of
from elframe.progress import Progress

_CONNECT_SECONDS = 10


@contextmanager
def connect(address: str, configs: Sequence[Config], progress: Progress) -> Iterator[Executor]:
    """The cluster behind a scheduler, whose workers must all have our code for these runs."""
    try:
        import distributed
    except ImportError:
        raise ElframeError('--scheduler needs Dask: pip install "distributed".') from None
    dask: Any = distributed  # Its functions have no annotations.
    try:
        client = dask.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise ElframeError(f"Cannot reach a Dask scheduler at {address}: {error}") from None
    with client:
        if not client.nthreads():
            progress.note(f"Waiting for a worker to join {address}.")
            client.wait_for_workers(1)
        # Each job checks this again, for workers that join later.
        for worker, theirs in client.run(_code, configs, on_error="return").items():
            _check(worker, theirs, _code(configs))
        # The client drops its tasks when it closes, so nothing waits for them after Ctrl-C.
        yield client.get_executor(pure=False)


def _code(configs: Sequence[Config]) -> dict[str, str]:
    found: dict[str, str] = {}
    for config in configs:
        code = code_of(Plan.of(config).components.values())
        found |= code.versions | {f"source of {k}": v for k, v in code.sources.items()}
    return found


def _check(worker: str, theirs: dict[str, str] | Exception, ours: dict[str, str]) -> None:
    if isinstance(theirs, Exception):
        raise ElframeError(f"The worker {worker} cannot run this sweep: {describe(theirs)}")
    if theirs != ours:
        differences = [
            f"{name} is {theirs.get(name)} there and {ours.get(name)} here"
            for name in sorted(ours | theirs)
            if theirs.get(name) != ours.get(name)
        ]
        raise ElframeError(f"The worker {worker} has other versions: {'; '.join(differences)}.")
