"""Reading the games of ReSyn (Kim et al., 2026) from a user's download, and splitting them."""

import pickle
from collections import defaultdict
from pathlib import Path
from typing import Any, NamedTuple, NoReturn

from elframe import ElframeError

PARTS = ("held-out", "tuning")

Tagged = list[tuple[str, bool]]


class PublishedGame(NamedTuple):
    id: str
    board: Tagged
    queries: list[str]
    tags: list[bool]
    """Of the queries."""
    their_pattern: str | None
    their_all_right: bool
    their_correlation: float


class _PlainUnpickler(pickle.Unpickler):
    """A pickle can run any code that it names, so this one may name nothing."""

    def find_class(self, module: str, name: str) -> NoReturn:
        raise pickle.UnpicklingError(f"It names {module}.{name}, and may hold only plain data.")


def read_games(path: Path, part: str) -> dict[str, list[PublishedGame]]:
    """One part's games, by source.

    The tuning part has every other one of each source's even-numbered games, from the first on.
    It is the same in the whole download as in a file of the even-numbered games alone.
    """
    try:
        with path.open("rb") as file:
            return _split(_PlainUnpickler(file).load(), part)
    except (OSError, EOFError, pickle.UnpicklingError) as error:
        raise ElframeError(f"Cannot read {path}: {error}") from None
    except (LookupError, TypeError, ValueError) as error:
        raise ElframeError(f"{path} is not like set2regex_resyn.pkl: {error!r}") from None


def _split(records: dict[int, dict[str, Any]], part: str) -> dict[str, list[PublishedGame]]:
    even = defaultdict(list)
    for number in sorted(records):
        if number % 2 == 0:
            even[records[number]["source"]].append(number)
    tuning = {number for numbers in even.values() for number in numbers[::2]}
    games = defaultdict(list)
    for number, record in sorted(records.items()):
        if (number in tuning) == (part == "tuning"):
            games[record["source"]].append(_game(number, record))
    return dict(games)


def _game(number: int, record: dict[str, Any]) -> PublishedGame:
    board = _tagged(record["positive_strings"], record["negative_strings"])
    queries = _tagged(record["valid_positive_strings"], record["valid_negative_strings"])
    texts, tags = map(list, zip(*queries, strict=True))
    theirs = record["regex"], bool(record["example_match"]), float(record["mcc"])
    return PublishedGame(str(number), board, texts, tags, *theirs)


def _tagged(positives: list[str], negatives: list[str]) -> Tagged:
    return [(text, True) for text in positives] + [(text, False) for text in negatives]
