"""What a pattern means: the strings that it matches from end to end."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from elframe import Elements, ExactInterpreter
from elframe.arrays import Bools

from .automaton import Automaton
from .parser import parse
from .universe import to_texts

_parse = lru_cache(2**12)(parse)


class RegexInterpreter(ExactInterpreter):
    def tag(self, explanations: Sequence[str], elements: Elements) -> Bools:
        patterns, texts = list(map(_parse, explanations)), to_texts(elements)
        tags = np.empty((len(patterns), len(texts)), dtype=bool)
        for row, pattern in zip(tags, patterns, strict=True):
            row[:] = list(map(Automaton(pattern).matches, texts))
        return tags
