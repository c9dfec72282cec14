"""Sentences as a trie, in which those that end alike share nodes."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from ..induction.vocabulary import END


class Level(NamedTuple):
    """The nodes that lie so many words from the end."""

    parents: Tensor
    words: Tensor
    rows: Tensor
    """The sentences that have just so many words."""
    ends: Tensor
    """The node of each of those."""


def suffix_trie(reversed_ids: Tensor) -> list[Level]:
    """From `[sentences, words]`, each sentence from its last word to its first."""
    ids = reversed_ids.cpu().numpy()
    lengths, base = (ids != END).sum(axis=1), ids.max() + 1
    nodes, levels = np.zeros(len(ids), dtype=np.int64), []
    for depth in range(lengths.max()):
        going, rows = lengths > depth, np.flatnonzero(lengths == depth + 1)
        edges, nodes[going] = np.unique(
            nodes[going] * base + ids[going, depth], return_inverse=True
        )
        arrays = *np.divmod(edges, base), rows, nodes[rows]
        levels.append(Level(*(torch.from_numpy(a).to(reversed_ids.device) for a in arrays)))
    return levels
