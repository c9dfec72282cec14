"""Rewriting a pattern as a person would have written it, with the same meaning."""

from ..automaton import Automaton
from ..characters import members
from ..syntax import (
    Alternation,
    Chars,
    Concatenation,
    Pattern,
    Repetition,
    alternate,
    as_repetition,
    concatenate,
    repeat,
)


def tidy(pattern: Pattern) -> Pattern:
    match pattern:
        case Chars():
            return pattern
        case Repetition(body, least, most):
            return repeat(tidy(body), least, most)
        case Concatenation(parts):
            return concatenate(_merge_runs(list(map(tidy, parts))))
        case Alternation(branches):
            return alternate(_drop_covered_words(list(map(tidy, branches))))


def _merge_runs(parts: list[Pattern]) -> list[Pattern]:
    """`\\d\\d{2}` is `\\d{3}`. The double letter of a word stays."""
    merged = parts[:1]
    for part in parts[1:]:
        left, right = as_repetition(merged[-1]), as_repetition(part)
        if left.body == right.body and (_word(part) is None or _word(merged[-1]) is None):
            most = None if left.most is None or right.most is None else left.most + right.most
            merged[-1] = repeat(left.body, left.least + right.least, most)
        else:
            merged.append(part)
    return merged


def _drop_covered_words(branches: list[Pattern]) -> list[Pattern]:
    """`com|[a-z]{3}` accounts for a frequent word, and says no more than `[a-z]{3}`."""
    words = list(map(_word, branches))
    if words.count(None) in (0, len(words)):
        return branches
    pairs = list(zip(branches, words, strict=True))
    general = Automaton(alternate(branch for branch, word in pairs if word is None))
    return [branch for branch, word in pairs if word is None or not general.matches(word)]


def _word(pattern: Pattern) -> str | None:
    """The text of a pattern that has only literals."""
    parts = pattern.parts if isinstance(pattern, Concatenation) else (pattern,)
    letters = [members(part.characters) if isinstance(part, Chars) else "" for part in parts]
    return "".join(letters) if all(len(letter) == 1 for letter in letters) else None
