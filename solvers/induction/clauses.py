"""Finding a language's connectives and cutting sentences into clauses, from sentences alone."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache
from itertools import groupby

from .invariants import Invariants

Sentence = tuple[int, ...]
Template = tuple[int, ...]
"""A sentence with `SLOT` in place of each clause."""

SLOT = -1
MAX_SLOTS = 4  # A sentence with more clauses stays in one piece.
_MIN_USES = 8
_MIN_CLEAN = 0.9
_MIN_OVERLAP = 0.5
_TRIED = 40  # Sentences on which a would-be connective is tried.


class Segmenter:
    """Cuts sentences at the given connectives, and between clauses that have no word between."""

    def __init__(
        self, connectives: Collection[int], sentences: Sequence[Sentence], invariants: Invariants
    ) -> None:
        self.connectives = frozenset(connectives)
        self.balanced = lru_cache(maxsize=2**16)(invariants.hold)
        self.cut = lru_cache(maxsize=2**16)(self._cut)
        spans = [span for text in sentences for glue, span in self._spans(text) if not glue]
        self._firsts, self._lasts = {span[0] for span in spans}, {span[-1] for span in spans}

    def _cut(self, sentence: Sentence) -> tuple[Template, list[Sentence]]:
        if self.connectives.isdisjoint(sentence):
            return (SLOT,), [sentence]
        template: list[int] = []
        clauses: list[Sentence] = []
        for glue, span in self._spans(sentence):
            parts = [] if glue else self._split(span)
            template += span if glue else [SLOT] * len(parts)
            clauses += parts
        if 1 <= len(clauses) <= MAX_SLOTS:
            return tuple(template), clauses
        return (SLOT,), [sentence]

    def _spans(self, sentence: Sentence) -> Iterator[tuple[bool, Sentence]]:
        for glue, words in groupby(sentence, self.connectives.__contains__):
            yield glue, tuple(words)

    def _split(self, span: Sentence) -> list[Sentence]:
        if not self.balanced(span):
            for place in range(1, len(span)):
                ends, starts = span[place - 1] in self._lasts, span[place] in self._firsts
                if ends and starts and self.balanced(span[:place]):
                    return [span[:place], *self._split(span[place:])]
        return [span]


def fill(template: Template, clauses: Sequence[Sentence]) -> Sentence:
    """The sentence that `Segmenter.cut` would cut into these."""
    parts = iter(clauses)
    return sum((next(parts) if word == SLOT else (word,) for word in template), ())


def find_segmenter(sentences: Sequence[Sentence], invariants: Invariants) -> Segmenter:
    """The segmenter with every connective that these sentences show, which may be none."""
    uses: dict[int, list[Sentence]] = defaultdict(list)
    for sentence in filter(invariants.rare.isdisjoint, sentences):
        for word in set(sentence):
            uses[word].append(sentence)
    # Words that always come together, as "if" and "then" do, are one connective.
    together: dict[tuple[Sentence, ...], list[int]] = defaultdict(list)
    for word, users in uses.items():
        if len(users) >= _MIN_USES:
            together[tuple(users)].append(word)
    segmenter = Segmenter((), sentences, invariants)
    # A connective that stands inside another's reach shows only once that one is known.
    while found := [
        word
        for users, group in together.items()
        if segmenter.connectives.isdisjoint(group) and _joins(group, segmenter, users, invariants)
        for word in group
    ]:
        segmenter = Segmenter(segmenter.connectives.union(found), sentences, invariants)
    return segmenter


def _joins(
    words: Collection[int], known: Segmenter, sentences: Sequence[Sentence], invariants: Invariants
) -> bool:
    """Whether cutting at these words as well leaves more pieces that could be sentences."""
    tried = sentences[:: max(1, len(sentences) // _TRIED)]
    segmenter = Segmenter(known.connectives.union(words), tried, invariants)
    pairs = [(known.cut(sentence)[1], segmenter.cut(sentence)[1]) for sentence in tried]
    clean = sum(len(new) > len(old) and all(map(segmenter.balanced, new)) for old, new in pairs)
    if clean < _MIN_CLEAN * len(tried):
        return False
    if not invariants.hold(()):
        return True
    # If the empty sentence is balanced too, that proves little: the same clauses must also change
    # sides. Two words that come together are then more likely brackets.
    cuts = [segmenter.cut(sentence)[1] for sentence in sentences]
    firsts = Counter(clauses[0] for clauses in cuts if len(clauses) > 1)
    lasts = Counter(clauses[-1] for clauses in cuts if len(clauses) > 1)
    shared = sum(firsts[clause] + lasts[clause] for clause in firsts.keys() & lasts.keys())
    return len(words) == 1 and shared >= _MIN_OVERLAP * 2 * len(cuts)
