"""The cache of things that take long to make, such as benchmarks and trained parts."""

import os
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from weakref import finalize

from attrs import field, frozen

from elframe.files import after_each_write, is_writable
from elframe.hashing import digest
from elframe.progress import Progress

from . import reads
from .code import Code
from .locks import LOCK, try_lock
from .seals import empty, is_as_sealed, open_seal, seal


@frozen
class Cache:
    """Hands out a folder for each thing that is made. Any of them may be deleted between runs."""

    root: Path
    code: Code = field(factory=lambda: Code.of([]))
    """What decides the things that are made here."""
    progress: Progress = field(factory=Progress)
    shared_key: object = None
    """Whatever else decides all of them."""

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
        survives even if the process is killed; anything else, only if the block ends well.
        """
        reads.ignore(self.root)
        whole_key = digest(self.code.sources, self.code.versions, self.shared_key, *key)
        folder = self.root / f"{name}-{whole_key}"
        enter = self._locked(folder, name) if is_writable(folder / LOCK) else _copied(folder)
        with enter as folder:
            if (inherited := open_seal(folder)) is None:
                empty(folder)
                seal(folder, inherited := {})
            reads.inherit(self.code.sources, inherited)
            # No other writer is here, so these were left by one that was killed.
            for draft in folder.rglob(".*.tmp"):
                draft.unlink()

            def vouch() -> None:
                seal(folder, self.code.files_read() | inherited)

            with after_each_write(folder, vouch):
                yield folder
            if not is_as_sealed(folder):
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


@contextmanager
def _copied(folder: Path) -> Iterator[Path]:
    """A cache that cannot be written to is still read."""
    with TemporaryDirectory(prefix="elframe-") as scratch:
        reads.ignore(Path(scratch))
        (copy := Path(scratch, folder.name)).mkdir()
        for path in folder.rglob("*"):
            target = copy / path.relative_to(folder)
            with suppress(OSError):  # The seal then shows that something is missing.
                target.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(path, target)
        yield copy
