"""The cache of things that take long to make, such as trained parts."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from attrs import field, frozen

from elframe.files import cache_folder
from elframe.hashing import digest
from elframe.progress import Progress


def package_of(target: str) -> str:
    """The top-level package of a module, or of a spec's target."""
    return target.partition(":")[0].partition(".")[0]


@cache
def source_digest(module: str) -> str:
    """A hash of every file in the top-level package of `module`, which is not imported for it.

    A module that is in no package counts with the grammars beside it.
    """
    package = package_of(module)
    origin = getattr(sys.modules.get(package), "__file__", None)
    if origin is None and (spec := find_spec(package)):
        origin = spec.origin or next(iter(spec.submodule_search_locations or ())) + "/__init__.py"
    path = Path(origin or package)
    if path.name == "__init__.py":
        files = sorted(path.parent.rglob("*"))
    else:
        files = [path, *sorted(path.parent.glob("*.lark"))]
    sources = [file for file in files if file.is_file() and "__pycache__" not in file.parts]
    return digest(*(file.read_bytes() for file in sources))


@frozen
class Cache:
    """Hands out a folder for each thing that is made. Any of them may be deleted between runs."""

    root: Path
    sources: tuple[str, ...] = ()
    """Modules whose packages' code decides what is made here."""
    progress: Progress = field(factory=Progress)

    @contextmanager
    def bench(self, name: str, *key: object) -> Iterator[Path]:
        """The folder of the thing that `key` decides, which no other process enters meanwhile.

        Write into it with `atomic_write`, so that whatever is found there is whole.
        """
        from filelock import FileLock, Timeout  # Slow to import, and most commands need no lock.

        code = [source_digest(module) for module in (__name__, *self.sources)]
        folder = self.root / f"{name}-{digest(code, *key)}"
        folder.mkdir(parents=True, exist_ok=True)
        lock = FileLock(folder / "lock")
        try:
            lock.acquire(timeout=0)
        except Timeout:
            self.progress.note(f"Waiting for another run, which is working on the same {name}.")
            lock.acquire()
        try:
            # No other writer is here, so these were left by one that was killed.
            for draft in folder.glob(".*.tmp"):
                draft.unlink()
            yield folder
        finally:
            lock.release()


def workshop(sources: Sequence[str], progress: Progress) -> Cache:
    """The user's cache, for what the core makes together with these modules."""
    return Cache(cache_folder(), tuple(sources), progress)
