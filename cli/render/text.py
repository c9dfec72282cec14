"""Plain text for any output. What users wrote must never act on their terminal."""

import json
from collections.abc import Sequence
from decimal import Decimal

import click

MISSING = "–"
EMPTY = "[]"
"""How the element with no places is shown, and can be typed."""


def printable(text: str, keep: str = "") -> str:
    """The text with control characters, other than those to `keep`, spelt out."""
    return "".join(c if c.isprintable() or c in keep else ascii(c)[1:-1] for c in text)


def print_json(value: object) -> None:
    click.echo(json.dumps(value, indent=2))


def share(mean: float | None, interval: Sequence[float] | None = None) -> str:
    """A score, with its interval if there is one."""
    if mean is None:
        return MISSING
    return f"{mean:.3f}" + (f" [{interval[0]:.3f}, {interval[1]:.3f}]" if interval else "")


def amount(value: float | None) -> str:
    """A time, a count or a price, to three figures however small it is."""
    if value is None:
        return MISSING
    return f"{value:,.0f}" if abs(value) >= 100 else f"{Decimal(f'{value:.3g}'):f}"


def fold(widths: Sequence[float], keys: int, room: float) -> list[list[int]]:
    """A table's columns in parts that fit the room. Each part repeats the first `keys` columns."""
    parts = [list(range(min(keys + 1, len(widths))))]
    for column in range(keys + 1, len(widths)):
        if sum(widths[index] for index in (*parts[-1], column)) > room:
            parts.append(list(range(keys)))
        parts[-1].append(column)
    return parts
