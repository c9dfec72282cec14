"""A file to which finished work is added as it comes, so that an interruption loses none."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any


@contextmanager
def appending(path: Path) -> Iterator[Callable[[object], None]]:
    """Yields a function that adds a JSON value."""
    with path.open("ab") as file:

        def append(entry: object) -> None:
            # The line break comes first, since an interrupted run may have left half a line.
            file.write(b"\n" + json.dumps(entry).encode())
            file.flush()

        yield append


def entries(path: Path) -> Iterator[Any]:
    """The values that were added whole."""
    for line in path.read_bytes().splitlines() if path.exists() else ():
        with suppress(ValueError):
            yield json.loads(line)
