"""Whether two patterns match the same strings, by a search of their automata's product."""

from collections import deque
from collections.abc import Iterable

from elframe.hashing import stream

from .automaton import Automaton
from .characters import ALPHANUMERIC, ANY, BLANK, PUNCTUATION, CharSet, members
from .examples import draw_examples
from .syntax import Alternation, Chars, Concatenation, Pattern, Repetition
from .universe import MAX_LENGTH

MAX_PAIRS = 20_000
_SAMPLED = 1000


def equivalent(first: Pattern, second: Pattern) -> bool:
    return counterexample(first, second) is None


def counterexample(first: Pattern, second: Pattern) -> str | None:
    """A shortest string of the universe that just one of the patterns matches, if there is one.

    The question is PSPACE-complete. Past `MAX_PAIRS` pairs of states, the answer rests on matches
    and near misses of both patterns.
    """
    if first == second:
        return None
    left, right = Automaton(first), Automaton(second)
    seen = {(left.start, right.start)}
    waiting = deque([("", left.start, right.start)])
    while waiting and len(seen) <= MAX_PAIRS:
        text, here, there = waiting.popleft()
        if left.accepts(here) != right.accepts(there):
            return text
        if len(text) < MAX_LENGTH:
            for character in _representatives(left.classes(here) | right.classes(there)):
                pair = left.move(here, character), right.move(there, character)
                if pair not in seen:
                    seen.add(pair)
                    waiting.append((text + character, *pair))
    if not waiting:
        return None
    random = stream("equivalence")
    drawn = [text for one in (first, second) for text in draw_examples(one, _SAMPLED, random)]
    return min((t for t in drawn if left.matches(t) != right.matches(t)), key=len, default=None)


def shortest_matches(pattern: Pattern) -> tuple[str, ...]:
    """The first and the last of a pattern's shortest matches, or nothing if it has no match.

    Equivalent patterns have the same, and finding them takes no automaton.
    """
    ends: tuple[str, ...] = ()
    match pattern:
        case Chars(characters) if characters:
            ends = members(characters)[0], members(characters)[-1]
        case Concatenation(parts):
            if all(pieces := [("", ""), *map(shortest_matches, parts)]):
                ends = tuple(map("".join, zip(*pieces, strict=True)))
        case Alternation(branches):
            if texts := [text for branch in branches for text in shortest_matches(branch)]:
                tied = [text for text in texts if len(text) == min(map(len, texts))]
                ends = min(tied), max(tied)
        case Repetition(body, least, _):
            ends = tuple(text * least for text in shortest_matches(body)) if least else ("", "")
    return ends if ends and len(ends[0]) <= MAX_LENGTH else ()


def _representatives(classes: Iterable[CharSet]) -> list[str]:
    """A character of each block that the classes cut ASCII into, and one that reads well."""
    blocks = [ANY]
    for characters in classes:
        blocks = [part for b in blocks for part in (b & characters, b & ~characters) if part]
    legible = (b & ALPHANUMERIC or b & PUNCTUATION or b & BLANK or b for b in blocks)
    return sorted(members(block)[0] for block in legible)
