"""The language of objects, and its prior: a probabilistic grammar that favours short rules."""

from collections.abc import Callable, Mapping
from importlib.resources import files
from itertools import chain

from elframe import Grammar
from elframe.hashing import Random

from .universe import COLOURS, SHAPES

SIZE_WORDS = ("small", "medium", "large")
FEATURES = (*SHAPES, *COLOURS, *SIZE_WORDS)
EXTREMES = ("largest", "smallest")
MAX_SAMPLED_WORDS = 15

_FEATURES = dict.fromkeys(FEATURES, 1 / len(FEATURES))
_COMPARISONS = {
    "same_shape": 0.25,
    "same_colour": 0.25,
    "same_size": 0.2,
    "larger": 0.15,
    "smaller": 0.15,
}
_QUANTIFIERS = {
    "some": 0.4,
    "no": 0.23,
    "every": 0.2,
    "exactly_one": 0.1,
    "more_than_one": 0.04,
    "the": 0.03,
}
_QUANTIFIERS_OF_EXTREMES = {"the": 0.5, "some": 0.4, "every": 0.1}
_EXTREMES = dict.fromkeys(EXTREMES, 0.5)
_CONNECTIVES = {"and": 0.5, "or": 0.5}
_FORMS = {
    "{feature}": 0.08,
    "{feature} {connective} {feature}": 0.17,
    "{feature} iff {feature}": 0.02,
    "{feature} {connective} {features}": 0.03,
    "{features} {connective} {feature}": 0.02,
    "{features} {connective} {features}": 0.005,
    "not {features}": 0.02,
    "{quantified}": 0.52,
    "{feature} {connective} {quantified}": 0.11,
    "{features} {connective} {quantified}": 0.005,
    "{quantified} {connective} {quantified}": 0.02,
}


class ObjectLanguage(Grammar):
    def __init__(self) -> None:
        super().__init__((files(__package__) / "objects.lark").read_text(encoding="utf-8"))

    def sample(self, count: int, random: Random) -> list[str]:
        # NumPy takes far longer to draw one number than many.
        batches = iter(lambda: random.random_sample(1024).tolist(), None)
        prior = _Prior(chain.from_iterable(batches).__next__)
        return [prior.rule() for _ in range(count)]


class _Prior:
    """Each public method draws a phrase of its name."""

    def __init__(self, uniform: Callable[[], float]) -> None:
        self._uniform = uniform

    def rule(self) -> str:
        while True:
            form = self._choose(_FORMS).split()
            rule = " ".join(getattr(self, w[1:-1])() if w[0] == "{" else w for w in form)
            if rule.count(" ") < MAX_SAMPLED_WORDS:
                return rule

    def connective(self) -> str:
        return self._choose(_CONNECTIVES)

    def feature(self) -> str:
        return self._maybe("not ", 0.2) + self._choose(_FEATURES)

    def features(self) -> str:
        return self._pair(self.feature)

    def quantified(self) -> str:
        restriction = f"{self.quality()} " if self._uniform() < 0.25 else ""
        if self._uniform() < 0.08:
            quantifier = self._choose(_QUANTIFIERS_OF_EXTREMES)
            group = f"{self._maybe('other ', 0.1)}{self._choose(_EXTREMES)} {restriction}"
        else:
            quantifier = self._choose(_QUANTIFIERS)
            group = self._maybe("other ", 0.55) + restriction
        scope = self._pair(self.quality) if self._uniform() < 0.04 else self.quality()
        return f"{quantifier} {group}object is {scope}"

    def quality(self) -> str:
        words = _COMPARISONS if self._uniform() < 0.6 else _FEATURES
        return self._maybe("not ", 0.05) + self._choose(words)

    def _pair(self, draw: Callable[[], str]) -> str:
        first = second = draw()
        while second.split()[-1] == first.split()[-1]:
            second = draw()
        return f"( {first} {self.connective()} {second} )"

    def _maybe(self, text: str, chance: float) -> str:
        return text if self._uniform() < chance else ""

    def _choose(self, chances: Mapping[str, float]) -> str:
        left = self._uniform()
        for choice, chance in chances.items():
            if (left := left - chance) < 0:
                return choice
        return next(iter(chances))  # Rounding may leave the sum just short of one.
