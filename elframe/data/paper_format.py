"""The format in which the authors of the paper published their data.

Each file has `structures`, and a `dataset` of rules with a label for every one of them.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from elframe import bits
from elframe.arrays import Bools, Ints
from elframe.benchmark.boards import draw_distinct, draw_others
from elframe.benchmark.builder import check_size
from elframe.benchmark.sources import OBSERVATIONS, QUERIES
from elframe.errors import ElframeError, located
from elframe.hashing import stream
from elframe.jsonl import Record, entry, quote, read_object
from elframe.records import Game, Observations, Solution

from .folders import Folder, Rows, check_board
from .parsing import Parser, read_tags
from .sources import PUBLISHED_FILES, TEST, TRAIN

_TRAINING, _VALIDATION, _TEST = PUBLISHED_FILES


def is_published(folder: Path) -> bool:
    if (folder / TRAIN).exists():
        return False
    return any(folder.glob(_TRAINING)) or (
        (folder / _TEST).exists() and not (folder / TEST).exists()
    )


class PublishedFolder(Folder):
    """Observations and queries are drawn from the labels, by the benchmark's seed."""

    @property
    def _path(self) -> Path:
        return Path(str(self._source))

    def _phenomena(self) -> list[tuple[str, Rows]]:
        phenomena = []
        for place, record, rows, tags in _read(self._training_file(), self.parser):
            with located(place):
                rule = self._explanation(entry(record, "rule"))
            asked = self._settings.observations or min(OBSERVATIONS, len(rows))
            count = check_size("observations", asked, len(rows))
            drawn = draw_distinct(
                len(rows), count, stream(self._settings.seed, "observations", rule)
            )
            phenomena.append((rule, (rows[drawn], tags[drawn])))
        return phenomena

    def _games(self) -> tuple[list[Game], dict[str, Solution], list[str]]:
        parser, drawn, dropped = self.parser, [], 0
        path = self._path / (_TEST if self._settings.split == "test" else _VALIDATION)
        for place, record, rows, tags in _read(path, parser):
            with located(place):
                rule = self._explanation(entry(record, "rule"))
                board = parser.rows(entry(record, "table", list))
                board_tags = read_tags(entry(record, "table_labels", list))
                if not len(board) or len(board) != len(board_tags):
                    raise ElframeError('"table" needs structures, and a label for each.')
                check_board(board.tolist(), board_tags)
            if self._environment and self._environment.is_rival_only(rule):
                dropped += 1
                continue
            shown = np.flatnonzero(np.isin(rows, board))
            queries = draw_others(len(rows), QUERIES, shown, stream(self._settings.seed, rule))
            if not len(queries):
                raise ElframeError(f'{place}: "table" leaves no structure to ask about.')
            drawn.append(
                (board, board_tags, rows[queries], self._solution(tags[queries], rule, {}))
            )
        elements = parser.elements()
        games = [Game(Observations(elements[b], t), elements[q]) for b, t, q, _ in drawn]
        key = {game.id: parts[-1] for game, parts in zip(games, drawn, strict=True)}
        notes = [f"Left out {dropped:,} games whose rules only count as rivals."] if dropped else []
        return games, key, notes

    def _training_file(self) -> Path:
        """The one that is named for the number of rules asked for, or else the largest."""
        named = self._path / _TRAINING.replace("*", str(self._settings.rules))
        if named.exists():
            return named
        files = sorted(self._path.glob(_TRAINING))
        return max(files, key=lambda path: path.stat().st_size, default=self._path / TRAIN)


def _read(path: Path, parser: Parser) -> Iterator[tuple[str, Record, Ints, Bools]]:
    """Each entry's place in the file and its record, with every structure's row and label."""
    content = read_object(path, hook=_pack_labels)
    with located(str(path)):
        rows = parser.rows(entry(content, "structures", list))
        dataset = entry(content, "dataset", list)
    for number, record in enumerate(dataset, start=1):
        with located(place := f'{path}, entry {number} of "dataset"'):
            if not isinstance(record, dict):
                raise ElframeError(f"Expected an object, not {quote(record)}.")
            count, packed = entry(record, "labels")
            if count != len(rows):
                raise ElframeError(f"There are {count:,} labels for {len(rows):,} structures.")
        yield place, record, rows, bits.unpack(packed, count)


def _pack_labels(record: Record) -> dict[str, Any]:
    """As Python lists, the labels of a real file would take over a gigabyte."""
    if "labels" in record:
        with located(f"the rule {quote(record.get('rule'))}"):
            tags = read_tags(entry(record, "labels", list))
        record["labels"] = len(tags), np.packbits(tags)
    return record
