"""Games whose tags agree with a training phenomenon's too well for an accident.

No fixed number of shared elements will do. Rules that are seldom true agree on hundreds, and so do
`x < 50` and `x < 51`. So the data itself says how easily pairs agree: where many miss by a tag or
two, some will miss by none. A game that lies wholly within one phenomenon, and within no other, was
copied from it.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from elframe.arrays import Ints

from .sketch import Sketch

FEWEST_SHARED = 16
_SIGNIFICANT, _CAUTION = 0.01, 2.5
"""Agreements must be this unlikely, even if accidents are so many times as common as they seem."""
_LEVELS, _CHUNK = 48, 256


def lookalikes(games: Sketch, training: Sketch) -> dict[int, int]:
    """For the position of each such game, that of a phenomenon."""
    from scipy.special import pdtrc  # Slow to import.

    elements = np.unique(np.concatenate([*games.phenomena, *training.phenomena]) >> 1)
    exact, differing, near = np.zeros((3, _LEVELS, _LEVELS))
    sizes = np.array([len(game) for game in games.phenomena])
    # Whether a phenomenon that differs from the game shows all its elements.
    commonplace, candidates = np.zeros(len(sizes), dtype=bool), []
    for pairs, shared, rarer, misses in _pairs(games, training, elements):
        levels, agree = (_level(shared), _level(rarer)), misses == 0
        # The chance that a second draw of as many elements would have shown no difference.
        covered = shared / len(elements)
        np.add.at(near, levels, ~agree * (1 - covered) ** (misses / covered))
        np.add.at(differing, levels, ~agree)
        # A game counts once, however many wordings of one class it agrees with.
        matches = np.bincount(pairs[:, 0], agree)[pairs[:, 0]]
        np.add.at(exact, levels, agree / np.maximum(matches, 1))
        commonplace[pairs[~agree & (shared == sizes[pairs[:, 0]]), 0]] = True
        candidates.append(np.c_[pairs, shared, rarer][agree & (shared >= FEWEST_SHARED)])

    game, phenomenon, shared, rarer = np.concatenate(candidates).T
    own = _level(shared), _level(rarer)
    lower = np.maximum(np.array(own) - 1, 0)
    by_luck = (rarer / shared) ** rarer * (1 - rarer / shared) ** (shared - rarer)
    accidents = _upwards(near)[*lower] + by_luck * _upwards(differing)[lower[0], 0]
    copied = (shared == sizes[game]) & ~commonplace[game]
    sure = copied | (
        pdtrc(np.maximum(_upwards(exact)[own].round() - 1, 0), _CAUTION * accidents) < _SIGNIFICANT
    )
    return dict(zip(game[sure].tolist(), phenomenon[sure].tolist(), strict=True))


def _pairs(
    games: Sketch, training: Sketch, elements: Ints
) -> Iterator[tuple[Ints, Ints, Ints, Ints]]:
    """For pairs of positions: the elements shared, those with the rarer tag, and the misses."""
    ours, theirs = _incidence(games, elements), _incidence(training, elements).T.tocsr()
    for start in range(0, len(games.phenomena), _CHUNK):
        counts = (ours[2 * start : 2 * (start + _CHUNK)] @ theirs).toarray()
        false, true = counts[::2, ::2], counts[1::2, 1::2]
        misses = counts[::2, 1::2] + counts[1::2, ::2]
        shared = false + true + misses
        kept = shared >= FEWEST_SHARED // 2
        pairs = np.argwhere(kept) + np.array([start, 0])
        yield pairs, shared[kept], np.minimum(false, true)[kept], misses[kept]


def _incidence(sketch: Sketch, elements: Ints) -> Any:
    """A sparse matrix with two rows for each phenomenon: its false elements, and its true ones."""
    from scipy.sparse import csr_array  # Slow to import.

    codes, sizes = np.concatenate(sketch.phenomena), list(map(len, sketch.phenomena))
    rows = 2 * np.repeat(np.arange(len(sizes)), sizes) + (codes & 1)
    places = rows, np.searchsorted(elements, codes >> 1)
    return csr_array((np.ones(len(codes), np.int32), places), (2 * len(sizes), len(elements)))


def _level(counts: Ints) -> Ints:
    """Each level has half as much evidence again as the one below."""
    return np.asarray(np.log1p(counts) / np.log(1.5), dtype=np.int64)


def _upwards(table: NDArray[np.float64]) -> NDArray[np.float64]:
    """For each two levels, the sum over all that are at least as high."""
    return table[::-1, ::-1].cumsum(axis=0).cumsum(axis=1)[::-1, ::-1]
