"""Tables and drawings in a terminal. Text goes in as `Text`, so that none is read as markup."""

from collections.abc import Iterable, Sequence

from attrs import frozen
from rich import box
from rich.columns import Columns
from rich.console import Console, ConsoleOptions, Group, RenderableType, RenderResult
from rich.table import Column, Table
from rich.text import Text

from .text import printable

Drawing = Iterable[Sequence[str | None]]
"""Glyphs, or the pairs of text and colour that a stored run has of them."""

_WIDE = 1000


def show(*parts: RenderableType) -> None:
    console = Console(markup=False, emoji=False, highlight=False)
    for part in parts:
        if isinstance(part, _Table) and not console.is_terminal:
            # A file has no edge at which to fold a table.
            Console(width=_WIDE).print(part)
        else:
            console.print(part, soft_wrap=isinstance(part, Text))


def plain(text: str, style: str = "") -> Text:
    return Text(printable(text), style=style)


def table(header: Sequence[str], rows: Iterable[Sequence[str]], keys: int = 1) -> RenderableType:
    """The first `keys` columns name a row."""
    return _Table([list(map(plain, column)) for column in zip(header, *rows, strict=True)], keys)


@frozen
class _Table:
    """Where it is too wide, it goes on below under the same keys, so that no cell is broken."""

    columns: list[list[Text]]
    keys: int

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        keys, parts = self.columns[: self.keys], [self.columns[: self.keys + 1]]
        for column in self.columns[self.keys + 1 :]:
            widths = [max(cell.cell_len for cell in cells) + 2 for cells in (*parts[-1], column)]
            if sum(widths) - 2 > options.max_width:
                parts.append(list(keys))
            parts[-1].append(column)
        for part in parts:
            if part is not parts[0]:
                yield ""
            header, *rows = zip(*part, strict=True)
            columns = (Column(name, overflow="fold") for name in header)
            drawn = Table(*columns, box=box.SIMPLE_HEAD, show_edge=False, padding=(0, 1, 0, 0))
            drawn.pad_edge = False
            for row in rows:
                drawn.add_row(*row)
            yield drawn


def draw(glyphs: Drawing) -> Text:
    return Text.assemble(*(plain(text or "", colour or "") for text, colour in glyphs))


def draw_board(board: Sequence[tuple[Drawing, bool]]) -> Group:
    """The elements that the rule holds of, and then the others."""
    sides: list[RenderableType] = []
    for tag, mark in ((True, plain("✓ ", "green")), (False, plain("✗ ", "dim"))):
        drawings = [mark + draw(glyphs) for glyphs, tagged in board if tagged == tag]
        sides.append(Columns(drawings, padding=(0, 2), equal=True))
    return Group(*sides)
