"""The syntax tree of a pattern, and constructors that keep it in its plainest form."""

from collections.abc import Iterable
from typing import TypeAlias

from attrs import frozen

from .characters import CharSet


@frozen
class Chars:
    """Any one character of a set."""

    characters: CharSet


@frozen
class Concatenation:
    parts: tuple["Pattern", ...]


@frozen
class Alternation:
    branches: tuple["Pattern", ...]


@frozen
class Repetition:
    body: "Pattern"
    least: int
    most: int | None
    """None if there is no bound."""


Pattern: TypeAlias = Chars | Concatenation | Alternation | Repetition

EMPTY = Concatenation(())


def literal(text: str) -> Pattern:
    return concatenate(Chars(1 << ord(character)) for character in text)


def concatenate(parts: Iterable[Pattern]) -> Pattern:
    flat: list[Pattern] = []
    for part in parts:
        flat += part.parts if isinstance(part, Concatenation) else [part]
    return flat[0] if len(flat) == 1 else Concatenation(tuple(flat))


def alternate(branches: Iterable[Pattern]) -> Pattern:
    """Single characters merge into one class, and an empty branch makes the others optional."""
    flat: list[Pattern] = []
    for branch in branches:
        flat += branch.branches if isinstance(branch, Alternation) else [branch]
    longer = [b for b in dict.fromkeys(flat) if b != EMPTY and not isinstance(b, Chars)]
    single = 0
    for branch in flat:
        single |= branch.characters if isinstance(branch, Chars) else 0
    kept = [Chars(single), *longer] if single else longer
    if not kept:
        return EMPTY if EMPTY in flat else Chars(0)
    either = kept[0] if len(kept) == 1 else Alternation(tuple(kept))
    return optional(either) if EMPTY in flat else either


def repeat(body: Pattern, least: int, most: int | None) -> Pattern:
    if most == 0 or body == EMPTY:
        return EMPTY
    return body if least == most == 1 else Repetition(body, least, most)


def optional(body: Pattern) -> Pattern:
    if isinstance(body, Repetition) and body.least <= 1:
        return Repetition(body.body, 0, body.most)
    return repeat(body, 0, 1)


def as_repetition(pattern: Pattern) -> Repetition:
    return pattern if isinstance(pattern, Repetition) else Repetition(pattern, 1, 1)


def expanded_size(pattern: Pattern) -> int:
    """How many nodes the pattern has once its counts are written out."""
    match pattern:
        case Chars():
            return 1
        case Concatenation(parts) | Alternation(parts):
            return 1 + sum(map(expanded_size, parts))
        case Repetition(body, least, most):
            return (1 + expanded_size(body)) * (least + 1 if most is None else most)
