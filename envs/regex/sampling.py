"""Random patterns of the kinds that people write: codes, delimited fields and tagged values."""

from .characters import (
    ALPHANUMERIC,
    ANY,
    CONTROL,
    DIGIT,
    LETTER,
    LOWER,
    PUNCTUATION,
    SPACE,
    UPPER,
    WORD,
    CharSet,
    char_set,
    members,
    span,
)
from .dice import Dice
from .syntax import Chars, Pattern, alternate, concatenate, literal, optional, repeat

MAX_COUNT = 12
LETTER_RANGES = ("af", "AF", "ac", "AC", "AD", "am", "AM", "nz", "NZ")

_CLASSES = {
    DIGIT: 36,
    UPPER: 13,
    LOWER: 13,
    LETTER: 9,
    ALPHANUMERIC: 4,
    UPPER | DIGIT: 3,
    LOWER | DIGIT: 3,
    WORD: 4,
    DIGIT | span("a", "f"): 3,
    DIGIT | span("A", "F"): 2,
    SPACE: 2,
    ANY: 3,
    **dict.fromkeys((ANY & ~DIGIT, ANY & ~WORD, ANY & ~SPACE), 0.7),
}
_SEPARATORS = "----....///::__,, @#=+"
_BRACKETS = ("()", "[]", "<>", "{}", '""')
_LITERALS = {UPPER: 4, LOWER: 4, DIGIT: 3, PUNCTUATION: 3, CONTROL | SPACE: 2}


class PatternSampler:
    def __init__(self, dice: Dice) -> None:
        self._dice = dice

    def pattern(self) -> Pattern:
        forms = {self._code: 45, self._record: 30, self._tagged: 10, self._list: 8, self._either: 7}
        return self._dice.weighted(forms)()

    def _code(self, most: int = 4) -> Pattern:
        """Parts with nothing between them, as in `[A-Z]{2}\\d{4}x?`."""
        parts = [self._run()] + [self._part() for _ in range(self._dice.between(0, most - 1))]
        turn = self._dice.between(0, len(parts) - 1)
        return concatenate(parts[turn:] + parts[:turn])

    def _record(self) -> Pattern:
        """Fields with separators, as in `\\d{2}/\\d{2}(/\\d{4})?`."""
        dice, separator, parts = self._dice, self._separator(), [self._field()]
        if dice.chance(0.08):
            opening, closing = map(literal, dice.pick(_BRACKETS))
            parts = [opening, *parts, closing]
        for _ in range(dice.weighted({1: 5, 2: 4, 3: 1})):
            separator = self._separator() if dice.chance(0.3) else separator
            parts.append(concatenate([separator, self._field()]))
        if dice.chance(0.2):
            parts[-1] = optional(parts[-1])
        return concatenate(parts)

    def _tagged(self) -> Pattern:
        """A value after a fixed tag, as in `id=[0-9a-f]+;`."""
        ending = [self._literal()] if self._dice.chance(0.5) else []
        return concatenate([self._word(), self._literal(), self._code(2), *ending])

    def _list(self) -> Pattern:
        """One field again and again, as in `[a-z]+(,[a-z]+)*`."""
        field, separator = self._run(), literal(self._dice.pick(_SEPARATORS))
        times = self._dice.between(2, 5)
        if self._dice.chance(0.5):
            return concatenate([repeat(concatenate([field, separator]), times, times), field])
        bounds = self._dice.pick(((0, None), (1, None), (1, times)))
        return concatenate([field, repeat(concatenate([separator, field]), *bounds)])

    def _either(self) -> Pattern:
        return alternate(self._code(2) for _ in range(self._dice.weighted({2: 4, 3: 1})))

    def _field(self) -> Pattern:
        return self._dice.weighted({self._run: 8, self._words: 1, self._short_code: 1})()

    def _short_code(self) -> Pattern:
        return self._code(2)

    def _part(self) -> Pattern:
        part = self._dice.weighted({self._run: 12, self._literal: 6, self._words: 1})()
        return optional(part) if self._dice.chance(0.15) else part

    def _words(self) -> Pattern:
        kind = self._dice.pick((UPPER, LOWER, DIGIT))
        return alternate(self._word(kind) for _ in range(self._dice.between(2, 3)))

    def _word(self, kind: CharSet = LOWER) -> Pattern:
        return literal(self._some(kind, self._dice.between(1, 3)))

    def _literal(self) -> Pattern:
        return literal(self._some(self._dice.weighted(_LITERALS), 1))

    def _separator(self) -> Pattern:
        signs = "".join(self._dice.pick(_SEPARATORS) for _ in range(1 + self._dice.chance(0.15)))
        separator = Chars(char_set(signs))
        return optional(separator) if self._dice.chance(0.15) else separator

    def _run(self) -> Pattern:
        body = self._literal() if self._dice.chance(0.08) else Chars(self._class())
        return repeat(body, *self._bounds())

    def _class(self) -> CharSet:
        dice = self._dice
        match dice.weighted(
            {"usual": 80, "digits": 7, "letters": 2, "few": 5, "more": 4, "not": 2}
        ):
            case "digits":
                first = dice.weighted({0: 4, 1: 4, 2: 1, 5: 1})
                return span(str(first), str(dice.between(first + 1, 9)))
            case "letters":
                return span(*dice.pick(LETTER_RANGES))
            case "few":
                return char_set(self._some(dice.pick((UPPER, LOWER, LETTER)), 2))
            case "more":
                usual = dice.pick((LOWER, LETTER, DIGIT, ALPHANUMERIC, WORD))
                return usual | char_set(dice.pick(_SEPARATORS) + dice.pick(_SEPARATORS))
            case "not":
                return ANY & ~char_set(dice.pick(_SEPARATORS))
        return dice.weighted(_CLASSES)

    def _bounds(self) -> tuple[int, int | None]:
        dice = self._dice
        count = dice.weighted({2: 8, 3: 7, 4: 6, 5: 2, 6: 2, dice.between(7, MAX_COUNT): 3})
        forms: dict[tuple[int, int | None], float] = {
            (1, 1): 16,
            (count, count): 34,
            (dice.between(1, min(count - 1, 4)), count): 26,
            (0, count): 2,
            (1, None): 15,
            (0, None): 4,
            (min(count, 4), None): 3,
        }
        return dice.weighted(forms)

    def _some(self, kind: CharSet, count: int) -> str:
        return "".join(self._dice.pick(members(kind)) for _ in range(count))
