"""A user's board: a CSV file with the columns `element` and `tag`, as spreadsheets save it."""

import csv
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from io import StringIO
from operator import itemgetter
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple, cast

import numpy as np

from elframe.elements import Element, Elements, identity
from elframe.errors import ElframeError, located
from elframe.files import user_path
from elframe.interfaces import Universe
from elframe.jsonl import open_text, quote
from elframe.records import Observations

from .parsing import Parser, read_tags

MAX_ROWS, MAX_CHARACTERS = 2_000, 2_000_000
_COLUMNS = ("element", "tag")
_DELIMITERS = ",;\t|"

Board = str | PathLike[str] | Iterable[Any] | Mapping[Any, Any]
"""A CSV file; pairs or records of element and tag; tags by element; or the two columns."""


class BoardRow(NamedTuple):
    """An observation, with its line in the file, or its place in a list, counted from 1."""

    number: int
    element: Element
    tag: bool


def read_any(board: Board, universe: Universe) -> list[BoardRow]:
    """The different rows of a board, in whichever form it comes."""
    if isinstance(board, str | PathLike):
        return read_board(user_path(board), universe)
    if not isinstance(board, Iterable):
        raise ElframeError(
            "A board is a CSV file, pairs of element and tag, a dictionary or a DataFrame, and not "
            f"{type(board).__name__}."
        )
    if hasattr(board, "columns"):
        if not set(_COLUMNS) <= set(board.columns):
            raise ElframeError("A DataFrame needs the columns `element` and `tag` to be a board.")
        board = cast(Any, board).to_dict("records")
    if isinstance(board, Mapping):
        board = _zipped(board) if set(board) == set(_COLUMNS) else board.items()
    pairs: list[Any] = [[*map(r.get, _COLUMNS)] if isinstance(r, Mapping) else r for r in board]
    for pair in pairs:
        if isinstance(pair, str) or not hasattr(pair, "__len__") or len(pair) != 2:
            raise ElframeError(f"A row of a board is a pair (element, tag), not {pair!r}.")
    return read_rows(((n, element, tag) for n, (element, tag) in enumerate(pairs, 1)), universe)


def _zipped(columns: Mapping[str, Any]) -> list[tuple[Any, ...]]:
    try:
        return list(zip(*itemgetter(*_COLUMNS)(columns), strict=True))
    except (TypeError, ValueError):
        raise ElframeError("The columns `element` and `tag` must be lists of one length.") from None


def read_board(path: Path, universe: Universe) -> list[BoardRow]:
    """The different rows of a board file."""
    with open_text(path, newline="") as file:
        text = file.read(MAX_CHARACTERS + 1)
    with located(str(path)):
        if len(text) > MAX_CHARACTERS:
            raise ElframeError(f"A board file has at most {MAX_CHARACTERS:,} characters.")
        lines = StringIO(text, newline="").readlines()
        return read_rows(_cells(lines, universe.verbatim), universe, "Line")


def read_rows(
    entries: Iterable[tuple[int, object, object]], universe: Universe, noun: str = "Row"
) -> list[BoardRow]:
    """The different rows among numbered elements and tags, no two of which may contradict."""
    parser, rows = Parser(universe), dict[Element, BoardRow]()
    for number, written, tag in entries:
        with located(f"{noun} {number}"):
            row = BoardRow(number, parser.typed(written), bool(read_tags([tag])[0]))
        same = identity(row.element, universe.ordered)
        if (first := rows.setdefault(same, row)).tag != row.tag:
            shown = universe.format(row.element) or "the empty element"
            raise ElframeError(
                f"{noun}s {first.number} and {number} give {shown} opposite "
                "tags, so no explanation can fit. Correct or remove one."
            )
        if len(rows) > MAX_ROWS:
            raise ElframeError(f"A board has at most {MAX_ROWS:,} different rows.")
    if not rows:
        raise ElframeError("The board has no observations.")
    return list(rows.values())


def observations(rows: Sequence[BoardRow]) -> Observations:
    tags = np.array([row.tag for row in rows], dtype=bool)
    return Observations(Elements.of(row.element for row in rows), tags)


def remarks(rows: Sequence[BoardRow], universe: Universe) -> Iterator[str]:
    """What a user may not have meant."""
    if len({row.tag for row in rows}) == 1:
        yield "Every row has the same tag. Add one with the other to say more."
    texts = [universe.format(row.element) for row in rows] if universe.verbatim else []
    if blank := [text for text in texts if not text or text != text.strip()]:
        yield (
            "Elements that are empty, or start or end with white space, are taken as they are: "
            f"{len(blank):,}, such as {quote(blank[0])}."
        )


def _cells(lines: list[str], verbatim: bool) -> Iterator[tuple[int, str, str]]:
    """Each observation's line, element and tag."""
    start, delimiter, header = _find_header(lines)
    for name in _COLUMNS:
        if header.count(name) > 1:
            raise ElframeError(f"Line {start}: Two columns are called {name!r}. Rename one.")
    # Spaces around the column's own name show that spaces there are only layout.
    padded = "element" not in re.split(f'[{delimiter}"\r\n]', lines[start - 1].casefold())
    exact = verbatim and not padded
    for number, written in _records(lines, start, delimiter, exact):
        cells = [cell.strip() for cell in written]
        if [cell.casefold() for cell in cells] == header or cells == ["```"]:
            continue  # Two boards were joined, or this one was copied from a chat with its fence.
        if any(cells[len(header) :]):
            raise ElframeError(
                f"Line {number} has more cells than the header. Put double quotes around an "
                f"element that contains {delimiter!r}."
            )
        named, line = dict(zip(header, cells, strict=False)), lines[number - 1]
        if not any(map(named.get, _COLUMNS)):
            continue  # It has only a note, or the number of a row that was never filled in.
        if not (tag := named.get("tag") if "tag" in header else "true"):
            raise ElframeError(f"Line {number} has no tag. Fill it in, or remove the line.")
        # A blank cell may be a slip, but quotes are meant. The reader has lost them, so look again.
        raw = dict(zip(header, line.split(delimiter), strict=False)).get("element", "")
        if verbatim and "element" in named:
            element = written[header.index("element")]
            yield number, element if exact or raw.strip()[:1] == '"' else element.strip(), tag
        elif named.get("element") or raw.strip() == '""':
            yield number, named["element"], tag
        else:
            raise ElframeError(
                f"Line {number} has no element. Fill it in, or remove the line. "
                'The empty element is written [] or "".'
            )


def _find_header(lines: list[str]) -> tuple[int, str, list[str]]:
    """The header's line, delimiter and names. Whatever stands above it is a title."""
    folded = [line.casefold().strip("\r\n") for line in lines]
    for number, line in enumerate(folded, start=1):
        for delimiter in _DELIMITERS if all(name in line for name in _COLUMNS) else ():
            _, cells = next(_records([line], 0, delimiter))
            if set(_COLUMNS) <= set(names := [cell.strip() for cell in cells]):
                return number, delimiter, names
    for number, line in enumerate(folded, start=1):
        if line.strip(' "') == "element":  # A list of positives.
            return number, ",", ["element"]
    raise ElframeError(
        "No line names the two columns. Start the board with the line: element,tag\n"
        "If every row is true, the line `element` will do."
    )


def _records(
    lines: list[str], start: int, delimiter: str, exact: bool = False
) -> Iterator[tuple[int, list[str]]]:
    """The cells of the records after `start` lines, with the line where each begins."""
    ended = False

    def feed() -> Iterator[str]:
        nonlocal ended
        yield from lines[start:]
        ended = True

    reader = csv.reader(feed(), delimiter=delimiter, skipinitialspace=not exact, strict=exact)
    number = start + 1
    try:
        for cells in reader:
            # The reader takes all that follows an open quote for one cell, and says nothing.
            if ended and len(lines) > 1:
                raise csv.Error("a double quote is never closed")
            yield number, cells
            number = start + reader.line_num + 1
    except csv.Error as error:
        advice = ' An element such as "a"b is written """a""b".' if exact else ""
        raise ElframeError(f"Line {number} is not CSV: {error}.{advice}") from None
