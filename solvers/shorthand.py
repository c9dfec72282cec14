"""A decoder's tokens: every word, and the clauses that are joined again and again."""

from collections.abc import Iterable, Sequence

from torch import Tensor

from .clauses import Sentence, fill
from .syntax import Syntax
from .vocabulary import pad


class Shorthand:
    """Saying a whole clause at once makes sentences short, and the choice easy to learn."""

    def __init__(self, syntax: Syntax, clauses: Iterable[Sequence[int]] = ()) -> None:
        self._cutter = syntax.cutter
        words = [(word,) for word in range(1, len(syntax.vocabulary))]
        self.abbreviations = list(map(tuple, clauses))
        # Words keep their ids, and `END` stands for nothing.
        self._meanings: list[Sentence] = list(dict.fromkeys([(), *words, *self.abbreviations]))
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
