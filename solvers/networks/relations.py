"""Learned relations between an element's places, and two ways to pass values along them.

Tensors here have the elements on their last axis, so that every operation runs over long rows.
"""

from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from ..data.elements import Alphabet, EncodedElements

_RANK = 8
_OFFSET_SCALE = 5.0  # Offsets have far to go at the same rate as all other weights.


class Relations(nn.Module):
    """Each head relates two places by their tokens, and by their offset if order matters.

    So one head can become "has the same colour", and another "is the cell above".
    """

    def __init__(self, alphabet: Alphabet, heads: int) -> None:
        super().__init__()
        self._reach, self._ordered = alphabet.places - 1, alphabet.ordered
        # With equal queries and keys, a head starts as a likeness, which most relations are near.
        likeness = 0.7 * torch.randn(1, len(alphabet), heads * _RANK)
        self.queries, self.keys = nn.Parameter(likeness), nn.Parameter(likeness.clone())
        offsets = 2 * self._reach + 1 if self._ordered else 2
        self.offsets = nn.Parameter(0.3 * torch.randn(1, heads, offsets))

    def forward(self, encoded: EncodedElements) -> Tensor:
        """`[from, batch, heads, to, elements]` weights, for `[batch, elements, places]` codes."""
        codes = encoded.codes.long().transpose(1, 2)
        queries, keys = (
            F.embedding(codes, encoded.symbols @ table[0]).unflatten(3, (_RANK, -1))
            for table in (self.queries, self.keys)
        )
        queries = queries.permute(3, 0, 4, 1, 2).contiguous()
        keys = keys.permute(3, 1, 0, 4, 2).contiguous()[..., None, :]
        index = torch.arange(codes.shape[1], device=codes.device)
        gaps = (index - index[:, None]).clamp(-self._reach, self._reach) + self._reach
        offsets = self.offsets[0][:, gaps if self._ordered else (index == index[:, None]).long()]
        scores = (_OFFSET_SCALE * offsets - 1).transpose(0, 1)[:, None, :, :, None]
        for query, key in zip(queries, keys, strict=True):
            scores = torch.addcmul(scores, query, key)
        return (scores.sigmoid() * (codes > 0).transpose(0, 1)[:, :, None, None]).contiguous()


class _Gather(torch.autograd.Function):
    """Many tiny matrix products, which as a few long multiply-adds are several times quicker."""

    @staticmethod
    def forward(context: Any, weights: Tensor, values: Tensor) -> Tensor:
        context.save_for_backward(weights, values)
        return _weighted_sum(weights[:, :, :, None], values.movedim(3, 0)[..., None, :])

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, Tensor]:
        weights, values = context.saved_tensors
        by_channel = values.permute(2, 3, 0, 1, 4)[..., None, :], gradient.movedim(2, 0)
        by_target = weights.transpose(0, 3)[:, :, :, None], gradient.movedim(3, 0)[..., None, :]
        return _weighted_sum(*by_channel), _weighted_sum(*by_target)


def _weighted_sum(weights: Tensor, values: Tensor) -> Tensor:
    """Over the first axis."""
    pairs = zip(weights.unbind(), values.unbind(), strict=True)
    total = torch.mul(*next(pairs))
    for weight, value in pairs:
        total.addcmul_(weight, value)
    return total


def gather(weights: Tensor, values: Tensor) -> Tensor:
    """For each place, the sums of `[batch, channels, places, elements]` values by `Relations`."""
    by_head = values.unflatten(1, (weights.shape[2], -1))
    summed: Tensor = _Gather.apply(weights, by_head)  # type: ignore[no-untyped-call]
    return summed.flatten(1, 2)


def scan(values: Tensor, gates: Tensor) -> Tensor:
    """A gated recurrence along the places: half of the channels forwards, and half backwards."""

    def turned(channels: Tensor) -> Tensor:
        forwards, backwards = channels.chunk(2, dim=1)
        return torch.cat([forwards, backwards.flip(2)], dim=1)

    states = [values.new_zeros(())]
    for value, gate in zip(turned(values).unbind(2), turned(gates).unbind(2), strict=True):
        states.append(torch.lerp(value, states[-1], gate))
    return turned(torch.stack(states[1:], dim=2))
