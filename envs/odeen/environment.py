"""Odeen's structures, its language, and the phrases that its benchmark holds back."""

import re
from importlib.resources import files

from elframe import Environment, Glyph, Grammar, Sequences

from .interpreter import RELATIONS, OdeenInterpreter

LENGTH = 6
EMPTY = "."
PIECES = {
    "A": ("red", "pyramid", "pointing_up"),
    "B": ("red", "block"),
    "V": ("red", "pyramid", "pointing_down"),
    "a": ("blue", "pyramid", "pointing_up"),
    "b": ("blue", "block"),
    "v": ("blue", "pyramid", "pointing_down"),
}
_OUTLINES = {"block": "■", "pointing_up": "▲", "pointing_down": "▼"}
_EXACTLY_TWO = re.compile(
    r"exactly 2|^at_least 2 (.+) and at_most 2 \1$|^at_most 2 (.+) and at_least 2 \2$"
)


def build(options: object = None) -> Environment:
    glyphs = {piece: Glyph(_OUTLINES[traits[-1]], traits[0]) for piece, traits in PIECES.items()}
    universe = Sequences(
        [EMPTY, *PIECES], LENGTH, attributes=PIECES, glyphs=glyphs | {EMPTY: Glyph("·")}
    )
    language = Grammar((files(__package__) / "odeen.lark").read_text(encoding="utf-8"))
    return Environment(
        universe,
        language,
        OdeenInterpreter(language),
        kind=_kind,
        is_held_out=lambda rule: bool(_EXACTLY_TWO.search(rule)),
        # The paper counts these rules among its 24,794, yet neither trains nor tests on them.
        is_rival_only=lambda rule: "at_the_left_of" in rule,
    )


def _kind(rule: str) -> str:
    words = set(rule.split())
    if words & {"and", "or"}:
        return "compound"
    return "simple" if words.isdisjoint(RELATIONS) else "relational"
