"""Odeen's structures, its language, and the phrases that its benchmark holds back."""

import re
from importlib.resources import files

from attrs import evolve

from elframe import Environment, Glyph, Grammar, Sequences

from .english import English, EnglishInterpreter
from .interpreter import RELATIONS, OdeenInterpreter
from .options import FORMS, LETTERS, Options

EMPTY = "."
_EXACTLY_TWO = re.compile(
    r"exactly 2|^at_least 2 (.+) and at_most 2 \1$|^at_most 2 (.+) and at_least 2 \2$"
)


def build(options: Options | None = None) -> Environment:
    options = options or Options()
    language = _language(options)
    mirrored = "at_the_right_of" in options.relations
    formal = Environment(
        _universe(options),
        language,
        OdeenInterpreter(language),
        kind=_kind,
        is_held_out=lambda rule: bool(_EXACTLY_TWO.search(rule)),
        # The paper counts these rules among its 24,794, yet neither trains nor tests on them.
        is_rival_only=lambda rule: mirrored and "at_the_left_of" in rule,
    )
    return _in_english(formal, options) if options.language == "english" else formal


def _in_english(formal: Environment, options: Options) -> Environment:
    english = English(formal.language, options)
    return evolve(
        formal,
        language=english,
        interpreter=EnglishInterpreter(english, formal.interpreter),
        kind=lambda rule: formal.kind(english.translate(rule)),
        is_held_out=lambda rule: formal.is_held_out(english.translate(rule)),
        is_rival_only=lambda rule: formal.is_rival_only(english.translate(rule)),
    )


def _universe(options: Options) -> Sequences:
    pieces, glyphs = {}, {EMPTY: Glyph("·")}
    for colour in options.colours:
        for letter, (form, outline) in zip(LETTERS[colour], FORMS.items(), strict=True):
            if form[0] in options.shapes:
                pieces[letter], glyphs[letter] = (colour, *form), Glyph(outline, colour)
    return Sequences(sorted(glyphs), options.length, attributes=pieces, glyphs=glyphs)


def _language(options: Options) -> Grammar:
    """The paper's grammar, with the variant's words in place of its own."""
    choices = {
        "COLOUR": [f'"{colour}"' for colour in options.colours],
        "NUMBER": [f'"{number}"' for number in options.numbers],
        "shape": [f'"{shape}"' + " DIRECTION?" * (shape == "pyramid") for shape in options.shapes],
    }
    if options.relations:
        choices["RELATION"] = [f'"{relation}"' for relation in options.relations]
    else:
        choices["start"] = ["simple", "simple CONNECTIVE simple"]
    source = (files(__package__) / "odeen.lark").read_text(encoding="utf-8")
    overrides = (f"%override {name}: {' | '.join(parts)}" for name, parts in choices.items())
    return Grammar("\n".join([source, *overrides]))


def _kind(rule: str) -> str:
    words = set(rule.split())
    if words & {"and", "or"}:
        return "compound"
    return "simple" if words.isdisjoint(RELATIONS) else "relational"
