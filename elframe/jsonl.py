"""Reading and writing JSON files, with errors that name the file and the line."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TextIO, TypeVar

from .errors import ElframeError, located, point_at
from .files import atomic_write

T = TypeVar("T")
Record = dict[str, Any]

_KINDS: dict[type, str] = {list: "a list", dict: "an object", str: "a string"}
_VALUE = re.compile(r"[^\s,\ufeff]")


@contextmanager
def open_text(path: Path, newline: str | None = None) -> Iterator[TextIO]:
    """A user's text file, with or without a byte-order mark."""
    try:
        with path.open(encoding="utf-8-sig", newline=newline) as file:
            yield file
    except UnicodeDecodeError:
        raise ElframeError(f"{path} is not UTF-8 text. Save it again as UTF-8.") from None
    except OSError as error:
        raise ElframeError(f"Cannot read {path}: {error.strerror}.") from None


def read_lines(path: Path, read: Callable[[Record], T]) -> list[T]:
    """What `read` makes of the object on each line that is not blank."""
    results = []
    with open_text(path) as file:
        for number, line in enumerate(file, start=1):
            if line.strip():
                with located(f"{path}, line {number}"):
                    results.append(read(_decode(line.rstrip(), "one JSON object on each line")))
    return results


def read_object(path: Path, hook: Callable[[Record], Any] | None = None) -> Record:
    """A file that is one JSON object. `hook` replaces each object as soon as it is parsed."""
    with open_text(path) as file, located(str(path)):
        return _decode(file.read(), "one JSON object", hook)


def values_in(text: str) -> Iterator[tuple[int, Any]]:
    """JSON values that follow one another, however they are laid out, each with its first line."""
    decoder, line, start, end = json.JSONDecoder(), 1, 0, 0
    while found := _VALUE.search(text, end):
        line, start = line + text.count("\n", start, found.start()), found.start()
        with _decoding(text, "JSON objects, or an array of them"):
            value, end = decoder.raw_decode(text, start)
        yield line, value


def write_lines(path: Path, records: Iterable[Record]) -> None:
    with atomic_write(path) as file:
        for record in records:
            file.write(json.dumps(record, check_circular=False).encode() + b"\n")


def write_object(path: Path, record: Record, indent: int | None = None) -> None:
    """Unless indented, it has no line break, which a copy to another system might change."""
    with atomic_write(path) as file:
        file.write(json.dumps(record, indent=indent).encode())


def entry(record: Record, name: str, kind: type = object) -> Any:
    """An entry that the record must have."""
    if name not in record:
        found = ", ".join(map(quote, record)) or "nothing"
        raise ElframeError(f'"{name}" is missing. The object has {found}.')
    if not isinstance(record[name], kind):
        raise ElframeError(f'"{name}" must be {_KINDS[kind]}, not {quote(record[name])}.')
    return record[name]


def quote(value: object) -> str:
    """A value as the user's file spells it, cut short if it is long."""
    text = json.dumps(value, ensure_ascii=False, default=str)
    return text if len(text) <= 60 else text[:59] + "…"


def _decode(text: str, wanted: str, hook: Callable[[Record], Any] | None = None) -> Record:
    with _decoding(text, wanted):
        record = json.loads(text, object_hook=hook)
    if not isinstance(record, dict):
        raise ElframeError(f"Expected {wanted}, not {quote(record)}.")
    return record


@contextmanager
def _decoding(text: str, wanted: str) -> Iterator[None]:
    try:
        yield
    except json.JSONDecodeError as error:
        line = f" in line {error.lineno}" if error.lineno > 1 else ""
        caret = point_at(text, error.pos)
        raise ElframeError(f"Expected {wanted}. {error.msg}{line}:\n{caret}") from None
    except (RecursionError, ValueError) as error:
        raise ElframeError(f"Expected {wanted}: {error}.") from None
