"""A file to which finished work is added as it comes, so that an interruption loses none."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from elframe.files import announce
from elframe.hashing import digest

from . import reads

SUFFIX = ".journal"


@contextmanager
def appending(path: Path) -> Iterator[Callable[[object], None]]:
    """Yields a function that adds a JSON value."""
    with path.with_suffix(SUFFIX).open("ab") as file:
        announced = None

        def append(entry: object) -> None:
            nonlocal announced
            # The entry's seal must name a file before any work that rests on it is kept.
            if announced != reads.news():
                announced = reads.news()
                announce(path)
            text = json.dumps(entry).encode()
            # The line break comes first, since an interrupted run may have left half a line.
            file.write(b"\n" + _checksum(path, text) + b" " + text)
            file.flush()

        yield append


def entries(path: Path) -> Iterator[Any]:
    """The values that were added whole, and are undamaged."""
    file = path.with_suffix(SUFFIX)
    for line in file.read_bytes().split(b"\n") if file.exists() else ():
        checksum, _, text = line.partition(b" ")
        if checksum == _checksum(path, text):
            yield json.loads(text)


def _checksum(path: Path, text: bytes) -> bytes:
    return digest(path.parent.name, path.stem, text).encode()
