"""Plain text for any output. What users wrote must never act on their terminal."""

import json
from collections.abc import Sequence

import click

MISSING = "–"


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
    """A time or a count, to about three figures."""
    if value is None:
        return MISSING
    if value >= 100 or value == 0:
        return f"{value:,.0f}"
    return f"{value:.3g}" if value >= 1 else f"{value:.2f}"
