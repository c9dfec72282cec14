"""The checksums of a cache entry, and of the files that its maker read."""

import shutil
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from elframe.errors import ElframeError
from elframe.hashing import digest, file_digest
from elframe.jsonl import read_object, write_object

from . import reads
from .contents import is_content
from .journal import SUFFIX
from .locks import LOCK

SEAL = ".seal"


def seal(folder: Path, inputs: Mapping[str, str]) -> None:
    """Vouches for the entry as it is now."""
    content = {"files": _checksums(folder), "inputs": dict(inputs)}
    write_object(folder / SEAL, content | {"checksum": digest(folder.name, content)})


def open_seal(folder: Path) -> dict[str, str] | None:
    """The files that a sound entry was made from, or None if it is damaged or stale."""
    content = _read(folder)
    if content and is_as_sealed(folder) and not reads.changed(content["inputs"]):
        return dict(content["inputs"])
    return None


def is_as_sealed(folder: Path) -> bool:
    with suppress(OSError):
        return _read(folder).get("files") == _checksums(folder)
    return False


def empty(folder: Path) -> None:
    for path in folder.iterdir():
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path)
        elif not path.name.startswith(LOCK):
            path.unlink()


def _read(folder: Path) -> dict[str, Any]:
    try:
        content = read_object(folder / SEAL)
    except ElframeError:
        return {}
    return content if content.pop("checksum", None) == digest(folder.name, content) else {}


def _checksums(folder: Path) -> dict[str, str]:
    """A journal has checksums of its own. Locks, drafts and the seal are hidden files."""
    return {
        path.relative_to(folder).as_posix(): file_digest(path)
        for path in folder.rglob("*")
        if path.is_file() and is_content(path.name) and path.suffix != SUFFIX
    }
