"""Elements as numbers. Their alphabet comes from the training data alone."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import torch
from attrs import frozen
from torch import Tensor

from elframe import Elements, ElframeError
from elframe.elements import code_type

MAX_PLACES = 256
_FEW_TOKENS = 256


class EncodedElements(NamedTuple):
    """Elements as a network sees them."""

    codes: Tensor
    """`[..., places]`: rows of `symbols`, where 0 is the place past an element's end."""
    symbols: Tensor
    """`[symbols, tokens]`: which tokens each symbol has. Sparse, if there are many tokens."""

    def at(self, rows: Tensor | slice | None) -> "EncodedElements":
        return EncodedElements(self.codes[rows], self.symbols)

    def scores(self, weights: Tensor) -> Tensor:
        """`[..., symbols]`: for each symbol, the sum of its tokens' `[..., tokens]` weights."""
        if not self.symbols.is_sparse:
            return weights @ self.symbols.T
        rows, columns = self.symbols.indices()
        chosen = weights.gather(-1, columns.expand(*weights.shape[:-1], -1))
        sums = weights.new_zeros(*weights.shape[:-1], len(self.symbols))
        return sums.scatter_add_(-1, rows.expand_as(chosen), chosen)


@frozen(eq=False)
class Alphabet:
    """The tokens of the training elements, each told apart by the field that it stands in."""

    tokens: Sequence[tuple[int, str]]
    places: int
    ordered: bool

    @classmethod
    def of(cls, elements: Elements, ordered: bool) -> "Alphabet":
        # By first use, as with words.
        first = elements[:10_000].codes.ravel().tolist()
        symbols = [elements.alphabet[code] for code in dict.fromkeys(first) if code >= 0]
        tokens = (token for symbol in (*symbols, *elements.alphabet) for token in enumerate(symbol))
        return cls(list(dict.fromkeys(tokens)), elements.places, ordered)

    def __len__(self) -> int:
        """How many tokens there are, with the one at index 0 that stands for all unseen ones."""
        return len(self.tokens) + 1

    @cached_property
    def _ids(self) -> dict[tuple[int, str], int]:
        return {(field, token): index for index, (field, token) in enumerate(self.tokens, start=1)}

    def encode(self, elements: Elements, device: torch.device) -> EncodedElements:
        if elements.places > MAX_PLACES:
            raise ElframeError(
                f"The networks take elements of up to {MAX_PLACES} places, not {elements.places}."
            )
        ids = [
            {self._ids.get(token, 0) for token in enumerate(symbol)} for symbol in elements.alphabet
        ]
        pairs = [(row, column) for row, own in enumerate(ids, start=1) for column in own]
        indices, shape = torch.tensor(pairs).reshape(-1, 2).T, (len(ids) + 1, len(self))
        symbols = torch.sparse_coo_tensor(
            indices, torch.ones(len(pairs)), shape, check_invariants=False
        )
        symbols = symbols.coalesce() if len(self) > _FEW_TOKENS else symbols.to_dense()
        # Narrow codes keep ten million observations small; networks widen each batch.
        codes = torch.from_numpy(elements.codes.astype(code_type(len(symbols)))).add_(1)
        return EncodedElements(codes.to(device), symbols.to(device))
