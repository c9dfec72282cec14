"""The language of patterns."""

from functools import cached_property
from itertools import combinations

from lark import Token, Tree

from elframe import Language
from elframe.hashing import Random

from .characters import ANY, SHORTHANDS, members
from .dice import Dice
from .parser import parse
from .sampling import LETTER_RANGES, MAX_COUNT, PatternSampler
from .spelling import character_token, count_token, spell, tokens
from .syntax import Alternation, Chars, Concatenation, Pattern, Repetition


class RegexLanguage(Language):
    """It reads any count and any range, of which its vocabulary has those that it draws."""

    @cached_property
    def vocabulary(self) -> tuple[str, ...]:
        characters = [token for c in members(ANY) for token in (c, character_token(c))]
        pairs = ["az", "AZ", *LETTER_RANGES, *combinations("0123456789", 2)]
        counts = [
            count_token(least, most)
            for least in range(MAX_COUNT + 1)
            for most in (*range(max(least, 1), MAX_COUNT + 1), None)
            if least <= 4 or least == most
        ]
        words = {*characters, *counts, *SHORTHANDS, "[^", *(f"{a}-{b}" for a, b in pairs)}
        return tuple(sorted(word for word in words if word.isprintable() and word != " "))

    def parse(self, explanation: str) -> Tree[Token]:
        return _tree(parse(explanation))

    def enumerate(self, limit: int) -> None:
        return None

    def sample(self, count: int, random: Random) -> list[str]:
        sampler = PatternSampler(Dice(random))
        return [spell(sampler.pattern()) for _ in range(count)]


def _tree(pattern: Pattern) -> Tree[Token]:
    match pattern:
        case Chars():
            return Tree("chars", [Token("CHARS", token) for token in tokens(pattern)])
        case Concatenation(parts):
            return Tree("concatenation", [*map(_tree, parts)])
        case Alternation(branches):
            return Tree("alternation", [*map(_tree, branches)])
        case Repetition(body, least, most):
            return Tree("repetition", [_tree(body), Token("COUNT", count_token(least, most))])
