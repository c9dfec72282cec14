"""What is still needed of a training set once a solver has learned from it."""

from functools import cached_property

import attrs
import numpy as np
from attrs import frozen

from elframe.elements import Elements
from elframe.hashing import stream
from elframe.jsonl import Record
from elframe.records import TrainingSet

from .sketch import Sketch

SAMPLE, SKETCH = 2048, 2**19


@frozen(eq=False, kw_only=True)
class TrainingSummary:
    """A saved model carries this."""

    explanations: list[str]
    observations: int
    true: int
    """How many of the observations are tagged true."""
    fingerprint: str
    sample: Elements
    """Some of the elements, the shortest and the longest among them, with the whole alphabet."""
    ordered: bool = True
    sketch: Sketch | None = None
    """Kept where no environment can say which games are of a class that training has."""

    @classmethod
    def of(cls, training: TrainingSet) -> "TrainingSummary":
        elements, tags = training.observations.elements, training.observations.tags
        rows, lengths = stream("outline").randint(len(tags), size=SAMPLE), elements.lengths
        return cls(
            explanations=training.explanations,
            observations=len(tags),
            true=int(np.count_nonzero(tags)),
            fingerprint=training.fingerprint,
            sample=elements[np.append(rows, [lengths.argmin(), lengths.argmax()])].unique(),
            ordered=training.ordered,
        )

    @classmethod
    def restore(cls, record: Record) -> "TrainingSummary":
        alphabet, codes = record["sample"]["alphabet"], np.array(record["sample"]["codes"])
        sample = Elements(tuple(map(tuple, alphabet)), codes)
        sketch = Sketch.restore(record["sketch"]) if record.get("sketch") else None
        facts = {name: value for name, value in record.items() if name not in ("sample", "sketch")}
        return cls(**facts, sample=sample, sketch=sketch)

    def record(self) -> Record:
        sample = {"alphabet": self.sample.alphabet, "codes": self.sample.codes.tolist()}
        sketch = self.sketch and self.sketch.at_most(SKETCH).record()
        return attrs.asdict(self, recurse=False) | {"sample": sample, "sketch": sketch}

    @cached_property
    def words(self) -> frozenset[str]:
        return frozenset(word for text in self.explanations for word in text.split())

    @property
    def size(self) -> dict[str, int]:
        """The `rules`, and the mean number of `observations` of each."""
        rules = len(self.explanations)
        return {"rules": rules, "observations": round(self.observations / rules)}
