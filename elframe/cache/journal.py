"""A file to which finished work is added as it comes, so that an interruption loses none."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from elframe.hashing import digest

SUFFIX = ".journal"


@contextmanager
def appending(path: Path) -> Iterator[Callable[[object], None]]:
    """Yields a function that adds a JSON value."""
    with path.with_suffix(SUFFIX).open("ab") as file:

        def append(entry: object) -> None:
            text = json.dumps(entry).encode()
            # The line break comes first, since an interrupted run may have left half a line.
            file.write(b"\n" + digest(text).encode() + b" " + text)
            file.flush()

        yield append


def entries(path: Path) -> Iterator[Any]:
    """The values that were added whole, and are undamaged."""
    path = path.with_suffix(SUFFIX)
    for line in path.read_bytes().split(b"\n") if path.exists() else ():
        checksum, _, text = line.partition(b" ")
        if checksum == digest(text).encode():
            yield json.loads(text)
