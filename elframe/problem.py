"""What a solver is put to: an environment, a data folder, or a folder of an environment's data."""

import json
from collections.abc import Collection
from functools import cached_property
from pathlib import Path
from zipfile import BadZipFile

import attrs
import numpy as np

from .active import leave_room
from .admission import admit_environment, admit_games
from .benchmark import Builder
from .config import Config
from .elements import Element, Elements, attributes_of
from .environment import Environment
from .errors import ElframeError
from .files import atomic_write, home
from .folders import Folder
from .interfaces import Glyph, Universe
from .notation import Notation
from .observed import Observed
from .outline import Outline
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
        if (spec := self.config.env_spec) is None:
            return None
        environment: Environment = registry().build(spec, self.config.env_options)
        if self.config.saved:
            admit_environment(self.outline, environment)
        return environment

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
        return Observed(self.outline.sample)

    @cached_property
    def notation(self) -> Notation:
        """Reads elements as the user writes them."""
        return Notation(self.universe)

    @cached_property
    def naming(self) -> Naming:
        """The names that a solver, or the reader of an export, is shown."""
        if not self.config.scramble:
            return Naming()
        return Scramble(self.config.as_trained("benchmark_seed"), self.words)

    @property
    def words(self) -> Collection[str]:
        """The language's vocabulary, as far as it is known."""
        return self.environment.language.vocabulary if self.environment else self.outline.words

    @cached_property
    def outline(self) -> Outline:
        return self.config.saved.outline if self.config.saved else Outline.of(self.training)

    @cached_property
    def training(self) -> TrainingSet:
        """It is empty where a saved model is loaded."""
        if self.config.saved:
            return TrainingSet(())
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
        config = self.config
        if config.saved and config.env is None and config.data is None:
            missing = config.as_trained("env")
            advice = f"Install the environment {missing!r}" if missing else "Name an --env"
            raise ElframeError(f"There are no games for this model. {advice}, or give --data.")
        if config.data is None:
            benchmark = self._builder.complete(self.training)
        else:
            benchmark = self._folder.complete(self.training)
            sampled = self.semantics.notes if self.environment else []
            notes = (*benchmark.notes, *oddities(self.outline, benchmark), *sampled)
            benchmark = attrs.evolve(benchmark, notes=notes)
        if config.active is not None:
            benchmark = leave_room(benchmark, self.semantics, config.protocol.seed)
        if config.saved:
            admit_games(self.outline, benchmark, self.semantics if self.environment else None)
        return benchmark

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
        known = attributes_of(self.outline.sample.alphabet) if self.config.saved else None
        return kind(path, self.config.protocol, self.environment, known)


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
