"""What the user's cache holds, and pruning it."""

import shutil
import time
from contextlib import ExitStack
from pathlib import Path

from attrs import frozen

from elframe.arguments import checked
from elframe.errors import ElframeError
from elframe.files import cache_folder

from .locks import try_lock
from .seals import empty

_DAY = 24 * 60 * 60


@frozen
class CacheEntry:
    path: Path
    kind: str
    """Such as `training` or `games`."""
    size: int
    """In bytes."""
    days: float
    """Since it was last used."""


def list_cache() -> list[CacheEntry]:
    """Every entry of the cache."""
    root = cache_folder()
    folders = sorted(
        path
        for pattern in ("*-*", "benchmarks/*-*", "answers/*-*", "parts/*/*-*")
        for path in root.glob(pattern)
    )
    return [
        CacheEntry(
            folder,
            folder.name.rpartition("-")[0],
            sum(path.stat().st_size for path in folder.rglob("*") if path.is_file()),
            (time.time() - folder.stat().st_mtime) / _DAY,
        )
        for folder in folders
        if folder.is_dir()
    ]


@checked
def prune_cache(days: float = 30) -> list[CacheEntry]:
    """Deletes and returns the entries that were not used for so many days, nor are in use now."""
    if not days >= 0:
        raise ElframeError(f"--days must be at least 0, not {days}.")
    pruned = []
    for entry in list_cache():
        with ExitStack() as held:
            if entry.days >= days and try_lock(entry.path, held):
                empty(entry.path)
                shutil.rmtree(entry.path, ignore_errors=True)
                pruned.append(entry)
    return pruned
