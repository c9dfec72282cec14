"""What the training explanations reveal of their language's form."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property

from .balances import Balances
from .clauses import SLOT, Cutter, Sentence, Template, find_cutter
from .phrases import Phrasing
from .vocabulary import Vocabulary
from .wordclasses import find_word_classes


class Syntax:
    """Connectives, clauses, word classes and phrases, all induced with no grammar at hand.

    Unless `analysed`, every explanation is one clause.
    """

    def __init__(self, explanations: Sequence[str], analysed: bool = True) -> None:
        self.vocabulary = Vocabulary(explanations)
        self.sentences = [self.vocabulary.encode(text) for text in explanations]
        self.longest = max(map(len, self.sentences)) + 2
        """The most tokens that a decoder may say."""
        words = len(self.vocabulary)
        if analysed:
            self.cutter = find_cutter(self.sentences, words)
        else:
            self.cutter = Cutter((), (), Balances(self.sentences, words))
        self.cuts = [self.cutter.cut(sentence) for sentence in self.sentences]
        self.templates: Counter[Template] = Counter(template for template, _ in self.cuts)
        self.templates.setdefault((SLOT,), 0)
        self.clauses = list(dict.fromkeys(c for _, clauses in self.cuts for c in clauses))

    @cached_property
    def classes(self) -> list[int]:
        """Each word's class."""
        return find_word_classes(self.clauses, len(self.vocabulary))

    @cached_property
    def phrasing(self) -> Phrasing:
        return Phrasing([self.pattern(clause) for clause in self.clauses])

    def pattern(self, clause: Sentence) -> Sentence:
        """The clause with each word's class in its place."""
        return tuple([self.classes[word] for word in clause])
