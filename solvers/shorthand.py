"""A decoder's tokens: every word, and the clauses that are joined again and again."""

from collections.abc import Iterable
from itertools import islice

from torch import Tensor

from .clauses import Sentence, fill
from .syntax import Syntax
from .vocabulary import pad

_MAX_ABBREVIATIONS = 256


class Shorthand:
    """Saying a whole clause at once makes sentences short, and the choice easy to learn."""

    def __init__(self, syntax: Syntax, clauses: Iterable[Sentence] = ()) -> None:
        self._cutter = syntax.cutter
        words = [(word,) for word in range(1, len(syntax.vocabulary))]
        common = islice(clauses, _MAX_ABBREVIATIONS)
        # Words keep their ids, and `END` stands for nothing.
        self._meanings: list[Sentence] = list(dict.fromkeys([(), *words, *common]))
        self._tokens = {meaning: (token,) for token, meaning in enumerate(self._meanings)}

    def __len__(self) -> int:
        return len(self._meanings)

    def encode(self, sentences: Iterable[Sentence]) -> Tensor:
        """`[sentences, tokens]`, each ending in at least one `END`."""
        cuts = map(self._cutter.cut, sentences)
        short = [
            fill(template, [self._tokens.get(c, c) for c in parts]) for template, parts in cuts
        ]
        return pad(short, spare=1)

    def expand(self, tokens: Iterable[int]) -> Sentence:
        return tuple([word for token in tokens for word in self._meanings[token]])
