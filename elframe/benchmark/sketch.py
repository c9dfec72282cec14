"""Tags by the hashes of their elements: enough to recognise a phenomenon, and cheap to keep."""

from base64 import b64decode, b64encode
from collections.abc import Sequence

import numpy as np
from attrs import frozen

from elframe.arrays import Bools, Ints
from elframe.elements import Elements
from elframe.hashing import digest, stream
from elframe.jsonl import Record
from elframe.records import Observations, spans

_HASH_BITS = 30


def hashes(batches: Sequence[Elements], ordered: bool) -> list[Ints]:
    """For each batch, numbers that just equal elements share, whatever their alphabets."""
    whole = Elements.concatenate(batches)
    symbols = np.array([*(int(digest(s)[:15], 16) for s in whole.alphabet), 0], dtype=np.int64)
    factors = stream("places").randint(2**62, size=whole.places, dtype=np.int64) * 2 + 1
    total = np.zeros(len(whole), dtype=np.int64)
    for place, codes in enumerate(whole.codes.T):
        total += (symbols * factors[place if ordered else 0])[codes]
    return [total[span] for span in spans(map(len, batches))]


def with_tags(hashed: Ints, tags: Bools) -> Ints:
    """The different observations, sorted. Each has its tag in the lowest bit."""
    return np.unique(hashed * 2 + tags)


@frozen(eq=False)
class Sketch:
    """For each phenomenon, its observations as `with_tags` gives them, in 31 bits."""

    phenomena: list[Ints]

    @classmethod
    def of(cls, phenomena: Sequence[Observations], ordered: bool) -> "Sketch":
        hashed = hashes([seen.elements for seen in phenomena], ordered)
        short = ((part >> 32) % 2**_HASH_BITS for part in hashed)
        return cls(list(map(with_tags, short, (seen.tags for seen in phenomena))))

    def at_most(self, size: int) -> "Sketch":
        """Every phenomenon loses the same elements, so that the rest are shared as before."""
        codes = np.concatenate(self.phenomena)
        if len(codes) <= size:
            return self
        bound = np.partition(codes, size)[size] & ~1
        return Sketch([part[part < bound] for part in self.phenomena])

    def record(self) -> Record:
        codes = np.concatenate(self.phenomena).astype("<i4").tobytes()
        return {"sizes": list(map(len, self.phenomena)), "codes": b64encode(codes).decode()}

    @classmethod
    def restore(cls, record: Record) -> "Sketch":
        codes = np.frombuffer(b64decode(record["codes"]), dtype="<i4")
        return cls([codes[span] for span in spans(record["sizes"])])
