"""Writing a pattern as tokens, which join into what a person would have typed."""

import re
from functools import lru_cache

from .characters import ANY, CODES, DIGIT, LOWER, SHORTHANDS, UPPER, CharSet, members
from .parser import ESCAPES, SIGNS
from .syntax import Alternation, Chars, Concatenation, Pattern, Repetition

_ESCAPED = {character: escape for escape, character in ESCAPES.items()}
_SIGNED = {bounds: sign for sign, bounds in SIGNS.items()}
_NAMED = {characters: name for name, characters in (SHORTHANDS | {".": ANY}).items()}
_SPECIAL, _SPECIAL_IN_CLASS = r"\.^$*+?{}[]()|", r"\^-[]"


def spell(pattern: Pattern) -> str:
    """The pattern as an explanation: tokens with single spaces between them."""
    return " ".join(tokens(pattern) or ("(", ")"))


def tokens(pattern: Pattern) -> list[str]:
    match pattern:
        case Chars(characters):
            return list(_class_tokens(characters))
        case Concatenation(parts):
            return [t for part in parts for t in _operand(part, isinstance(part, Alternation))]
        case Alternation(branches):
            return [token for branch in branches for token in ("|", *tokens(branch))][1:]
        case Repetition(body, least, most):
            return [*_operand(body, not isinstance(body, Chars)), count_token(least, most)]


def count_token(least: int, most: int | None) -> str:
    if least == most:
        return f"{{{least}}}"
    return _SIGNED.get((least, most)) or f"{{{least},{most or ''}}}"


def character_token(character: str, special: str = _SPECIAL) -> str:
    if not "!" <= character <= "~":
        return _ESCAPED.get(character, f"\\x{ord(character):02x}")
    return f"\\{character}" if character in special else character


def _operand(pattern: Pattern, bracketed: bool) -> list[str]:
    return ["(", *tokens(pattern), ")"] if bracketed else tokens(pattern)


@lru_cache(2**12)
def _class_tokens(characters: CharSet) -> tuple[str, ...]:
    if characters in _NAMED:
        return (_NAMED[characters],)
    if characters.bit_count() == 1:
        return (character_token(members(characters)),)
    inside, outside = _member_tokens(characters), _member_tokens(ANY & ~characters)
    if not inside or (characters.bit_count() > CODES // 2 and len(outside) < len(inside)):
        return ("[^", *outside, "]")
    return ("[", *inside, "]")


def _member_tokens(characters: CharSet) -> list[str]:
    found = []
    for name in (r"\w", r"\s"):
        if characters & SHORTHANDS[name] == SHORTHANDS[name]:
            found.append(name)
            characters &= ~SHORTHANDS[name]
    # People write no range across kinds of character, nor one of punctuation.
    for kind in (UPPER, LOWER, DIGIT, (1 << ord(" ")) - 1):
        for run in re.finditer("1+", f"{characters & kind:b}"[::-1]):
            spelt = [character_token(chr(code)) for code in range(*run.span())]
            found += [f"{spelt[0]}-{spelt[-1]}"] if len(spelt) > 2 else spelt
        characters &= ~kind
    found += [character_token(c, _SPECIAL_IN_CLASS) for c in members(characters) if c != "-"]
    return [*found, "-"] if "-" in members(characters) else found
