"""The ready-made exact interpreter: a rule means what its phrases do, put together."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any, TypeAlias

import numpy as np
from lark import Token, Tree

from elframe.arrays import Bits, Bools
from elframe.bits import unpack
from elframe.elements import Elements
from elframe.interfaces import Language

from .exact import ExactInterpreter

_Phrase: TypeAlias = "str | tuple[str, tuple[_Phrase, ...]]"
"""A word, or a method's name and its arguments. Unlike a tree, it is quick to hash."""

_RESERVED = frozenset(dir(ExactInterpreter))
_KEPT_RULES = 2**17
_KEPT_PLACES = 2**27  # Over all remembered meanings, so that they fit in memory for any batch.


class Compositional(ExactInterpreter):
    """Subclass it with one method for each rule or alias of the grammar, under the same name.

    A method takes a batch of elements and then the phrase's parts: each word as a string, and
    each inner phrase as whatever its own method returned. A whole explanation must come to one
    boolean for each element. A phrase of one part needs no method, and means what that part does.
    A phrase that many explanations share is worked out once.
    """

    def __init__(self, language: Language) -> None:
        self._read = lru_cache(_KEPT_RULES)(lambda text: self._phrase(language.parse(text)))

    def tag(self, explanations: Sequence[str], elements: Elements) -> Bools:
        return unpack(self.bits(explanations, elements), len(elements))

    def bits(self, explanations: Sequence[str], elements: Elements) -> Bits:
        rows = np.empty((len(explanations), -(-len(elements) // 8)), dtype=np.uint8)
        for row, tags in zip(rows, self._tag_each(explanations, elements), strict=True):
            row[:] = np.packbits(tags)
        return rows

    def _tag_each(self, explanations: Sequence[str], elements: Elements) -> Iterator[Bools]:
        @lru_cache(_KEPT_PLACES // max(elements.codes.size, 2**14))
        def meaning(phrase: _Phrase) -> Any:
            if isinstance(phrase, str):
                return phrase
            value = getattr(self, phrase[0])(elements, *map(meaning, phrase[1]))
            if isinstance(value, np.ndarray):
                # Other explanations share it, and `left &= right` would spoil theirs.
                value = value.view()
                value.flags.writeable = False
            return value

        for explanation in explanations:
            tags = meaning(self._read(explanation))
            if getattr(tags, "shape", None) != (len(elements),) or tags.dtype != bool:
                found = np.asarray(tags)
                raise TypeError(
                    f"{explanation!r} must come to {len(elements)} booleans, one for each element, "
                    f"but {type(self).__name__} gave {found.dtype} of shape {found.shape}."
                )
            yield tags
        # It refers to itself, so it would hold its arrays until the next garbage collection.
        meaning.cache_clear()

    def _phrase(self, tree: Tree[Token] | Token) -> _Phrase:
        if not isinstance(tree, Tree):
            return str(tree)
        name, parts = str(tree.data), tuple(map(self._phrase, tree.children))
        if not hasattr(self, name):
            name = name.rpartition("__")[2]  # Lark puts an imported file's name before its rules.
        if name in _RESERVED:
            raise TypeError(f"Rename the grammar's rule {name!r}: every interpreter uses the name.")
        if hasattr(self, name):
            return name, parts
        if len(parts) == 1:
            return parts[0]
        raise NotImplementedError(
            f"{type(self).__name__} needs a method {name}(self, elements, ...), "
            f"which takes the {len(parts)} parts of that phrase."
        )
