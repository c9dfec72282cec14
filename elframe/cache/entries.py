"""The cache of things that take long to make, such as benchmarks and trained parts."""

import os
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from secrets import token_hex
from tempfile import TemporaryDirectory, mkdtemp
from weakref import finalize

import attrs
from attrs import field, frozen

from elframe.files import after_each_write, is_writable
from elframe.hashing import digest
from elframe.progress import Progress

from . import reads
from .code import Code
from .seals import LOCK, empty, open_seal, seal


@frozen
class Cache:
    """Hands out a folder for each thing that is made. Any of them may be deleted between runs."""

    root: Path
    code: Code = field(factory=lambda: Code.of([]))
    """What decides the things that are made here."""
    progress: Progress = field(factory=Progress)

    @classmethod
    def scratch(cls, progress: Progress | None = None) -> "Cache":
        """An empty cache, which is deleted when nothing refers to it any more."""
        cache = cls(Path(mkdtemp(prefix="elframe-")), Code({}, {}), progress or Progress())
        finalize(cache, shutil.rmtree, cache.root, ignore_errors=True)
        return cache

    @contextmanager
    def bench(self, name: str, *key: object) -> Iterator[Path]:
        """The folder of the thing that `key` decides, which no other process enters meanwhile.

        It is empty if what it held is damaged or stale. What is written with `atomic_write`
        survives even if the process is killed.
        """
        reads.ignore(self.root)
        folder = self.root / f"{name}-{digest(attrs.asdict(self.code), *key)}"
        enter = self._locked(folder, name) if is_writable(folder / LOCK) else _copied(folder)
        with enter as folder:
            if (inherited := open_seal(folder)) is None:
                empty(folder)
            # No other writer is here, so these were left by one that was killed.
            for draft in folder.rglob(".*.tmp"):
                draft.unlink()

            def vouch() -> None:
                seal(folder, (inherited or {}) | self.code.files_read())

            vouch()
            try:
                with after_each_write(folder, vouch):
                    yield folder
            finally:
                with suppress(OSError):  # A full disk has said so already; the entry is then stale.
                    vouch()

    @contextmanager
    def _locked(self, folder: Path, name: str) -> Iterator[Path]:
        with ExitStack() as held:
            if not try_lock(folder, held):
                self.progress.note(f"Waiting for another run, which is working on the same {name}.")
                while not try_lock(folder, held, seconds=1):
                    pass
            os.utime(folder)  # Pruning goes by the last use.
            yield folder


def try_lock(folder: Path, held: ExitStack, seconds: float = 0) -> bool:
    """Locks an entry for as long as `held` is open, unless another process has it."""
    import filelock  # Slow to import, and most commands need no lock.

    folder.mkdir(parents=True, exist_ok=True)
    # Some cluster file systems have no locks. A file that nobody else knows of tells.
    probe = folder / f"{LOCK}-{token_hex(4)}"
    lock: filelock.BaseFileLock = filelock.SoftFileLock(folder / f"{LOCK}-soft")
    with suppress(OSError, NotImplementedError), filelock.FileLock(probe, timeout=0):
        lock = filelock.FileLock(folder / LOCK)
    probe.unlink(missing_ok=True)
    try:
        held.enter_context(lock.acquire(timeout=seconds))
    except filelock.Timeout:
        return False
    except FileNotFoundError:
        return False  # It was pruned meanwhile.
    return True


@contextmanager
def _copied(folder: Path) -> Iterator[Path]:
    """A cache that cannot be written to is still read."""
    with TemporaryDirectory(prefix="elframe-") as scratch:
        reads.ignore(Path(scratch))
        for path in folder.rglob("*"):
            if path.is_file():
                copy = Path(scratch, path.relative_to(folder))
                copy.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(path, copy)
        yield Path(scratch)
