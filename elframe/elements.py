"""Elements of a universe, alone and in batches."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from attrs import frozen
from numpy.typing import NDArray

from .arrays import Bools, Ints
from .hashing import digest

Symbol = tuple[str, ...]
"""What stands in one place: a token, then any attributes, as in `("Q", "queen", "hearts")`."""

Element = tuple[Symbol, ...]

PAD = -1


def code_type(symbols: int) -> np.dtype[Any]:
    """The smallest type that holds `PAD` and an index into an alphabet of this size."""
    return np.min_scalar_type(-max(symbols, 1))


def identity(element: Element, ordered: bool) -> Element:
    """The same for all spellings of one element, which are several if order does not matter."""
    return element if ordered else tuple(sorted(element))


def attributes_of(alphabet: Collection[Symbol]) -> dict[str, Symbol] | None:
    """Each token's attributes, or None if some token has several sets of them."""
    attributes = {symbol[0]: symbol[1:] for symbol in alphabet}
    return attributes if len(attributes) == len(alphabet) else None


@frozen(eq=False)
class Elements:
    """A batch of elements: `codes[i, p]` indexes `alphabet`, or is `PAD` past the end."""

    alphabet: tuple[Symbol, ...]
    codes: Ints

    @classmethod
    def of(cls, elements: Iterable[Element]) -> "Elements":
        """Batches single elements."""
        index: dict[Symbol, int] = {}
        rows = [[index.setdefault(symbol, len(index)) for symbol in row] for row in elements]
        lengths = np.array([len(row) for row in rows], dtype=np.int64)
        codes = np.full((len(rows), lengths.max(initial=1)), PAD, code_type(len(index)))
        codes[np.arange(codes.shape[1]) < lengths[:, None]] = [c for row in rows for c in row]
        return cls(tuple(index), codes)

    @classmethod
    def concatenate(cls, batches: Sequence["Elements"]) -> "Elements":
        """Joins batches, whatever their alphabets and widths."""
        alphabet = tuple(dict.fromkeys(s for batch in batches for s in batch.alphabet))
        places = max(batch.places for batch in batches)
        return cls(alphabet, np.concatenate([b.recode(alphabet, places) for b in batches]))

    def __len__(self) -> int:
        return len(self.codes)

    def __iter__(self) -> Iterator[Element]:
        for row in self.codes.tolist():
            yield tuple(self.alphabet[code] for code in row if code != PAD)

    def __getitem__(self, rows: slice | Sequence[int] | Ints | Bools) -> "Elements":
        if isinstance(rows, np.ndarray) and rows.dtype != bool:
            return Elements(self.alphabet, self.codes.take(rows, axis=0))  # Several times faster.
        return Elements(self.alphabet, self.codes[rows if isinstance(rows, slice) else (rows,)])

    @property
    def places(self) -> int:
        """The width of the batch, which no element exceeds."""
        return int(self.codes.shape[1])

    @property
    def lengths(self) -> Ints:
        """How many places each element has."""
        return np.asarray(np.einsum("ep->e", self.codes != PAD, dtype=np.int64))

    def has(self, *tokens: str) -> Bools:
        """`[elements, places]`: whether the place has all these tokens among its fields."""
        matches = [set(tokens) <= set(symbol) for symbol in self.alphabet]
        return self.lookup(matches, pad=False)

    def lookup(self, values: Sequence[Any], pad: Any) -> NDArray[Any]:
        """`[elements, places]`: each place's entry in `values`, which follows the alphabet."""
        return np.array([*values, pad])[self.codes]

    def recode(self, alphabet: Sequence[Symbol], places: int) -> Ints:
        """The codes under another alphabet and width, both of which must hold every element."""
        codes = self.codes
        if alphabet != self.alphabet:
            index = {symbol: code for code, symbol in enumerate(alphabet)}
            table = [*(index.get(symbol, PAD) for symbol in self.alphabet), PAD]
            codes = np.array(table, code_type(len(alphabet)))[codes]
        wide = np.full((len(self), places), PAD, code_type(len(alphabet)))
        wide[:, : self.places] = codes[:, :places]
        return wide

    def canonical(self) -> "Elements":
        """The same elements with only the symbols in use, sorted, and no spare padding."""
        used = np.zeros(len(self.alphabet) + 1, dtype=bool)
        used[self.codes] = True
        alphabet = tuple(sorted(self.alphabet[code] for code in np.flatnonzero(used[:-1])))
        places = self.places
        while places > 1 and (self.codes[:, places - 1] == PAD).all():
            places -= 1
        return Elements(alphabet, self.recode(alphabet, places))

    def keys(self, ordered: bool = True) -> NDArray[np.void]:
        """One sortable value for each element; equal elements of this batch have equal keys."""
        codes = np.ascontiguousarray(self.codes if ordered else np.sort(self.codes))
        return codes.view(np.dtype((np.void, codes.itemsize * self.places)))[:, 0]

    def unique(self) -> "Elements":
        """The first of each distinct element, in order."""
        return self[np.sort(np.unique(self.keys(), return_index=True)[1])]

    @cached_property
    def fingerprint(self) -> str:
        """A hash of the elements, however they are coded."""
        canonical = self.canonical()
        return digest(canonical.alphabet, canonical.codes)
