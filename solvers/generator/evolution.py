"""Revising near misses by crossover and mutation, as genetic programming does, but on words.

No dream may be the truth, yet one often has its first half and another its second.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

import numpy as np
import torch
from attrs import define, field
from torch import Tensor

from elframe.arrays import Bools

from ..data.elements import EncodedElements
from ..induction.clauses import Sentence
from ..induction.syntax import Syntax
from ..induction.vocabulary import END
from ..interpreter.network import InterpreterNetwork
from .prior import LanguageModel

_PARENTS, _TWINS, _MUTATED = 60, 2, 15
_CROSSINGS, _WEIGHED, CHILDREN = 3000, 1500, 500
_FIRST_ELEMENTS, _FINALISTS = 10, 100
_MOST_ALIKE, _ALIKE, _OFTEN = 16, 0.45, 8
_COMPARED = 1024  # Words of which every pair is compared.
# What each thing costs, in wrong tags.
_NAT = 0.2
_NAT_OF_A_CHILD = 0.4
_SHARED_ERROR, _OTHER_ERROR, _MUTATED_ERROR = 1.3, 0.3, 0.8
_EARLIER_MUTATION = 0.5


class Trigrams:
    """Which words have been seen between which, as a quick test of what is well formed."""

    def __init__(self, syntax: Syntax, dreams: Iterable[Sentence] = ()) -> None:
        known = {trigram for sentence in syntax.sentences for trigram in _trigrams(sentence)}
        # The prior errs now and then, but seldom often in one way.
        dreamed = Counter(trigram for sentence in dreams for trigram in _trigrams(sentence))
        self.seen = known | {trigram for trigram, count in dreamed.items() if count >= _OFTEN}
        self.between: dict[tuple[int, int], list[int]] = defaultdict(list)
        for before, word, after in sorted(self.seen):
            if word != END:
                self.between[before, after].append(word)
        self.alike, self.balanced = _alike(known), syntax.segmenter.balanced

    def admit(self, sentence: Sentence) -> bool:
        return self.seen.issuperset(_trigrams(sentence))

    def mutations(self, sentence: Sentence) -> Iterator[Sentence]:
        """With one word added, dropped or changed. Only a like word may make a new phrase."""
        ends = (END, *sentence, END)
        for place in range(len(sentence) + 1):
            before, after = sentence[:place], sentence[place:]
            added = self.between.get((ends[place], ends[place + 1]), ())[:_MOST_ALIKE]
            yield from filter(self.admit, ((*before, word, *after) for word in added))
            if after:
                yield from filter(self.admit, [before + after[1:]])
                changed = self.between.get((ends[place], ends[place + 2]), ())[:_MOST_ALIKE]
                yield from filter(self.admit, ((*before, word, *after[1:]) for word in changed))
                yield from ((*before, word, *after[1:]) for word in self.alike.get(after[0], ()))


def _alike(trigrams: Iterable[tuple[int, int, int]]) -> dict[int, list[int]]:
    """For each common word, those that have most of its neighbours, on both sides."""
    before, word, after = np.array(sorted(trigrams)).T
    uses = np.bincount(word)
    words = np.sort(np.argsort(-uses, kind="stable")[:_COMPARED])
    common = np.isin(word, words)
    rows = np.searchsorted(words, word[common])
    likeness = np.ones((len(words), len(words)), dtype=np.float32)
    for side in (before, after):
        neighbours = np.zeros((len(words), len(uses)), dtype=np.float32)
        neighbours[rows, side[common]] = 1
        counts = neighbours.sum(axis=1).clip(min=1)
        likeness = np.minimum(
            likeness, neighbours @ neighbours.T / np.maximum.outer(counts, counts)
        )
    np.fill_diagonal(likeness, 0)
    likeness[:, words == END] = 0
    nearest = np.argsort(-likeness, axis=1, kind="stable")[:, :_MOST_ALIKE]
    return {
        one: words[others[shares[others] >= _ALIKE]].tolist()
        for one, others, shares in zip(words.tolist(), nearest, likeness, strict=True)
    }


def _trigrams(sentence: Sentence) -> Iterator[tuple[int, int, int]]:
    words = (END, END, *sentence, END)
    return zip(words, words[1:], words[2:], strict=False)


@define(eq=False)
class Population:
    """The sentences that have met one board."""

    interpreter: InterpreterNetwork
    prior: LanguageModel
    trigrams: Trigrams
    elements: EncodedElements
    tags: Tensor
    errors: dict[Sentence, Bools] = field(factory=dict)
    """Of those that met the whole board."""
    _costs: dict[Sentence, float] = field(factory=dict)
    _met: set[Sentence] = field(factory=set)
    _mutated: Counter[Sentence] = field(factory=Counter)

    def add(self, sentences: Iterable[Sentence]) -> list[Sentence]:
        """Holds new sentences against the whole board, and returns them best first."""
        if not (new := [sentence for sentence in sentences if sentence not in self.errors]):
            return []
        errors = self._errors(new, slice(None))
        priors = self.prior.log_prior(new).cpu().numpy()
        self.errors.update(zip(new, errors, strict=True))
        self._costs.update(zip(new, (errors.sum(axis=1) - _NAT * priors).tolist(), strict=True))
        self._met.update(new)
        return sorted(new, key=lambda s: (self.errors[s].any(), self._costs[s]))

    def breed(self) -> list[Sentence]:
        """One generation. Returns the children that met the whole board, best first."""
        if not (parents := self._parents()):
            return []
        errors = np.array([self.errors[parent] for parent in parents])
        expected = dict(self._cross(parents, errors))
        for parent, wrong in zip(parents[:_MUTATED], errors.sum(axis=1).tolist(), strict=False):
            self._mutated[parent] += 1
            for child in self.trigrams.mutations(parent):
                expected[child] = min(expected.get(child, np.inf), _MUTATED_ERROR * wrong)
        fresh = (c for c in expected if c not in self._met and 0 < len(c) <= self.prior.longest)
        lawful = filter(self.trigrams.balanced, sorted(fresh, key=expected.__getitem__))
        if not (children := list(islice(lawful, _WEIGHED))):
            return []
        priors = self.prior.log_prior(children).cpu().numpy()
        costs = np.array([expected[child] for child in children]) - _NAT_OF_A_CHILD * priors
        children = [children[row] for row in costs.argsort(kind="stable")[:CHILDREN]]
        self._met.update(children)
        # Most children fail where their parents did, so those elements come first.
        hardest = np.argsort(-errors.sum(axis=0), kind="stable")[:_FIRST_ELEMENTS]
        misses = self._errors(children, torch.from_numpy(hardest)).sum(axis=1)
        return self.add(children[row] for row in misses.argsort(kind="stable")[:_FINALISTS])

    def _parents(self) -> list[Sentence]:
        """The best, but few with the same errors, as those have little to give each other."""
        ranked = sorted(
            self._costs, key=lambda s: self._costs[s] + _EARLIER_MUTATION * self._mutated[s]
        )
        parents, twins = [], Counter[bytes]()
        for sentence in ranked:
            twins[errors := self.errors[sentence].tobytes()] += 1
            if twins[errors] <= _TWINS:
                parents.append(sentence)
        return parents[:_PARENTS]

    def _cross(
        self, parents: Sequence[Sentence], errors: Bools
    ) -> Iterator[tuple[Sentence, float]]:
        """One parent up to a word, and another from the same word on, with the errors expected.

        The likeliest come last. An error that both parents make will most likely stay.
        """
        shared = errors.astype(np.float32) @ errors.T.astype(np.float32)
        others = shared.diagonal() + shared.diagonal()[:, None] - 2 * shared
        expected = _SHARED_ERROR * shared + _OTHER_ERROR * others
        cuts = [(row, place, word) for row, p in enumerate(parents) for place, word in enumerate(p)]
        rows, places, words = np.array(cuts).T
        heads, tails = np.nonzero((words == words[:, None]) & (places[:, None] > 0))
        costs = expected[rows[heads], rows[tails]]
        best = costs.argsort(kind="stable")[:_CROSSINGS][::-1]
        picked = zip(heads[best].tolist(), tails[best].tolist(), costs[best].tolist(), strict=True)
        for head, tail, cost in picked:
            (first, end, _), (second, start, _) = cuts[head], cuts[tail]
            child = parents[first][:end] + parents[second][start:]
            if child not in self._met and self.trigrams.admit(child):
                yield child, cost

    def _errors(self, sentences: Sequence[Sentence], columns: Tensor | slice) -> Bools:
        chances = self.interpreter.answer(sentences, self.elements.at(columns))
        right = (chances - 0.5) * self.tags[columns] > 0
        return (~right).cpu().numpy()
