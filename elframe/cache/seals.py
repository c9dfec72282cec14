"""The checksums of a cache entry, and of the files that its maker read."""

import shutil
from collections.abc import Mapping
from pathlib import Path

from elframe.errors import ElframeError
from elframe.hashing import digest, file_digest
from elframe.jsonl import read_object, write_object

from . import reads
from .journal import SUFFIX

LOCK, SEAL = ".lock", ".seal"


def seal(folder: Path, inputs: Mapping[str, str]) -> None:
    """Vouches for the entry as it is now."""
    content = {"files": _checksums(folder), "inputs": dict(inputs)}
    if content != _read(folder):
        write_object(folder / SEAL, content | {"checksum": digest(content)})


def open_seal(folder: Path) -> dict[str, str] | None:
    """The files that a sound entry was made from, or None if it is damaged or stale."""
    content = _read(folder)
    if content and content["files"] == _checksums(folder) and reads.unchanged(content["inputs"]):
        return content["inputs"]
    return None


def empty(folder: Path) -> None:
    for path in folder.iterdir():
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path)
        elif not path.name.startswith(LOCK):
            path.unlink()


def _read(folder: Path) -> dict[str, dict[str, str]] | None:
    try:
        content = read_object(folder / SEAL)
    except ElframeError:
        return None
    return content if content.pop("checksum", None) == digest(content) else None


def _checksums(folder: Path) -> dict[str, str]:
    """A journal has checksums of its own, and a draft is no part of the entry yet."""
    return {
        path.relative_to(folder).as_posix(): file_digest(path)
        for path in folder.rglob("*")
        if path.is_file()
        and not (
            path.name.startswith((LOCK, SEAL)) or path.suffix == SUFFIX or path.match(".*.tmp")
        )
    }
