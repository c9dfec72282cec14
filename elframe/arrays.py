"""Names for the array types in signatures."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Bools = NDArray[np.bool_]
Floats = NDArray[np.float32]
Ints = NDArray[np.signedinteger[Any]]
Bits = NDArray[np.uint8]
"""Booleans packed along the last axis, the first in the highest bit, padded with zeros."""
