"""Keeping two processes out of one cache entry, on any file system."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryFile
from threading import Event, Thread
from time import time

LOCK = ".lock"
LEASE_SECONDS = 60


def try_lock(folder: Path, held: ExitStack, seconds: float = 0) -> bool:
    """Locks an entry for as long as `held` is open, unless another process has it."""
    import filelock  # Slow to import, and most commands need no lock.

    try:
        folder.mkdir(parents=True, exist_ok=True)
        if _has_locks(folder):
            held.enter_context(filelock.FileLock(folder / LOCK).acquire(seconds))
            return True
        # The mere presence of this file is the lock. One that nobody renews has lost its owner.
        lease = folder / f"{LOCK}-lease"
        with suppress(FileNotFoundError):
            if time() - lease.stat().st_mtime > LEASE_SECONDS:
                lease.unlink()
        held.enter_context(filelock.SoftFileLock(lease).acquire(seconds))
        held.enter_context(_renewing(lease))
    except (filelock.Timeout, FileNotFoundError):  # The latter if it was pruned meanwhile.
        return False
    return True


def _has_locks(folder: Path) -> bool:
    """Some cluster file systems have none. A file that nobody else knows of tells."""
    if os.name == "nt":
        return True
    import fcntl

    with TemporaryFile(dir=folder, prefix=LOCK) as probe:
        try:
            fcntl.flock(probe, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError:
            return False
    return True


@contextmanager
def _renewing(lease: Path) -> Iterator[None]:
    def renew() -> None:
        while not released.wait(LEASE_SECONDS / 10):
            with suppress(OSError):
                os.utime(lease)

    released = Event()
    Thread(target=renew, daemon=True).start()
    try:
        yield
    finally:
        released.set()
