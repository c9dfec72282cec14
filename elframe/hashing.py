"""Content hashes, and the random streams that are derived from them."""

import hashlib
import json
from pathlib import Path

import numpy as np

# NumPy promises that this generator's streams never change; `default_rng` has no such promise.
Random = np.random.RandomState


def digest(*parts: object) -> str:
    """A hash of arrays, bytes and JSON values that is the same on every machine."""
    state = hashlib.sha256()
    for part in parts:
        if isinstance(part, np.ndarray):
            portable = part.astype(part.dtype.newbyteorder("<"), copy=False)
            data = f"{portable.dtype.str}{part.shape}".encode() + portable.tobytes()
        elif isinstance(part, bytes):
            data = part
        else:
            data = json.dumps(part, sort_keys=True).encode()
        state.update(len(data).to_bytes(8, "little"))
        state.update(data)
    return state.hexdigest()[:16]


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def derive_seed(*names: object) -> int:
    """A 32-bit seed for the purpose that `names` spell, unrelated to that of any other."""
    return int(digest(*names)[:8], 16)


def stream(*names: object) -> Random:
    """The random stream for the purpose that `names` spell, such as `(seed, "boards")`."""
    return Random(derive_seed(*names))
