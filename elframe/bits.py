"""Arithmetic on matrices of packed booleans."""

import numpy as np
from numpy.typing import NDArray

from .arrays import Bits, Bools, Ints

Words = NDArray[np.uint64]

_BLOCK = 256  # Rows transposed at a time: few enough to stay in the processor's cache.
_SWAPS = ((7, 0x00AA00AA00AA00AA), (14, 0x0000CCCC0000CCCC), (28, 0x00000000F0F0F0F0))


def unpack(bits: Bits, count: int) -> Bools:
    """The first `count` booleans along the last axis."""
    return np.unpackbits(bits, axis=-1, count=count).view(bool)


def pick(bits: Bits, columns: Ints) -> Bools:
    """The booleans at `columns` along the last axis."""
    return np.asarray(bits[..., columns >> 3] & (128 >> (columns & 7)) != 0)


def widen(bits: Bits) -> Words:
    """The same rows as 64-bit words, which bitwise operations get through much faster."""
    spare = -bits.shape[-1] % 8
    if spare:
        bits = np.pad(bits, [(0, 0)] * (bits.ndim - 1) + [(0, spare)])
    return np.ascontiguousarray(bits).view(np.uint64)


def transpose(bits: Bits) -> Bits:
    """`[8 * bytes, rows / 8]`: the transpose, with each row padded to whole words."""
    rows, width = bits.shape
    result = np.zeros((width, 8, -(-rows // 64) * 8), dtype=np.uint8)
    for start in range(0, rows, _BLOCK):
        block = bits[start : start + _BLOCK]
        block = np.pad(block, [(0, -len(block) % 8), (0, 0)]).reshape(-1, 8, width)
        # Each word is an 8 × 8 tile, which three rounds of swaps mirror on its diagonal.
        tiles = np.stack([block[:, 7 - row] for row in range(8)], axis=-1).view("<u8")
        for row in tiles:
            for shift, mask in _SWAPS:
                swapped = (row ^ (row >> shift)) & np.uint64(mask)
                row ^= swapped ^ (swapped << shift)
        mirrored = tiles.view(np.uint8)[..., ::-1].transpose(1, 2, 0)
        result[:, :, start // 8 : start // 8 + len(block)] = mirrored
    return result.reshape(width * 8, -1)


def disagree(rows: Bits, expected: Bools) -> Words:
    """Turns each row, in place, into the bits that differ from what is expected of that row."""
    words = widen(rows)
    words ^= np.where(expected, ~np.uint64(0), np.uint64(0))[:, None]
    return words


def empty_columns(rows: Words, columns: int) -> Ints:
    """Those of the first `columns` that no row has set."""
    return np.flatnonzero(~unpack(np.bitwise_or.reduce(rows, axis=0).view(np.uint8), columns))


def count_rows(rows: Words) -> Ints:
    """How many bits each row has set."""
    return np.asarray(np.einsum("rw->r", np.bitwise_count(rows), dtype=np.int32))


def count_columns(rows: Words, columns: int, *, overwrite: bool = False) -> Ints:
    """How many of the rows have each of the first `columns` bits set.

    It is much quicker if it may `overwrite` the rows.
    """
    counts = np.zeros(columns, dtype=np.int32)
    for plane in reversed(_add_rows(rows if overwrite else rows.copy())):
        counts += counts
        counts += unpack(plane.view(np.uint8), columns)
    return counts


def fullest_columns(rows: Words) -> Ints:
    """The columns that the most rows have set. At least one bit must be."""
    best = np.full(rows.shape[1], ~np.uint64(0))
    for plane in reversed(_add_rows(rows.copy())):
        if (both := best & plane).any():
            best = both
    return np.flatnonzero(unpack(best.view(np.uint8), 64 * len(best)))


def _add_rows(rows: Words) -> list[Words]:
    """Each column's sum in binary, lowest digit first, by adding three rows at a time."""
    planes = []
    while len(rows):
        # Carries overwrite rows that are spent: at this size, new arrays cost more than sums.
        carries, carried = rows, 0
        while third := len(rows) // 3:
            a, b, c = rows[:third], rows[third : 2 * third], rows[2 * third : 3 * third]
            b ^= a
            a ^= c
            c ^= b  # The sum's low digit.
            b |= a  # Whether the three differ, in which case the carry is that digit's opposite.
            np.bitwise_xor(b, c, out=carries[carried : carried + third])
            rows, carried = rows[2 * third :], carried + third
        planes.append(np.bitwise_xor.reduce(rows))
        if len(rows) == 2:
            carries[carried] = rows[0] & rows[1]
            carried += 1
        rows = carries[:carried]
    return planes
