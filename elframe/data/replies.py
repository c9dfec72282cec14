"""Finding an explanation in what a chat model, or a person, wrote around it."""

import re
from collections.abc import Callable

_BLOCK = re.compile(r"(```+|~~~+)[\w+-]*[ \t\r]*\n(.*?)(?:\1|\Z)", re.S)
_LABEL = re.compile(
    r"^(?:[>#•+-]+\s+|\d+[.)]\s+)?(?:[\w*,'’ ]*?(?<![a-z])"
    r"(?:answer|rule|explanation|conjecture|hypothesis|guess|solution|pattern|formula|sentence)"
    r"(?:\s+is\b:?|(?:\*\*|__|\*)?\s*:)(?:(?:\*\*|__|\*)(?=\s))?\s*)?",
    re.I,
)
_PAIRS = [
    *((mark, mark) for mark in ("```", "`", "**", "__", "*", "_", '"', "'", "$$", "$")),
    *(("“", "”"), ("‘", "’"), ("«", "»"), ("<answer>", "</answer>"), ("\\boxed{", "}")),
]
_STOPS = ".!;,。"


def explanation_in(text: str, accepts: Callable[[str], bool] | None = None) -> str | None:
    """The explanation in a reply's last line or code block, with its dressing taken off.

    `accepts` tests whether a text is well formed. With it, a stop or a mark that belongs to the
    language stays, and the result is None unless some reading is accepted.
    """
    lines = [line.strip() for line in text.splitlines() if line.strip("`~ \t")]
    if not lines:
        return None
    last, blocks = lines[-1], [block for _, block in _BLOCK.findall(text)[-1:]]
    labelled = _LABEL.sub("", last) != last
    # With no test to settle it, prose after a code block is more likely a farewell than a rule.
    first = bool(blocks) and (text.rstrip()[-1] in "`~" or not (accepts or labelled))
    places = [*blocks, last] if first else [last, *blocks]
    places += [*re.findall(r"`[^`]+`|\*\*.+?\*\*", last)[-1:], last.rpartition(": ")[2]]
    for place in (" ".join(place.split()) for place in places):
        kept = _undress(place)
        bare = _undress(re.sub(rf"(?<=\S)[{_STOPS}]+$", "", kept))
        for reading in (kept, bare, bare.rstrip(_STOPS + " "), place) if accepts else (bare,):
            if reading and (accepts is None or accepts(reading)):
                return reading
    return None


def _undress(text: str) -> str:
    """Without a label, the marks around the rest, and any stop after those marks."""
    closed = text.rstrip(_STOPS)
    for opening, closing in _PAIRS:
        inner = closed.removeprefix(opening).removesuffix(closing)
        if inner and closed == opening + inner + closing and opening not in inner:
            return _undress(inner.strip())
    unlabelled = _LABEL.sub("", text)
    return text if unlabelled == text else _undress(unlabelled)
