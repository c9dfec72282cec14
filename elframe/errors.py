"""The error that users see, and the helpers that make its messages point at the cause."""

from collections.abc import Iterable
from difflib import get_close_matches

_CONTEXT = 60


class ElframeError(Exception):
    """Bad input or an impossible request. The command line prints it without a traceback."""


def point_at(text: str, start: int, width: int = 1) -> str:
    """Two indented lines: the text around `start`, and carets under `width` characters."""
    first = max(0, start - _CONTEXT)
    shown = "".join(c if c.isprintable() else " " for c in text[first : start + _CONTEXT])
    return f"  {shown}\n  {' ' * (start - first)}{'^' * max(1, min(width, _CONTEXT))}"


def suggest(name: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest known name, or else lists them."""
    names = sorted(known)
    if nearest := get_close_matches(name, names, n=1):
        return f"Did you mean {nearest[0]!r}?"
    return f"Choose from: {', '.join(names)}." if names else "There are none."
