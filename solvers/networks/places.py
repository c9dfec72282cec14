"""How the places of an element stand to each other."""

from functools import lru_cache

import torch
import torch.nn.functional as F
from torch import Tensor

RELATIONS = 5
_FEW_PLACES = 32


def relate(values: Tensor, ordered: bool) -> Tensor:
    """From `[..., places, n]` to `[..., RELATIONS * places, n]`: the sums that each place sees.

    They are of itself, the previous, the next, all before and all after. Without an order, each of
    the last four is half of all the others.
    """
    if (places := values.shape[-2]) <= _FEW_PLACES:
        matrix = _relations(places, ordered, values.device)
        return matrix.expand(*values.shape[:-2], -1, -1) @ values
    others = values.sum(dim=-2, keepdim=True) - values
    if not ordered:
        return torch.cat([values, *[others / 2] * 4], dim=-2)
    padded, before = F.pad(values, (0, 0, 1, 1)), values.cumsum(dim=-2) - values
    return torch.cat([values, padded[..., :-2, :], padded[..., 2:, :], before, others - before], -2)


@lru_cache
def _relations(places: int, ordered: bool, device: torch.device) -> Tensor:
    """`relate` as a matrix, which is quicker for few places but grows with their square."""
    with torch.inference_mode(False):
        index = torch.arange(places, device=device)
        gap = index - index[:, None]
        others = [gap == -1, gap == 1, gap < 0, gap > 0] if ordered else [(gap != 0) / 2] * 4
        return torch.cat([gap == 0, *others]).float()


def at_places(table: Tensor, axis: int, places: int, ordered: bool) -> Tensor:
    """A table's entry for each place. Places past its end share the last; unordered, the first."""
    last = table.shape[axis] - 1 if ordered else 0
    return table.index_select(axis, torch.arange(places, device=table.device).clamp(max=last))
