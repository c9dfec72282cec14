"""What the training explanations reveal of their language's form."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property, lru_cache

from elframe.jsonl import Record

from .clauses import SLOT, Segmenter, Sentence, Template, find_segmenter
from .invariants import Invariants
from .phrases import Phrasing
from .vocabulary import Vocabulary
from .word_classes import find_word_classes


class Syntax:
    """Connectives, clauses, word classes and phrases, all induced with no grammar at hand."""

    def __init__(
        self, vocabulary: Vocabulary, sentences: list[Sentence], segmenter: Segmenter
    ) -> None:
        self.vocabulary, self.sentences, self.segmenter = vocabulary, sentences, segmenter
        self.longest = max(map(len, sentences)) + 2
        """The most tokens that a decoder may say."""
        self.cuts = [self.segmenter.cut(sentence) for sentence in self.sentences]
        self.templates: Counter[Template] = Counter(template for template, _ in self.cuts)
        self.templates.setdefault((SLOT,), 0)
        self.phrases = lru_cache(maxsize=2**16)(self._phrases)
        self.clauses = list(dict.fromkeys(c for _, clauses in self.cuts for c in clauses))

    @classmethod
    def induce(cls, explanations: Sequence[str], segment: bool = True) -> "Syntax":
        """Without `segment`, every explanation is one clause."""
        vocabulary = Vocabulary(word for text in explanations for word in text.split())
        sentences = list(map(vocabulary.encode, explanations))
        invariants = Invariants(sentences, len(vocabulary))
        segmenter = (
            find_segmenter(sentences, invariants) if segment else Segmenter((), (), invariants)
        )
        return cls(vocabulary, sentences, segmenter)

    @classmethod
    def restore(cls, record: Record) -> "Syntax":
        """Takes the findings as they were, since weights fit those and no others."""
        vocabulary = Vocabulary(record["words"])
        sentences = list(map(vocabulary.encode, record["explanations"]))
        segmenter = Segmenter(
            record["connectives"], sentences, Invariants(sentences, len(vocabulary))
        )
        syntax = cls(vocabulary, sentences, segmenter)
        syntax.classes = record["classes"]
        syntax.phrasing = Phrasing(record["pivots"], record["phrases"])
        return syntax

    def record(self) -> Record:
        return {
            "words": self.vocabulary.words,
            "explanations": list(map(self.vocabulary.decode, self.sentences)),
            "connectives": sorted(self.segmenter.connectives),
            "classes": self.classes,
            "pivots": sorted(self.phrasing.pivots),
            "phrases": list(self.phrasing.ids),
        }

    @property
    def is_flat(self) -> bool:
        """Whether its sentences are made of a few clauses, which come again and again."""
        return 2 * len(self.clauses) <= len(self.sentences)

    @cached_property
    def classes(self) -> list[int]:
        """Each word's class."""
        return find_word_classes(self.clauses, len(self.vocabulary))

    @cached_property
    def phrasing(self) -> Phrasing:
        return Phrasing.induce([self.pattern(clause) for clause in self.clauses])

    def pattern(self, clause: Sentence) -> Sentence:
        """The clause with each word's class in its place."""
        return tuple([self.classes[word] for word in clause])

    def _phrases(self, clause: Sentence) -> list[int]:
        """The phrase that each of the clause's words is in."""
        return self.phrasing.phrases(self.pattern(clause))
