"""Strings that show what a pattern means: its matches, and near misses."""

from collections.abc import Callable

from elframe.hashing import Random

from .automaton import Automaton
from .characters import ANY, KINDS, PRINTABLE, members
from .dice import Dice
from .syntax import Alternation, Chars, Concatenation, Pattern, Repetition
from .universe import MAX_LENGTH

_TRIES = 8  # For each string that is wanted.
_REACHES = (2, 4, 8, 20)  # How far past its least an open count may go, in one string.
_KIN = {c: members(kind) for kind in KINDS.values() for c in members(kind)}


def draw_examples(pattern: Pattern, count: int, random: Random) -> dict[str, bool]:
    """Up to `count` different strings with their tags, in random order.

    Half are matches, unless the pattern has too few; near misses make up the rest. There are fewer
    only if those run out too, as they do for `.*`.
    """
    dice = Dice(random)
    matches = _distinct(lambda: _match(pattern, dice), (count + 1) // 2)
    automaton = Automaton(pattern)

    def near_miss() -> str | None:
        text = _slip(pattern, dice.pick(matches) if matches else "", dice)
        return None if text is None or automaton.matches(text) else text

    misses = _distinct(near_miss, count - len(matches))
    tagged = [(text, True) for text in matches] + [(text, False) for text in misses]
    return dict(tagged[index] for index in random.permutation(len(tagged)))


def edit(text: str, characters: str, dice: Dice) -> str:
    """The text with a character dropped, or with one of `characters` added or put in its place."""
    kind = dice.pick(("add", "change", "drop")) if text else "add"
    place = dice.between(0, len(text) - (kind != "add"))
    new = "" if kind == "drop" else dice.pick(characters)
    return text[:place] + new + text[place + (kind != "add") :]


def _distinct(draw: Callable[[], str | None], count: int) -> list[str]:
    found: dict[str, None] = {}
    for _ in range(_TRIES * count):
        if (text := draw()) is not None and len(text) <= MAX_LENGTH:
            found[text] = None
        if len(found) == count:
            break
    return list(found)


def _slip(pattern: Pattern, match: str, dice: Dice) -> str | None:
    """A string that is nearly a match, and may still be one."""
    if dice.chance(0.25):
        # One edit cannot show that a whole group is needed, or that it may not come again.
        return _match(pattern, dice, miscount=0.25)
    text = match
    while text == match or dice.chance(0.15):
        # A character like those of the match tests a count or the edge of a class.
        alike = _KIN[dice.pick(text)] if text else members(PRINTABLE)
        pools = (alike, text or alike, members(PRINTABLE), members(ANY))
        text = edit(text, dice.pick(pools), dice)
    return text


def _match(pattern: Pattern, dice: Dice, miscount: float = 0) -> str | None:
    """A random match, but for each count that is off by one with the chance `miscount`."""
    reach, written = dice.pick(_REACHES), list[str]()

    def write(part: Pattern) -> bool:
        match part:
            case Chars(characters) if characters and len(written) < MAX_LENGTH:
                usual = characters & PRINTABLE if dice.chance(0.9) else 0
                written.append(dice.pick(members(usual or characters)))
                return True
            case Concatenation(parts):
                return all(map(write, parts))
            case Alternation(branches):
                return write(dice.pick(branches))
            case Repetition(body, least, most):
                times = dice.between(least, least + reach if most is None else most)
                if miscount and dice.chance(miscount):
                    times = dice.pick((least - 1, times if most is None else most + 1))
                # Open counts multiply when they nest, even around a body that writes nothing.
                return all(next(steps, False) and write(body) for _ in range(times))
        return False

    steps = iter([True] * 8 * MAX_LENGTH)
    return "".join(written) if write(pattern) else None
