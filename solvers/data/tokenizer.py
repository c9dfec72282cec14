"""Sentences as tensors."""

from collections.abc import Iterable, Sequence

import numpy as np
import torch
from torch import Tensor

from ..induction.clauses import Sentence, fill
from ..induction.syntax import Syntax
from ..induction.vocabulary import END


def pad(sentences: Sequence[Sequence[int]], spare: int = 0) -> Tensor:
    """`[sentences, longest + spare]`, filled up with `END`."""
    lengths = np.array([len(sentence) for sentence in sentences], dtype=np.int64)
    ids = np.full((len(sentences), lengths.max(initial=1) + spare), END)
    ids[np.arange(ids.shape[1]) < lengths[:, None]] = [i for row in sentences for i in row]
    return torch.from_numpy(ids)


class Tokenizer:
    """A decoder's tokens: every word, and the clauses that are joined again and again.

    Saying a whole clause at once makes sentences short, and the choice easy to learn.
    """

    def __init__(self, syntax: Syntax, clauses: Iterable[Sequence[int]] = ()) -> None:
        self._segmenter = syntax.segmenter
        words = [(word,) for word in range(1, len(syntax.vocabulary))]
        # Words keep their ids, and `END` stands for nothing.
        self._meanings: list[Sentence] = list(dict.fromkeys([(), *words, *map(tuple, clauses)]))
        self._tokens = {meaning: (token,) for token, meaning in enumerate(self._meanings)}

    def __len__(self) -> int:
        return len(self._meanings)

    def encode(self, sentences: Iterable[Sentence]) -> Tensor:
        """`[sentences, tokens]`, each ending in at least one `END`."""
        cuts = map(self._segmenter.cut, sentences)
        short = [
            fill(template, [self._tokens.get(c, c) for c in parts]) for template, parts in cuts
        ]
        return pad(short, spare=1)

    def expand(self, tokens: Iterable[int]) -> Sentence:
        return tuple([word for token in tokens for word in self._meanings[token]])
