"""Making up explanations, and editing them, in a language known only by its examples."""

from collections import Counter, defaultdict
from functools import cached_property, lru_cache

import numpy as np

from elframe.hashing import Random

from .clauses import SLOT, Sentence, fill
from .patterns import Patterns
from .syntax import Syntax
from .vocabulary import UNSEEN

_MAX_FRESH = 60_000
_MAX_VARIANTS = 32  # Words of a class that are tried in one place.
_MAX_JOINED = 500  # Seen clauses around which gaps are looked for.


class SentenceSampler:
    """Refills the templates and clause patterns of the training explanations."""

    def __init__(self, syntax: Syntax) -> None:
        self._syntax = syntax
        words = len(syntax.vocabulary)
        members = defaultdict(list)
        for word, name in enumerate(syntax.classes):
            members[name].append(word)
        self._members = {name: np.array(group) for name, group in members.items()}
        self._variants = {name: group[:_MAX_VARIANTS] for name, group in members.items()}
        self._seen = Counter(c for t, clauses in syntax.cuts if t != (SLOT,) for c in clauses)
        joined = [syntax.pattern(clause) for clause in self._seen.elements()]
        alone = [syntax.pattern(clauses[0]) for t, clauses in syntax.cuts if t == (SLOT,)]
        # What can be joined can stand alone, though not always the other way round.
        self._alone = Patterns([*alone, *dict.fromkeys(joined)], words)
        self._joined = Patterns(joined, words) if joined else self._alone
        self.admits = lru_cache(maxsize=2**16)(self._admits)
        self.edits = lru_cache(maxsize=1024)(self._edits)

    @cached_property
    def joinable(self) -> dict[Sentence, float]:
        """The clauses that were seen joined, then the gaps among them, heaviest first.

        A seen clause weighs 1. A gap weighs more, the more of its one-word variants were seen.
        """
        weights = {clause: 1.0 for clause, _ in self._seen.most_common()}
        gaps = Counter(
            (*clause[:place], other, *clause[place + 1 :])
            for clause, _ in self._seen.most_common(_MAX_JOINED)
            for place, word in enumerate(clause)
            for other in self._variants[self._syntax.classes[word]]
        )
        for gap, seen in gaps.items():
            if gap not in weights:
                variants = sum(len(self._members[name]) - 1 for name in self._syntax.pattern(gap))
                weights[gap] = (seen / variants) ** 2
        return dict(sorted(weights.items(), key=lambda pair: -pair[1]))

    def sample(self, draws: int, random: Random) -> Counter[Sentence]:
        """Random sentences with how often each was drawn. The training ones are among them."""
        drawn = Counter(self._syntax.sentences)
        clauses, chances = self._joinable_chances(draws // 10, random)
        for template, uses in self._syntax.templates.items():
            count = draws * max(uses, 1) // len(self._syntax.sentences)
            if template == (SLOT,):
                drawn += self._clauses(self._alone, count, random)
                continue
            rows = random.choice(len(clauses), (count, template.count(SLOT)), p=chances)
            for row, times in Counter(map(tuple, rows.tolist())).items():
                drawn[fill(template, [clauses[index] for index in row])] += times
        return drawn

    def _admits(self, sentence: Sentence) -> bool:
        """Whether the sentence looks well formed."""
        template, clauses = self._syntax.segmenter.cut(sentence)
        patterns = self._alone if template == (SLOT,) else self._joined
        return template in self._syntax.templates and all(
            patterns.admits(self._syntax.pattern(clause), 2) for clause in clauses
        )

    def _edits(self, sentence: Sentence) -> list[Sentence]:
        """The well-formed sentences that differ by one word: changed, added or dropped."""
        edits = []
        for place in range(len(sentence) + 1):
            before, after = sentence[:place], sentence[place:]
            edits.append(before + after[1:])
            # Words of one class fit the same gaps, so the first of each speaks for all.
            for name, members in self._variants.items():
                for rest in (after[1:], after):
                    if name > UNSEEN and self.admits((*before, name, *rest)):
                        edits += [(*before, word, *rest) for word in members]
        return [edit for edit in dict.fromkeys(edits) if edit != sentence and self.admits(edit)]

    def _joinable_chances(self, draws: int, random: Random) -> tuple[list[Sentence], list[float]]:
        """`joinable`, mixed with fresh clauses as far as those seen were seen only once."""
        novelty = sum(count == 1 for count in self._seen.values()) / max(self._seen.total(), 1)
        fresh = self._clauses(self._joined, int(novelty * max(draws, 1)), random)
        chances: dict[Sentence, float] = {}
        for weights, share in ((self.joinable, 1 - novelty), (fresh, novelty)):
            scale = share / max(sum(weights.values()), 1)
            for clause, weight in weights.items():
                chances[clause] = chances.get(clause, 0) + weight * scale
        total = sum(chances.values())
        return list(chances), [chance / total for chance in chances.values()]

    def _clauses(self, patterns: Patterns, draws: int, random: Random) -> Counter[Sentence]:
        """About this many random clauses. If they are too varied, the likelier ones are kept."""
        weights = patterns.weights(random) if draws else {}
        total = sum(weights.values())
        drawn: Counter[Sentence] = Counter()
        for pattern, weight in weights.items():
            count = max(1, round(draws * weight / total))
            columns = [random.choice(self._members[name], count).tolist() for name in pattern]
            drawn.update(zip(*columns, strict=True))
        clauses, counts = list(drawn), np.array(list(drawn.values()))
        kept = np.argsort(random.exponential(size=len(counts)) / counts)[:_MAX_FRESH]
        return Counter({clauses[index]: drawn[clauses[index]] for index in kept})
