"""Representative boards: observations that leave only the true class standing."""

import numpy as np

from elframe import bits
from elframe.arrays import Bools, Ints
from elframe.elements import PAD, Elements
from elframe.hashing import Random
from elframe.records import Observations
from elframe.semantics import Semantics

from .rivals.search import RivalSearch

PAIRS = 5
_PAIR_TRIES = 64
MARGIN = 3
"""How many times over a rival is refuted, where the search is open-ended and there is room."""


def draw_distinct(population: int, count: int, random: Random) -> Ints:
    """Uniform draws from `range(population)` without repeats; fewer are a prefix of more."""
    drawn = np.empty(0, dtype=np.int64)
    while len(drawn) < count:
        more = random.randint(population, size=max(count + count // 8, 64), dtype=np.int64)
        drawn = np.concatenate([drawn, more])
        # Sorted by value and then by position; `np.unique` needs a much slower, stable sort.
        values, positions = np.divmod(
            np.sort(drawn * len(drawn) + np.arange(len(drawn))), len(drawn)
        )
        drawn = drawn[np.sort(positions[np.diff(values, prepend=-1) > 0])]
    return drawn[:count]


def draw_others(population: int, count: int, taken: Ints, random: Random) -> Ints:
    """As `draw_distinct`, but none of `taken`, and fewer if no more are left."""
    drawn = draw_distinct(population, min(population, count + len(taken)), random)
    return drawn[~np.isin(drawn, taken)][:count]


def survivors(semantics: Semantics, rows: Ints, tags: Bools) -> Ints:
    """The classes that give these tags to the pool's elements at `rows`."""
    disagreements = bits.disagree(semantics.by_element[rows], tags)
    return bits.empty_columns(disagreements, len(semantics.members))


def build_board(
    semantics: Semantics, index: int, size: int, random: Random, search: RivalSearch | None = None
) -> Ints:
    """The pool rows of a board for a class. It exceeds `size` only if fewer leave a rival.

    Rivals are the pool's other classes, and whatever a `search` finds beyond them.
    """
    tags = semantics.tags(index)
    pairs = min(PAIRS, size // 6)
    board = _contrasting_pairs(semantics, tags, pairs, random)
    if semantics.sampled and (missing := pairs - len(board) // 2):
        # A thin sample has few neighbours, and the search below is slow until most rivals are gone.
        for side in (np.flatnonzero(tags), np.flatnonzero(~tags)):
            board = list(dict.fromkeys(board + random.choice(side, size=missing).tolist()))
    if search is None:
        board += _refuters(_pool_rivals(semantics, index, board), random)
    else:
        on_probe, on_pool = search.find(index)
        board += search.probe[_refuters(_unrefuted(on_probe, search.probe, board), random)].tolist()
        rare = _unrefuted(on_pool, np.arange(len(tags)), board)
        board += _refuters(np.concatenate([rare, _pool_rivals(semantics, index, board)]), random)
        board += _reinforcements(on_probe, search.probe, board, size - len(board), random)
    uniform = [row for row in draw_distinct(len(tags), size, random).tolist() if row not in board]
    rows = random.permutation(board + uniform[: max(0, size - len(board))])
    if survivors(semantics, rows, tags[rows]).tolist() != [index]:
        raise AssertionError(f"The board of {semantics.members[index][0]!r} leaves a rival.")
    return rows


def shorten(board: Observations, size: int) -> Observations:
    """A prefix. If it would lack a tag, the first observation with that tag comes last in it."""
    rows = np.arange(min(size, len(board)))
    rows[-1] = max(rows[-1], np.argmax(board.tags != board.tags[0]))
    return board[rows]


def _contrasting_pairs(semantics: Semantics, tags: Bools, count: int, random: Random) -> list[int]:
    """Up to `count` pairs of elements that differ in one place and have opposite tags."""
    pool = semantics.elements
    # Every such pair has an element with the rarer tag, so start from those.
    rarer = np.flatnonzero(tags if 2 * np.count_nonzero(tags) < len(tags) else ~tags)
    chosen: list[int] = []
    for tries in (_PAIR_TRIES, 32 * _PAIR_TRIES):
        starts = random.choice(rarer, size=tries)
        codes = pool.codes[starts]
        changed = np.arange(tries), random.randint(pool.places, size=tries, dtype=np.int64)
        symbols = random.randint(len(pool.alphabet), size=tries, dtype=np.int64)
        codes[changed] = np.where(codes[changed] == PAD, PAD, symbols)
        ends = semantics.locate(Elements(pool.alphabet, codes))
        opposite = (ends >= 0) & (tags[starts] != tags[ends])
        for pair in zip(starts[opposite].tolist(), ends[opposite].tolist(), strict=True):
            if len(chosen) == 2 * count:
                return chosen
            if not set(pair) & set(chosen):
                chosen += pair
    return chosen


def _pool_rivals(semantics: Semantics, index: int, board: list[int]) -> bits.Words:
    """Where each other class that fits the board disagrees with the true one."""
    classes, rows = bits.widen(semantics.by_class), np.array(board, dtype=np.int64)
    rivals = survivors(semantics, rows, bits.pick(semantics.by_class[index], rows))
    return np.asarray(classes[rivals[rivals != index]] ^ classes[index])


def _unrefuted(disagreements: bits.Words, columns: Ints, board: list[int]) -> bits.Words:
    """The rivals that disagree somewhere, but not on the board. Columns are rows of the pool."""
    fitting = disagreements[bits.count_rows(disagreements & _mask(columns, board)) == 0]
    return np.ascontiguousarray(fitting[fitting.any(axis=1)])


def _refuters(disagreements: bits.Words, random: Random) -> list[int]:
    """Again and again, the column that refutes the most surviving rivals."""
    chosen = []
    while len(disagreements):
        column = random.choice(bits.fullest_columns(disagreements), size=1)
        disagreements = disagreements[~bits.pick(disagreements.view(np.uint8), column)[:, 0]]
        chosen.append(int(column[0]))
    return chosen


def _reinforcements(
    disagreements: bits.Words, columns: Ints, board: list[int], room: int, random: Random
) -> list[int]:
    """Further elements, each against the most of the rivals that are least often refuted.

    Rivals that no search found are mostly like these, so they tend to fall with them.
    """
    chosen: list[int] = []
    while len(chosen) < room:
        shown = _mask(columns, board + chosen)
        refutations = bits.count_rows(disagreements & shown)
        weak = refutations < MARGIN
        disagreements, refutations = disagreements[weak], refutations[weak]
        unused = disagreements & ~shown
        if not (refutable := bits.count_rows(unused) > 0).any():
            break
        weakest = unused[refutations == refutations[refutable].min()]
        chosen.append(int(columns[random.choice(bits.fullest_columns(weakest))]))
    return chosen


def _mask(columns: Ints, board: list[int]) -> bits.Words:
    return bits.widen(np.packbits(np.isin(columns, board)))
