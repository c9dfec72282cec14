"""The files that users' code has read in this process, modules included.

A plugin may take a table from any file, so nothing but watching it tells what a result rests on.
"""

# ruff: noqa: PTH100, PTH112, PTH116, PTH118  (This runs whenever a file is opened; pathlib is slow.)

import os
import sys
import sysconfig
import time
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from importlib.util import source_from_cache
from pathlib import Path
from types import FrameType
from typing import Any

from elframe.hashing import digest, file_digest

Stamp = tuple[int, int] | None
"""A file's size and time, or None if it does not exist."""

_CORE = __name__.partition(".")[0]
_STARTED = time.time_ns()
_STANDARD = os.path.join(sysconfig.get_path("stdlib"), "")
_SYSTEM = ("/proc/", "/sys/", "/dev/")
_WRITING = os.O_WRONLY | os.O_RDWR

_read: dict[str, dict[str, Stamp]] = defaultdict(dict)
"""By top-level package, the files that were read while its code was on the stack."""
_loaded: dict[str, Stamp] = {}
_written: set[str] = set()
_ignored: set[str] = set()


def watch() -> None:
    sys.addaudithook(_notice)


def ignore(folder: Path) -> None:
    """Leaves out a folder whose contents have checksums of their own."""
    _ignored.add(os.path.join(os.path.abspath(folder), ""))


def in_library(path: str) -> bool:
    """Whether the file was installed with Python or by pip."""
    return "site-packages" in path or "dist-packages" in path or path.startswith(_STANDARD)


def files_read(packages: Collection[str], but: Collection[str] = ()) -> dict[str, str]:
    """A hash of each file that these packages read. One that has changed since matches nothing."""
    return {
        path: content_digest(Path(path)) if stamp == _stamp(path) else f"changed from {stamp}"
        for path, stamp in sorted(_stamps(packages).items())
        if not any(path == root or path.startswith(root + os.sep) for root in but)
    }


def unchanged(files: Mapping[str, str]) -> bool:
    """Whether files are still as `files_read` found them."""
    return all(content_digest(Path(path)) == checksum for path, checksum in files.items())


def outdated(packages: Collection[str]) -> dict[str, Stamp]:
    """The modules and files of these packages that were edited after this process read them."""
    stamps = _stamps(packages)
    for name, module in list(sys.modules.items()):
        if name.partition(".")[0] in packages and (path := getattr(module, "__file__", None)):
            now = _stamp(path := os.path.abspath(path))
            # A module that was imported before elframe was not seen to load.
            stamps[path] = _loaded.get(path, None if now and now[1] > _STARTED else now)
    return {path: stamp for path, stamp in stamps.items() if stamp != _stamp(path)}


def content_digest(path: Path) -> str:
    """A hash of a file, or of the names in a folder."""
    try:
        if path.is_dir():
            return digest(sorted(entry.name for entry in path.iterdir() if is_content(entry.name)))
        return file_digest(path) if path.is_file() else "missing"
    except OSError:
        return "unreadable"


def is_content(name: str) -> bool:
    """Whether a file or folder is more than what Python, an editor or a file manager left."""
    stray = name in ("__pycache__", "Thumbs.db", "desktop.ini") or name.endswith("~")
    return not (stray or name.startswith("."))


def _stamps(packages: Collection[str]) -> dict[str, Stamp]:
    found = [item for package in packages for item in list(_read[package].items())]
    return {path: stamp for path, stamp in found if path not in _written}


def _stamp(path: str) -> Stamp:
    try:
        status = os.stat(path)
        if os.path.isdir(path):  # Its time changes with any stray file.
            return 0, 0
    except (OSError, ValueError):
        return None
    return status.st_size, status.st_mtime_ns


def _notice(event: str, arguments: tuple[Any, ...]) -> None:
    """Python calls this for every audited event, so it must be quick, and never raise."""
    if event not in ("open", "os.listdir", "os.scandir", "sqlite3.connect"):
        return
    with suppress(TypeError, ValueError, OSError):
        path = os.path.abspath(os.fsdecode(arguments[0]))
        writing = event == "open" and bool(arguments[2] & _WRITING)
        caller = sys._getframe(1)
        if caller.f_code.co_filename.startswith("<frozen importlib"):
            if event != "open" or writing:
                return
            path = source_from_cache(path) if "__pycache__" in path else path
            _loaded[path] = _stamp(path)
        if in_library(path) or path.startswith((*_SYSTEM, *_ignored)):
            return
        for package in _readers(caller):
            if writing:
                _written.add(path)
            else:
                _read[package][path] = _stamp(path)


def _readers(frame: FrameType | None) -> Iterator[str]:
    """The packages on the stack, up to the module whose import this is part of."""
    while frame:
        module = str(frame.f_globals.get("__name__"))
        if module.startswith(("importlib.metadata", "linecache")):
            return  # Looking for installed packages, or quoting a line for a warning.
        package = module.partition(".")[0]
        if package != _CORE and package not in sys.stdlib_module_names:
            yield package
        if frame.f_code.co_name == "<module>" and in_library(frame.f_code.co_filename):
            return
        frame = frame.f_back
