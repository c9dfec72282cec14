"""Tables and drawings in a terminal. Text goes in as `Text`, so that none is read as markup."""

from collections.abc import Iterable, Sequence

from rich import box
from rich.columns import Columns
from rich.console import Console, Group, RenderableType
from rich.table import Table
from rich.text import Text

from .text import printable

Drawing = Iterable[Sequence[str | None]]
"""Glyphs, or the pairs of text and colour that a stored run has of them."""

_WIDE = 1000


def show(*parts: RenderableType) -> None:
    console = Console(markup=False, emoji=False, highlight=False)
    for part in parts:
        if isinstance(part, Table) and not console.is_terminal:
            # A file has no edge at which to fold a table.
            Console(width=_WIDE).print(part)
        else:
            console.print(part, soft_wrap=isinstance(part, Text))


def plain(text: str, style: str = "") -> Text:
    return Text(printable(text), style=style)


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> Table:
    result = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for name in header:
        result.add_column(plain(name), overflow="fold")
    for row in rows:
        result.add_row(*map(plain, row))
    return result


def draw(glyphs: Drawing) -> Text:
    return Text.assemble(*(plain(text or "", colour or "") for text, colour in glyphs))


def draw_board(board: Sequence[tuple[Drawing, bool]]) -> Group:
    """The elements that the rule holds of, and then the others."""
    sides: list[RenderableType] = []
    for tag, mark in ((True, plain("✓ ", "green")), (False, plain("✗ ", "dim"))):
        drawings = [mark + draw(glyphs) for glyphs, tagged in board if tagged == tag]
        sides.append(Columns(drawings, padding=(0, 2), equal=True))
    return Group(*sides)
