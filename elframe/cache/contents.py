"""Checksums of users' files, as they are now and as they were when they were read."""

# ruff: noqa: PTH112, PTH116, PTH123, PTH208  (This runs whenever a file is opened; pathlib is slow.)

import hashlib
import os
import re
import stat
import time
from typing import NamedTuple

from elframe.hashing import digest

MISSING = "missing"

_STRAY = re.compile(
    r"[.#].*|.*(~|\.(bak|log|orig|pyc|rej|swp|tmp))|__pycache__|Thumbs\.db|desktop\.ini|nohup\.out"
)
_LONGEST_TEXT = 2**24
_CLOCK_TICK = 2 * 10**9  # On the coarsest file systems, in nanoseconds.


class Stamp(NamedTuple):
    """What shows, without reading a file, that it has changed."""

    size: int
    time: int


_known: dict[tuple[str, Stamp], str] = {}


def is_content(name: str) -> bool:
    """Whether a file or folder is more than what Python, an editor or a file manager left."""
    return not _STRAY.fullmatch(name)


def stamp(path: str) -> Stamp | None:
    """None unless it is a plain file or a folder."""
    try:
        status = os.stat(path)
        if stat.S_ISDIR(status.st_mode):  # Its own time changes with any stray file.
            return Stamp(hash(tuple(_names(path))), 0)
    except (OSError, ValueError):
        return None
    # A copy can bring an old time of modification along, but not an old time of change.
    changed = status.st_mtime_ns if os.name == "nt" else status.st_ctime_ns
    return Stamp(status.st_size, changed) if stat.S_ISREG(status.st_mode) else None


def checksum(path: str) -> str:
    """A hash of a file, whatever its line endings, or of the names in a folder."""
    if (now := stamp(path)) is None:
        return MISSING
    # Two edits within a tick may leave the same stamp.
    if (path, now) not in _known or time.time_ns() - now.time < _CLOCK_TICK:
        try:
            _known[path, now] = digest(_names(path)) if os.path.isdir(path) else _hash(path, now)
        except OSError:
            return "unreadable"
    return _known[path, now]


def checksum_at(path: str, then: Stamp | None) -> str:
    """The checksum that a file had with that stamp. If that is lost, one that matches no file."""
    if then is None:
        return MISSING
    if then == stamp(path):
        return checksum(path)
    return _known.get((path, then), f"changed since {then.time}")


def _names(folder: str) -> list[str]:
    return sorted(filter(is_content, os.listdir(folder)))


def _hash(path: str, now: Stamp) -> str:
    with open(path, "rb") as file:
        if now.size > _LONGEST_TEXT:
            return hashlib.file_digest(file, "sha256").hexdigest()[:16]
        content = file.read()
    return digest(content if b"\0" in content else content.replace(b"\r\n", b"\n"))
