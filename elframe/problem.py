"""What a solver is put to: an environment, a data folder, or a folder of an environment's data."""

import json
from collections.abc import Collection
from functools import cached_property
from pathlib import Path
from zipfile import BadZipFile

import attrs
import numpy as np

from .active import leave_room
from .benchmark import Builder
from .config import Config
from .elements import Element, Elements
from .environment import Environment
from .errors import ElframeError
from .files import atomic_write, home
from .folders import Folder
from .interfaces import Glyph, Universe
from .notation import Notation
from .observed import Observed
from .progress import Progress
from .provenance import data_digest, option_files
from .published import PublishedFolder, is_published
from .records import Benchmark, Observations, TrainingSet
from .registry import registry
from .scrambling import Naming, Scramble
from .semantics import Semantics
from .survey import oddities
from .workshop import Workshop


class Problem:
    """Each part is made when it is first asked for. The training set is also kept on disk."""

    def __init__(self, config: Config, progress: Progress | None = None) -> None:
        self.config, self.progress = config, progress or Progress()

    @cached_property
    def environment(self) -> Environment | None:
        spec = self.config.env_spec
        return registry().build(spec, self.config.env_options) if spec else None

    @cached_property
    def semantics(self) -> Semantics:
        return Semantics(self.require_environment())

    def require_environment(self) -> Environment:
        if self.environment is None:
            raise ElframeError("Only an environment knows what rules mean: name one with --env.")
        return self.environment

    @cached_property
    def universe(self) -> Universe:
        """The environment's, or else as much of one as the training data shows."""
        if self.environment:
            return self.environment.universe
        return Observed(self.training.observations.elements)

    @cached_property
    def notation(self) -> Notation:
        """Reads elements as the user writes them."""
        return Notation(self.universe)

    @cached_property
    def naming(self) -> Naming:
        """The names that a solver, or the reader of an export, is shown."""
        return Scramble(self.config.protocol.seed, self.words) if self.config.scramble else Naming()

    @property
    def words(self) -> Collection[str]:
        """The language's vocabulary, as far as it is known."""
        return self.environment.language.vocabulary if self.environment else self.training.words

    @cached_property
    def training(self) -> TrainingSet:
        config, spec = self.config, self.config.env_spec
        workshop = Workshop(home() / "cache", (spec.target,) if spec else (), self.progress)
        source = spec and (spec.name, spec.version, attrs.asdict(config.env_options))
        sizes = config.rules, config.observations, config.protocol.seed
        inputs = data_digest(config), option_files(config.env_options)
        with workshop.bench("training", source, inputs, sizes) as folder:
            try:
                return _load(folder / "training.npz")
            except (OSError, BadZipFile, EOFError, ValueError):
                training = (self._builder if config.data is None else self._folder).training
                _save(training, folder / "training.npz")
                return training

    @cached_property
    def benchmark(self) -> Benchmark:
        if self.config.active is not None:
            whole = self._builder.complete(self.training)
            return leave_room(whole, self.semantics, self.config.protocol.seed)
        if self.config.data is None:
            return self._builder.complete(self.training)
        benchmark = self._folder.complete(self.training)
        sampled = self.semantics.notes if self.environment else []
        return attrs.evolve(benchmark, notes=(*benchmark.notes, *oddities(benchmark), *sampled))

    def draw(self, element: Element) -> list[Glyph]:
        if self.environment:
            return self.environment.universe.draw(element)
        tokens = [symbol[0] for symbol in element]
        return [Glyph(("" if all(len(token) == 1 for token in tokens) else " ").join(tokens))]

    @cached_property
    def _builder(self) -> Builder:
        return Builder(self.semantics, self.config.protocol)

    @cached_property
    def _folder(self) -> Folder:
        path = Path(self.config.data or "")
        kind = PublishedFolder if is_published(path) else Folder
        return kind(path, self.config.protocol, self.environment)


def _save(training: TrainingSet, path: Path) -> None:
    elements, tags = training.observations.elements, training.observations.tags
    header = json.dumps(
        [training.explanations, training.sizes, training.ordered, elements.alphabet]
    )
    with atomic_write(path) as file:
        np.savez(file, header=np.bytes_(header), codes=elements.codes, tags=tags)


def _load(path: Path) -> TrainingSet:
    with path.open("rb") as file, np.load(file) as arrays:
        explanations, sizes, ordered, alphabet = json.loads(arrays["header"].item())
        elements = Elements(tuple(map(tuple, alphabet)), arrays["codes"])
        return TrainingSet.of(explanations, sizes, Observations(elements, arrays["tags"]), ordered)
