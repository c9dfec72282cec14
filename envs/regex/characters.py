"""Sets of ASCII characters. A set is an integer, with the bit of each member's code set."""

import string
from functools import lru_cache

CharSet = int

CODES = 128
_BITS = {chr(code): 1 << code for code in range(CODES)}


def char_set(characters: str) -> CharSet:
    return sum(map(_BITS.__getitem__, set(characters)))


def span(first: str, last: str) -> CharSet:
    return (2 << ord(last)) - (1 << ord(first))


@lru_cache(2**12)
def members(characters: CharSet) -> str:
    return "".join(chr(code) for code in range(CODES) if characters >> code & 1)


ANY = (1 << CODES) - 1
DIGIT, LOWER, UPPER = span("0", "9"), span("a", "z"), span("A", "Z")
LETTER = LOWER | UPPER
ALPHANUMERIC = LETTER | DIGIT
WORD = ALPHANUMERIC | char_set("_")
BLANK = char_set(string.whitespace)
SPACE = BLANK | span("\x1c", "\x1f")
"""Python's `\\s`, which also has the four separators of files and records."""
PUNCTUATION = char_set(string.punctuation)
PRINTABLE = ALPHANUMERIC | PUNCTUATION | BLANK
CONTROL = ANY & ~PRINTABLE

SHORTHANDS = {
    r"\d": DIGIT,
    r"\w": WORD,
    r"\s": SPACE,
    r"\D": ANY & ~DIGIT,
    r"\W": ANY & ~WORD,
    r"\S": ANY & ~SPACE,
}
KINDS = {
    "digit": DIGIT,
    "lower": LOWER,
    "upper": UPPER,
    "space": BLANK,
    "punctuation": PUNCTUATION,
    "control": CONTROL,
}
"""Each character is of exactly one kind."""
