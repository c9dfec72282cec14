"""Where elframe keeps things, and writing that leaves the old file or the new one, never half."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from glob import escape
from os import PathLike
from pathlib import Path
from secrets import token_hex
from shutil import rmtree
from tempfile import mkdtemp
from typing import BinaryIO

from platformdirs import user_data_path

from .errors import ElframeError

_listeners: dict[Path, Callable[[], None]] = {}


def home() -> Path:
    """`ELFRAME_HOME`, or the platform's folder for the user's data."""
    return Path(os.environ.get("ELFRAME_HOME") or user_data_path("elframe")).expanduser()


def cache_folder() -> Path:
    return home() / "cache"


def user_path(path: str | PathLike[str]) -> Path:
    """A path that a caller named. A notebook has no shell to expand a `~` in it."""
    if not isinstance(path, str | PathLike):
        raise ElframeError(f"Expected the path of a file or a folder, not {type(path).__name__}.")
    if path == "":
        raise ElframeError("A path is empty. Write . for the current folder.")
    return Path(os.path.expanduser(path))  # noqa: PTH111  (It leaves a name such as ~draft alone.)


def is_writable(path: Path) -> bool:
    """Whether a file could be put there, with any folders that it needs."""
    folder = _nearest_parent(path)
    return folder.is_dir() and os.access(folder, os.W_OK)


def check_writable(path: Path) -> None:
    """Refuses, before any long work, a path where `atomic_write` could not put a file."""
    if path.exists() and not path.is_file():
        raise ElframeError(f"Cannot write {path}: it exists, and is not a plain file.")
    if not is_writable(path):
        folder = _nearest_parent(path)
        raise ElframeError(f"Cannot write {path}: {folder} is not a folder that you may write to.")


def _nearest_parent(path: Path) -> Path:
    return next(parent for parent in Path(os.path.realpath(path)).parents if parent.exists())


@contextmanager
def atomic_write(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` once the block ends without an error."""
    path = Path(os.path.realpath(path))  # Or a link would be replaced, and its file left stale.
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{token_hex(4)}.tmp")
    try:
        with draft.open("xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
    if not path.name.startswith("."):
        announce(path)


def announce(path: Path) -> None:
    """Tells those who listen to a folder that a file in it is written."""
    for folder in Path(os.path.realpath(path)).parents:
        if folder in _listeners:
            _listeners[folder]()


@contextmanager
def after_each_write(folder: Path, listener: Callable[[], None]) -> Iterator[None]:
    """Calls `listener` whenever `atomic_write` has put a file in the folder, but a hidden one."""
    _listeners[folder := Path(os.path.realpath(folder))] = listener
    try:
        yield
    finally:
        del _listeners[folder]


def check_free(folder: Path, names: Sequence[str]) -> None:
    """Refuses a folder that cannot be written to, or that has an entry with one of these names."""
    if taken := [name for name in names if os.path.lexists(folder / name)]:
        raise ElframeError(
            f"{folder} already holds {', '.join(taken)}. Remove those, or name another folder."
        )
    check_writable(folder / names[0])


@contextmanager
def drafts(folder: Path, names: Sequence[str]) -> Iterator[Path]:
    """An empty folder, whose entries of these names move to `folder` if the block ends well."""
    real = Path(os.path.realpath(folder))
    real.mkdir(parents=True, exist_ok=True)
    # Beside the folder, so that what a killed process leaves does not travel with it.
    prefix, scratch = f".{real.name}.{names[0]}.draft-", Path(mkdtemp(dir=real, prefix=".draft-"))
    with suppress(OSError):  # The folder may be a mount, or all that may be written to.
        scratch = scratch.rename(real.parent / f"{prefix}{token_hex(4)}")
    try:
        yield scratch
        check_free(folder, names)
        for name in names:
            if (scratch / name).exists():
                (scratch / name).rename(real / name)
    finally:
        rmtree(scratch, ignore_errors=True)
    # The names are taken now, so no other draft of them can be finished.
    for leftover in (*real.parent.glob(f"{escape(prefix)}*"), *real.glob(".draft-*")):
        rmtree(leftover, ignore_errors=True)
