"""A rule's near edits, the smallest first."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import combinations, islice

from elframe.errors import ElframeError
from elframe.interfaces import Language
from elframe.toolkit.productions import Phrase, Productions, Words

_PIECES = 3
_MOST_REWRITES = 500  # Of one phrase at one size, which a large vocabulary would far exceed.

Piece = tuple[str, Words]


class PhraseEdits:
    """Rewrites one phrase from a few pieces, each a new word or one of the phrase's own parts.

    That replaces, drops, wraps and reorders words and subtrees, and keeps a rule well formed.
    """

    def __init__(self, productions: Productions) -> None:
        self._productions = productions
        self._rewrites = lru_cache(2**12)(self._rewrite)  # Short phrases recur in many rules.

    def __call__(self, rule: str) -> Iterator[str]:
        words = tuple(rule.split())
        if (derivation := self._productions.derive(words)) is None:
            return
        # Where one phrase is all of another, the outer one's symbol allows the more rewrites.
        outermost = {(p.start, p.end): p for p in reversed(list(derivation.walk()))}.values()
        rewrites = [self._rewrites(p.symbol, _pieces(p, words)) for p in outermost]
        for count in range(_PIECES):
            for phrase, by_count in zip(outermost, rewrites, strict=True):
                for new in by_count[count]:
                    yield " ".join(words[: phrase.start] + new + words[phrase.end :])
            if count == 0:
                yield from _swaps(derivation, words)

    def _rewrite(self, symbol: str, pieces: tuple[Piece, ...]) -> list[list[Words]]:
        """The symbol's phrases of one piece, of two, and so on."""
        given = defaultdict(list)
        for name, words in pieces:
            given[name, 1].append(words)

        @cache
        def stock(name: str, count: int) -> list[Words]:
            made = islice(self._productions.combine(name, count, stock), _MOST_REWRITES)
            return list(dict.fromkeys([*given.get((name, count), ()), *made]))

        return [stock(symbol, count) for count in range(1, _PIECES + 1)]


class WordEdits:
    """For a language with no grammar to go by: single words changed, as far as that parses."""

    def __init__(self, language: Language) -> None:
        self._language = language

    def __call__(self, rule: str) -> Iterator[str]:
        return filter(self._parses, map(" ".join, self._changes(rule.split())))

    def _changes(self, words: list[str]) -> Iterator[Sequence[str]]:
        for start, end in combinations(range(len(words) + 1), 2):
            yield words[:start] + words[end:]
        for first, second in combinations(range(len(words)), 2):
            swapped = words.copy()
            swapped[first], swapped[second] = words[second], words[first]
            yield swapped
        for replaced in (1, 0):
            for new in self._language.vocabulary[:_MOST_REWRITES]:
                for start in range(len(words) + 1 - replaced):
                    yield [*words[:start], new, *words[start + replaced :]]

    def _parses(self, text: str) -> bool:
        try:
            self._language.parse(text)
        except ElframeError:
            return False
        return True


def _pieces(phrase: Phrase, words: Words) -> tuple[Piece, ...]:
    """The phrase and its parts, each under the innermost symbol that it is of."""
    whole = _innermost(phrase)
    parts = map(_innermost, whole.parts)
    return tuple((part.symbol, words[part.start : part.end]) for part in (whole, *parts))


def _innermost(phrase: Phrase) -> Phrase:
    return _innermost(phrase.parts[0]) if len(phrase.parts) == 1 else phrase


def _swaps(derivation: Phrase, words: Words) -> Iterator[str]:
    for a, b in combinations(derivation.walk(), 2):
        if a.symbol == b.symbol and a.end <= b.start:
            between = words[b.start : b.end] + words[a.end : b.start] + words[a.start : a.end]
            yield " ".join(words[: a.start] + between + words[b.end :])
