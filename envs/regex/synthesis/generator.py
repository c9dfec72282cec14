"""The conjecture generator that knows about patterns."""

from collections.abc import Iterator, Sequence
from itertools import compress, islice
from math import inf

from elframe import ConjectureGenerator, Environment, Observations

from ..characters import ANY, DIGIT, LETTER, WORD
from ..spelling import spell
from ..syntax import EMPTY, Chars, Pattern, alternate, literal, repeat
from ..universe import to_texts
from .alignment import align
from .fitting import Fitter
from .matcher import Matcher
from .slots import Reading
from .tidying import tidy

_SKETCHES, _MOST_SKETCHES = 8, 40
_MARGIN = 5.0  # About the most that the evidence of negatives can make up for.
_GUESSES = (
    *(repeat(Chars(characters), 1, None) for characters in (DIGIT, LETTER, WORD, ANY)),
    EMPTY,
    Chars(0),
)
"""What is proposed for a board without a positive."""


class PatternGenerator(ConjectureGenerator):
    """Proposes patterns that fit the whole board, the most probable first. It needs no training."""

    def propose(self, boards: Sequence[Observations], count: int) -> list[Sequence[str]]:
        return [list(islice(_explanations(board), count)) for board in boards]


def build(environment: Environment, seed: int) -> PatternGenerator:
    return PatternGenerator()


def _explanations(board: Observations) -> Iterator[str]:
    texts, seen = to_texts(board.elements), set()
    for pattern in synthesise(
        list(compress(texts, board.tags)), list(compress(texts, ~board.tags))
    ):
        if (explanation := spell(pattern)) not in seen:
            seen.add(explanation)
            yield explanation


def synthesise(positives: Sequence[str], negatives: Sequence[str]) -> Iterator[Pattern]:
    """Patterns that match every positive and no negative. A string that is both is a positive."""
    texts = tuple(sorted(set(positives)))
    negatives = sorted(set(negatives) - set(texts))
    if not any(texts):
        matcher = Matcher(negatives)
        yield from [EMPTY] if texts else (guess for guess in _GUESSES if not matcher.count(guess))
        return
    for reading in sorted(_readings(texts, negatives), key=lambda reading: reading.cost):
        yield tidy(reading.pattern)
    yield alternate(map(literal, texts))


def _readings(texts: tuple[str, ...], negatives: Sequence[str]) -> Iterator[Reading]:
    """What comes of fitting the cheapest sketches. More are tried if negatives rule those out."""
    fitter, best, bar = Fitter(texts, negatives), inf, inf
    for tried, (cost, sketch) in enumerate(islice(align(texts), _MOST_SKETCHES)):
        if cost > bar + (_MARGIN if tried < _SKETCHES else -_MARGIN):
            return
        for reading in fitter.fit(sketch, bar + _MARGIN - cost):
            yield reading
            if reading.cost < best:
                best, bar = reading.cost, reading.cost - fitter.evidence(reading.pattern)
