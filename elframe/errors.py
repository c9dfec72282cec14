"""The error that users see, and the helpers that make its messages point at the cause."""

import re
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from traceback import extract_tb

_CONTEXT = 60
_LISTED = 40
_CREDENTIALS = re.compile(r"(?<=://)(?:[^\s/:]*:(?!\d+/)\S*|[^\s/]+)@")
# What is quoted is the user's text or a whole command, and a line that is indented is an excerpt.
_FLAG = re.compile(
    r"^  .*|`[^`]*`|(?<!\w)'[^']*'|\"[^\"]*\"|(?<!\S)--([a-z]+(?:-[a-z]+)*)\b(?![./]\w)", re.M
)


class ElframeError(Exception):
    """Bad input or an impossible request. The command line prints it without a traceback.

    The `message` names settings as the command line does. Python's own text has them as keywords.
    """

    @property
    def message(self) -> str:
        return redacted(super().__str__())

    def __str__(self) -> str:
        return _FLAG.sub(lambda m: f"`{m[1].replace('-', '_')}`" if m[1] else m[0], self.message)


class FatalError(ElframeError):
    """From a solver or a part, it stops the run. Any other error fails only its own game."""


def redacted(text: str) -> str:
    """The text without the user and the password of any URL."""
    return _CREDENTIALS.sub("***@", text)


def flag(setting: str) -> str:
    """A setting's name on the command line."""
    return "--" + setting.replace("_", "-")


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
    listed = ", ".join(names[:_LISTED]) + (", …" if len(names) > _LISTED else ".")
    return f"Choose from: {listed}" if names else "There are none."


def check_words(text: str, known: Collection[str], complaint: str) -> None:
    """Points at the first word of `text` that is not known."""
    for word in re.finditer(r"\S+", text):
        if word[0] not in known:
            caret = point_at(text, word.start(), len(word[0]))
            raise ElframeError(f"{complaint} {word[0]!r}:\n{caret}\n{suggest(word[0], known)}")


def describe(error: BaseException) -> str:
    """An exception in one line. One that is a fault in code says where it was raised."""
    if isinstance(error, ElframeError):
        return error.message
    # These two name their own cause, and are raised deep inside Python's import machinery.
    frames = [] if isinstance(error, ImportError | SyntaxError) else extract_tb(error.__traceback__)
    place = f" ({frames[-1].filename}, line {frames[-1].lineno})" if frames else ""
    return redacted(f"{type(error).__name__}: {error}{place}")


@contextmanager
def located(place: str) -> Iterator[None]:
    """Says where, such as a file and line, any `ElframeError` of the block arose."""
    try:
        yield
    except ElframeError as error:
        raise ElframeError(f"{place}: {error.message}") from None
