"""Making up explanations, and editing them, in a language known only by its examples."""

from collections import Counter
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from elframe.hashing import Random

from .clauses import SLOT, Sentence
from .patterns import Patterns
from .syntax import Syntax
from .vocabulary import UNSEEN

_DRAWS = 120_000
_MAX_CLAUSES = 20_000
_COMPOUNDS = 60_000
_MIN_NOVELTY = 0.15


class Inventor:
    """Refills the templates and clause patterns of the training explanations."""

    def __init__(self, syntax: Syntax) -> None:
        self._syntax = syntax
        words = len(syntax.vocabulary)
        joined = [syntax.pattern(c) for t, clauses in syntax.cuts if t != (SLOT,) for c in clauses]
        alone = [syntax.pattern(clauses[0]) for t, clauses in syntax.cuts if t == (SLOT,)]
        # What can be joined can stand alone, though not always the other way round.
        self._alone = Patterns([*alone, *dict.fromkeys(joined)], words)
        self._joined = Patterns(joined, words) if joined else self._alone
        self._members = [np.flatnonzero(np.equal(syntax.classes, name)) for name in range(words)]

    def invent(self, random: Random) -> list[Sentence]:
        """Different sentences, the training ones among them."""
        sentences = [*self._syntax.sentences, *self._clauses(self._alone, _MAX_CLAUSES, random)]
        templates = {t: n for t, n in self._syntax.templates.items() if t != (SLOT,)}
        if templates:
            clauses, chances = self._joinable(random)
            for template, uses in templates.items():
                count = _COMPOUNDS * uses // sum(templates.values())
                for row in random.choice(len(clauses), (count, len(template)), p=chances).tolist():
                    parts = zip(template, row, strict=True)
                    sentences.append(sum((clauses[p] if w == SLOT else (w,) for w, p in parts), ()))
        return list(dict.fromkeys(sentences))

    def edits(self, sentence: Sentence) -> list[Sentence]:
        """The likely sentences that differ by one word: changed, added or dropped."""
        return [edit for edit in dict.fromkeys(self._edits(sentence)) if self.admits(edit)]

    def admits(self, sentence: Sentence) -> bool:
        """Whether the sentence looks well formed."""
        template, clauses = self._syntax.cutter.cut(sentence)
        patterns = self._alone if template == (SLOT,) else self._joined
        return template in self._syntax.templates and all(
            patterns.admits(self._syntax.pattern(clause), 2) for clause in clauses
        )

    def _edits(self, sentence: Sentence) -> Iterator[Sentence]:
        for place in range(len(sentence) + 1):
            before, after = sentence[:place], sentence[place:]
            yield before + after[1:]
            for word in range(UNSEEN + 1, len(self._members)):
                yield (*before, word, *after[1:])
                yield (*before, word, *after)

    def _joinable(self, random: Random) -> tuple[list[Sentence], NDArray[np.float64]]:
        """Clauses to join, and their chances. New ones get the share of those seen only once."""
        seen = Counter(c for t, clauses in self._syntax.cuts if t != (SLOT,) for c in clauses)
        new = [c for c in self._clauses(self._joined, _MAX_CLAUSES // 4, random) if c not in seen]
        # A phrase may be missing by design, however often the others recur.
        novelty = max(_MIN_NOVELTY, sum(count == 1 for count in seen.values()) / seen.total())
        weight = min(1.0, novelty * len(seen) / max(len(new), 1) / (1.01 - novelty))
        weights = np.array([1.0] * len(seen) + [weight] * len(new))
        return [*seen, *new], weights / weights.sum()

    def _clauses(self, patterns: Patterns, most: int, random: Random) -> list[Sentence]:
        """Up to `most` different clauses, likelier ones more surely."""
        weights = patterns.weights(random)
        total = sum(weights.values())
        drawn: Counter[Sentence] = Counter()
        for pattern, weight in weights.items():
            count = max(1, round(_DRAWS * weight / total))
            columns = [random.choice(self._members[name], count).tolist() for name in pattern]
            drawn.update(zip(*columns, strict=True))
        clauses, counts = list(drawn), np.array(list(drawn.values()))
        order = np.argsort(random.exponential(size=len(counts)) / counts, kind="stable")
        return [clauses[index] for index in order[:most]]
