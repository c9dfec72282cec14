"""What is stored of a run. As JSON, this is its `summary`."""

from collections.abc import Mapping
from typing import Any

from attrs import field, frozen

from elframe.hashing import digest
from elframe.records import FitReport

from .calibration import CalibrationBin

FORMAT = 2
"""Format 1 lacks the fields that have defaults here."""


@frozen(kw_only=True)
class Provenance:
    """All that decides a result, as far as it is known before the run."""

    config: Mapping[str, Any]
    """The resolved settings, with hashes of the data and the files that they name."""
    versions: Mapping[str, str]
    sources: Mapping[str, str]
    """A hash of the code of each package."""

    def key_without(self, *ignored: str) -> str:
        """The same for runs that differ only in these settings, or in where their folders lie."""
        config = {**self.config, **dict.fromkeys(("data", "load", *ignored))}
        return digest(config, self.versions, self.sources)


@frozen
class TrainingSize:
    rules: int
    observations: int
    """Of each rule, on average."""


@frozen
class Fingerprints:
    training: str | None
    """None if the solver needs no training data."""
    games: str


@frozen
class Seconds:
    """None for answers that were made elsewhere."""

    fit: float | None = None
    solve: float | None = None
    total: float | None = None


@frozen(kw_only=True)
class RunRecord(Provenance):
    format: int = FORMAT
    id: str
    key: str
    created: str
    env: str | None
    solver: str
    seed: int
    problem: str
    label: str
    training: TrainingSize
    games: int
    errors: int
    seen: int = 0
    """How many of the games are of a class that training has."""
    fingerprints: Fingerprints
    given: list[str]
    metrics: dict[str, float | None]
    intervals: dict[str, list[float] | None]
    counts: dict[str, int] = field(factory=dict)
    """How many games each metric rests on."""
    by_kind: dict[str, dict[str, Any]]
    held_out: dict[str, Any] | None
    seconds: Seconds
    cost: dict[str, float]
    faults: dict[str, int] = field(factory=dict)
    """How many replies of a language model were empty, cut off, refused or unreadable."""
    notes: list[str]
    fit: dict[str, FitReport] = field(factory=dict)
    """By role, what the solver and its parts say of their training."""
    training_accuracy: float | None = None
    """Of a learned interpreter, on a sample of its own training data."""
    calibration: list[CalibrationBin] = field(factory=list)
    """Of the answers that gave probabilities."""
    files: dict[str, str] = field(factory=dict)
    """A hash of each file that the plugins' code read."""

    @property
    def hardware(self) -> set[tuple[str | None, int | None]]:
        """The devices and thread counts that networks ran on."""
        return {(one.device, one.threads) for one in self.fit.values() if one.device or one.threads}
