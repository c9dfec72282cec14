"""Reading the games of ReSyn (Kim et al., 2026) from a user's download, and splitting them."""

import pickle
from collections import defaultdict
from pathlib import Path
from typing import Any, NamedTuple, NoReturn

import numpy as np

from elframe import Game, Observations
from elframe.arrays import Bools
from elframe_regex.universe import to_elements

PARTS = ("tuning", "held-out")


class PublishedGame(NamedTuple):
    game: Game
    tags: Bools
    """Of the queries."""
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
    with path.open("rb") as file:
        records = _PlainUnpickler(file).load()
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
    board = _observations(record["positive_strings"], record["negative_strings"])
    queries = _observations(record["valid_positive_strings"], record["valid_negative_strings"])
    game = Game(board, queries.elements, str(number))
    return PublishedGame(game, queries.tags, bool(record["example_match"]), record["mcc"])


def _observations(positives: list[str], negatives: list[str]) -> Observations:
    tags = np.arange(len(positives) + len(negatives)) < len(positives)
    return Observations(to_elements([*positives, *negatives]), tags)
