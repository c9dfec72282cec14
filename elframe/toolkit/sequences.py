"""The ready-made universe: rows of tokens."""

import re
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from elframe.elements import PAD, Element, Elements, code_type
from elframe.errors import ElframeError, point_at
from elframe.hashing import Random
from elframe.interfaces import Glyph, Universe


class Sequences(Universe):
    """Every row of `tokens` with the given length, or with any length in a range.

    A token's `attributes` are further fields that solvers see beside it, and its glyph is how
    it is drawn. Rows are written without spaces if every token is a single character.
    """

    def __init__(
        self,
        tokens: Iterable[str],
        length: int | range,
        *,
        attributes: Mapping[str, Sequence[str]] | None = None,
        glyphs: Mapping[str, Glyph] | None = None,
        ordered: bool = True,
    ) -> None:
        self._symbols = {token: (token, *(attributes or {}).get(token, ())) for token in tokens}
        self._glyphs = glyphs or {}
        self._separator = "" if all(len(token) == 1 for token in self._symbols) else " "
        self.alphabet = tuple(self._symbols.values())
        self.lengths = range(length, length + 1) if isinstance(length, int) else length
        self.ordered = ordered

    def parse(self, text: str) -> Element:
        found = list(re.finditer(r"[^\s,]+" if self._separator else r"\S", text))
        for token in found:
            if token[0] not in self._symbols:
                raise ElframeError(
                    f"{token[0]!r} cannot be part of an element:\n"
                    f"{point_at(text, token.start(), len(token[0]))}\n"
                    f"Each place holds one of: {' '.join(self._symbols)}"
                )
        if len(found) not in self.lengths:
            shortest, longest = self.lengths[0], self.lengths[-1]
            wanted = f"{shortest} to {longest}" if shortest < longest else longest
            fault = found[longest].start() if len(found) > longest else len(text)
            raise ElframeError(
                f"An element has {wanted} places, and this one has {len(found)}:\n"
                f"{point_at(text, fault)}"
            )
        return tuple(self._symbols[token[0]] for token in found)

    def format(self, element: Element) -> str:
        return self._separator.join(symbol[0] for symbol in element)

    def draw(self, element: Element) -> list[Glyph]:
        glyphs = [self._glyphs.get(symbol[0], Glyph(symbol[0])) for symbol in element]
        return [Glyph(text + self._separator, colour) for text, colour in glyphs[:-1]] + glyphs[-1:]

    def sample(self, count: int, random: Random) -> Elements:
        """Each length is equally likely, so that short rows are not drowned out."""
        shape = (count, self.lengths[-1])
        codes = random.randint(len(self.alphabet), size=shape, dtype=np.int64)
        lengths = random.choice(np.array(self.lengths), size=count)
        codes[np.arange(shape[1]) >= lengths[:, None]] = PAD
        return Elements(self.alphabet, codes.astype(code_type(len(self.alphabet))))

    def enumerate(self, limit: int) -> Elements | None:
        base = len(self.alphabet)
        if sum(base**length for length in self.lengths) > limit:
            return None
        grids = [np.indices((base,) * n).reshape(n, base**n).T for n in self.lengths]
        return Elements.concatenate([Elements(self.alphabet, grid) for grid in grids])
