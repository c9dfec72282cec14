"""Tables and drawings in a terminal. Text goes in as `Text`, so that none is read as markup."""

from collections.abc import Collection, Iterable, Sequence

from attrs import frozen
from rich import box
from rich.color import Color, ColorParseError
from rich.columns import Columns
from rich.console import Console, ConsoleOptions, RenderableType, RenderResult
from rich.table import Column, Table
from rich.text import Text

from .text import EMPTY, fold, printable

Drawing = Sequence[Sequence[str | None]]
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
        widths = [max(cell.cell_len for cell in column) + 2 for column in self.columns]
        parts = fold(widths, self.keys, options.max_width + 2)
        for part in parts:
            if part is not parts[0]:
                yield ""
            header, *rows = zip(*(self.columns[index] for index in part), strict=True)
            columns = (Column(name, overflow="fold") for name in header)
            drawn = Table(*columns, box=box.SIMPLE_HEAD, show_edge=False, padding=(0, 1, 0, 0))
            drawn.pad_edge = False
            for row in rows:
                drawn.add_row(*row)
            yield drawn


def draw(glyphs: Drawing) -> Text:
    pieces = [plain(text or "", colour or "") for text, colour in glyphs]
    return Text.assemble(*pieces) or plain(EMPTY)


@frozen
class Board:
    """The elements that the rule holds of, and then the others.

    Where a colour cannot be seen, each glyph gets the first letters of its colour's name.
    """

    rows: Sequence[tuple[Drawing, bool]]

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        glyphs = {(text or "", colour) for drawing, _ in self.rows for text, colour in drawing}
        colours = sorted({colour for _, colour in glyphs if colour})
        seen = console.color_system and not console.no_color and all(map(_is_known, colours))
        letters = (
            {} if seen or _are_lettered(glyphs) else {c: _shortened(c, colours) for c in colours}
        )
        for tag, mark in ((True, plain("✓ ", "green")), (False, plain("✗ ", "dim"))):
            side = (drawing for drawing, tagged in self.rows if tagged == tag)
            drawings = [mark + (_lettered(g, letters) if letters else draw(g)) for g in side]
            yield Columns(drawings, padding=(0, 2), equal=True)
        if letters:
            yield plain(f"Colours: {', '.join(f'{letters[c]} = {c}' for c in colours)}", "dim")


def _is_known(colour: str) -> bool:
    """Terminals lack some of a page's colours, such as `orange`."""
    try:
        Color.parse(colour)
    except ColorParseError:
        return False
    return True


def _are_lettered(glyphs: Collection[tuple[str, str | None]]) -> bool:
    """Whether the environment has put the colours into the text itself, as in `▲r`."""
    distinct = len({text.strip() for text, _ in glyphs}) == len({(t.strip(), c) for t, c in glyphs})
    return distinct and all(colour[0] in text for text, colour in glyphs if colour)


def _shortened(name: str, names: Collection[str]) -> str:
    """The shortest start that no other name has."""
    others = [other for other in names if other != name]
    starts = (name[:length] for length in range(1, len(name)))
    return next((s for s in starts if not any(other.startswith(s) for other in others)), name)


def _lettered(glyphs: Drawing, letters: dict[str, str]) -> Text:
    def piece(text: str, colour: str | None) -> Text:
        letter = letters[colour] + ":" * text[:1].isalnum() if colour else ""
        return plain(letter + text, colour or "")

    return Text(" ").join(piece((t or "").strip(), c) for t, c in glyphs) or plain(EMPTY)
