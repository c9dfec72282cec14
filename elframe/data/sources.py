"""Where a user's records come from: a folder's files, or Python values in their place."""

import json
from collections.abc import Callable, Iterable, Mapping
from math import isnan
from pathlib import Path
from typing import Any, Protocol, TypeVar

from elframe.errors import ElframeError, located, suggest
from elframe.hashing import digest, file_digest
from elframe.jsonl import Record, quote, read_lines, read_object

T = TypeVar("T")

TRAIN, TEST, KEY = "train.jsonl", "test.jsonl", "key.jsonl"
ATTRIBUTES, UNIVERSE = "attributes.json", "universe.json"
FILES = (TRAIN, TEST, KEY, ATTRIBUTES, UNIVERSE)
PUBLISHED_FILES = ("train-*.json", "val.json", "test.json")


class Source(Protocol):
    """Each method takes one of `FILES`."""

    @property
    def label(self) -> str:
        """What a table calls it."""

    def digest(self) -> str:
        """A hash of its contents, wherever it lies."""

    def has(self, name: str) -> bool: ...

    def place(self, name: str) -> str:
        """How a message names that part."""

    def lines(self, name: str, read: Callable[[Record], T]) -> list[T]: ...

    def object(self, name: str) -> Record: ...


class FolderSource:
    def __init__(self, path: Path) -> None:
        self.path = path

    def __str__(self) -> str:
        return str(self.path)

    @property
    def label(self) -> str:
        return f"{self.path.resolve().name}/"

    def files(self) -> list[Path]:
        """Those that decide a run."""
        if not self.path.is_dir():
            raise ElframeError(f"{self} is not a folder. --data takes the one that holds {TRAIN}.")
        names = FILES if self.has(TRAIN) else (*FILES, *PUBLISHED_FILES)
        return sorted(path for name in names for path in self.path.glob(name) if path.is_file())

    def digest(self) -> str:
        return digest({path.name: file_digest(path) for path in self.files()})

    def has(self, name: str) -> bool:
        return (self.path / name).exists()

    def place(self, name: str) -> str:
        return str(self.path / name)

    def lines(self, name: str, read: Callable[[Record], T]) -> list[T]:
        return read_lines(self.path / name, read)

    def object(self, name: str) -> Record:
        return read_object(self.path / name)


class MemorySource:
    """`{"train": records, "test": records, "key": records}`, each a list or a DataFrame."""

    label = "data"

    def __init__(self, parts: Mapping[str, Any]) -> None:
        names = {Path(name).stem: name for name in FILES}
        # As text it reads just as a file would, and no later change to the lists shows.
        self._texts = {}
        for key, value in parts.items():
            if key not in names:
                raise ElframeError(f"Data has no part {key!r}. {suggest(str(key), names)}")
            if value is not None:
                with located(self.place(names[key])):
                    content = _records(value) if names[key].endswith(".jsonl") else value
                    self._texts[names[key]] = json.dumps(content, default=_plain)

    def __str__(self) -> str:
        return "`data`"

    def digest(self) -> str:
        return digest(self._texts)

    def has(self, name: str) -> bool:
        return name in self._texts

    def place(self, name: str) -> str:
        return f"data[{Path(name).stem!r}]"

    def lines(self, name: str, read: Callable[[Record], T]) -> list[T]:
        results = []
        for number, record in enumerate(self._load(name), start=1):
            with located(f"{self.place(name)}, record {number}"):
                results.append(read(_as_object(record)))
        return results

    def object(self, name: str) -> Record:
        with located(self.place(name)):
            return _as_object(self._load(name))

    def _load(self, name: str) -> Any:
        if not self.has(name):
            raise ElframeError(f"{self.place(name)} is missing.")
        return json.loads(self._texts[name])


def _records(table: Any) -> list[Any]:
    if hasattr(table, "columns"):
        # A DataFrame fills in the fields that a record lacks.
        return [
            {key: value for key, value in record.items() if not _is_missing(value)}
            for record in table.to_dict("records")
        ]
    if isinstance(table, str | Mapping) or not isinstance(table, Iterable):
        raise ElframeError(f"Expected a list of records or a DataFrame, not {quote(table)}.")
    return list(table)


def _is_missing(value: object) -> bool:
    return isinstance(value, float) and isnan(value)


def _plain(value: Any) -> Any:
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, Iterable) and not isinstance(value, set | frozenset | bytes | Mapping):
        return list(value)
    raise ElframeError(
        f"Expected text, numbers, lists and dictionaries, not {type(value).__name__}."
    )


def _as_object(value: object) -> Record:
    if not isinstance(value, dict):
        raise ElframeError(f"Expected a dictionary, not {quote(value)}.")
    return value
