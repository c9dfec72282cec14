"""Odeen's variants. The defaults are the paper's game."""

from collections.abc import Callable, Iterable
from typing import Any

from attrs import frozen

from elframe import ElframeError, option
from elframe.errors import suggest
from elframe.semantics import MAX_RULES

from .interpreter import RELATIONS

LETTERS = {"red": "AVBO", "blue": "avbo", "green": "numc", "yellow": "NUMC"}
"""How each colour's pieces are written, in the order of `FORMS`."""

FORMS = {
    ("pyramid", "pointing_up"): "▲",
    ("pyramid", "pointing_down"): "▼",
    ("block",): "■",
    ("ball",): "●",
}
SHAPES = ("pyramid", "block", "ball")
LANGUAGES = ("formal", "english")
LENGTHS, NUMBERS = range(3, 11), range(1, 5)


def _some_of(name: str, known: Iterable[Any], least: int = 1) -> Callable[[Any], tuple[Any, ...]]:
    """Checks a choice, and puts it in a fixed order so that each variant has one name."""

    def convert(chosen: Iterable[Any]) -> tuple[Any, ...]:
        names = list(map(str, known))
        for value in (chosen := list(map(str, chosen))):
            if value not in names:
                raise ElframeError(f"env.{name} cannot include {value!r}. {suggest(value, names)}")
        if len(chosen) < least:
            raise ElframeError(f"env.{name} needs at least one of: {', '.join(names)}.")
        return tuple(value for value in known if str(value) in chosen)

    return convert


@frozen
class Options:
    length: int = option(6, f"Places in a structure, {LENGTHS[0]} to {LENGTHS[-1]}")
    colours: tuple[str, ...] = option(
        ("red", "blue"), f"Some of {','.join(LETTERS)}", converter=_some_of("colours", LETTERS)
    )
    shapes: tuple[str, ...] = option(
        SHAPES[:2], f"Some of {','.join(SHAPES)}", converter=_some_of("shapes", SHAPES)
    )
    numbers: tuple[int, ...] = option(
        (1, 2),
        f"The numbers that rules use, up to {NUMBERS[-1]}",
        converter=_some_of("numbers", NUMBERS),
    )
    relations: tuple[str, ...] = option(
        tuple(RELATIONS),
        "Some of these, or empty for none",
        converter=_some_of("relations", RELATIONS, 0),
    )
    language: str = option(LANGUAGES[0], "formal, or english for many wordings of each rule")

    def __attrs_post_init__(self) -> None:
        if self.language not in LANGUAGES:
            advice = suggest(self.language, LANGUAGES)
            raise ElframeError(f"env.language cannot be {self.language!r}. {advice}")
        if self.length not in LENGTHS:
            raise ElframeError(
                f"env.length must be from {LENGTHS[0]} to {LENGTHS[-1]}, not {self.length}."
            )
        if self.numbers[-1] > self.length:
            raise ElframeError(
                f"env.numbers has {self.numbers[-1]}, but a structure has {self.length} places."
            )
        if self.rules > MAX_RULES:
            raise ElframeError(
                f"This variant has {self.rules:,} rules, and the limit is {MAX_RULES:,}. "
                "Choose fewer colours, shapes, numbers or relations."
            )

    @property
    def rules(self) -> int:
        """The size of the language."""
        shapes = len(self.shapes) + 2 * ("pyramid" in self.shapes)
        objects = (len(self.colours) + 1) * (shapes + 1) - 1
        simple = (3 * len(self.numbers) + 1) * objects
        return simple * (1 + len(self.relations) * objects + 2 * simple)
