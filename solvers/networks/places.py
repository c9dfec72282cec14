"""How the places of an element stand to each other."""

from functools import lru_cache

import torch
from torch import Tensor

RELATIONS = 5


@lru_cache
def relations(places: int, ordered: bool, device: torch.device) -> Tensor:
    """`[RELATIONS * places, places]`: itself, the previous, the next, all before, all after.

    Without an order, each of the last four is "all the others".
    """
    with torch.inference_mode(False):
        index = torch.arange(places, device=device)
        gap = index - index[:, None]
        others = [gap == -1, gap == 1, gap < 0, gap > 0] if ordered else [(gap != 0) / 2] * 4
        return torch.cat([gap == 0, *others]).float()


def at_places(table: Tensor, axis: int, places: int, ordered: bool) -> Tensor:
    """A table's entry for each place. Places past its end share the last; unordered, the first."""
    last = table.shape[axis] - 1 if ordered else 0
    return table.index_select(axis, torch.arange(places, device=table.device).clamp(max=last))
