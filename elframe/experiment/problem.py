"""What a solver is put to: an environment, a data folder, or a folder of an environment's data."""

from collections.abc import Collection
from functools import cached_property
from pathlib import Path

import attrs

from elframe.benchmark.builder import Builder
from elframe.benchmark.cache import BenchmarkCache
from elframe.benchmark.diagnostics import oddities
from elframe.benchmark.leakage import admit_environment, admit_games
from elframe.benchmark.training_summary import TrainingSummary
from elframe.cache.entries import workshop
from elframe.data.folders import Folder
from elframe.data.inferred_universe import InferredUniverse
from elframe.data.paper_format import PublishedFolder, is_published
from elframe.data.parsing import Notation
from elframe.elements import Element, attributes_of
from elframe.environment import Environment
from elframe.errors import ElframeError
from elframe.interfaces import Glyph, Universe
from elframe.plugins.registry import registry
from elframe.progress import Progress
from elframe.records import Benchmark, TrainingSet
from elframe.semantics import Semantics

from .active import leave_room
from .config import Config
from .provenance import data_digest, option_files
from .scrambling import Naming, Scramble


class Problem:
    """Each part is made when it is first asked for. Those that take long are cached."""

    def __init__(self, config: Config, progress: Progress | None = None) -> None:
        self.config, self.progress = config, progress or Progress()

    @cached_property
    def environment(self) -> Environment | None:
        if (spec := self.config.env_spec) is None:
            return None
        environment: Environment = registry().build(spec, self.config.env_options)
        if self.config.saved:
            admit_environment(self.training_summary, environment)
        return environment

    @cached_property
    def semantics(self) -> Semantics:
        return self._shelf.semantics(self._variant, self.require_environment())

    def require_environment(self) -> Environment:
        if self.environment is None:
            raise ElframeError("Only an environment knows what rules mean: name one with --env.")
        return self.environment

    @cached_property
    def universe(self) -> Universe:
        """The environment's, or else as much of one as the training data shows."""
        if self.environment:
            return self.environment.universe
        return InferredUniverse(self.training_summary.sample, self.training_summary.ordered)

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
        return (
            self.environment.language.vocabulary
            if self.environment
            else self.training_summary.words
        )

    @cached_property
    def training_summary(self) -> TrainingSummary:
        return (
            self.config.saved.training_summary
            if self.config.saved
            else TrainingSummary.of(self.training)
        )

    @cached_property
    def training(self) -> TrainingSet:
        """It is empty where a saved model is loaded."""
        if self.config.saved:
            return TrainingSet(())
        protocol = self.config.protocol
        key = self._contents, protocol.rules, protocol.observations, protocol.seed
        return self._shelf.training(key, lambda: self._source.training)

    @cached_property
    def benchmark(self) -> Benchmark:
        config = self.config
        if config.saved and config.env is None and config.data is None:
            own = config.as_trained("env")
            advice = f"Install and name its environment {own!r}" if own else "Name an --env"
            raise ElframeError(f"There are no games for this model. {advice}, or give --data.")
        key = self._contents, attrs.astuple(config.protocol), config.saved and config.saved.id
        benchmark = self._shelf.benchmark(key, self.training, lambda t: self._source.complete(t))
        if config.data is not None:
            sampled = self.semantics.notes if self.environment else []
            notes = (*benchmark.notes, *oddities(self.training_summary, benchmark), *sampled)
            benchmark = attrs.evolve(benchmark, notes=notes)
        if config.active is not None:
            benchmark = leave_room(benchmark, self.semantics, config.protocol.seed)
        if config.saved:
            benchmark = self._admitted(benchmark)
        return benchmark

    def draw(self, element: Element) -> list[Glyph]:
        if self.environment:
            return self.environment.universe.draw(element)
        tokens = [symbol[0] for symbol in element]
        return [Glyph(("" if all(len(token) == 1 for token in tokens) else " ").join(tokens))]

    def _admitted(self, benchmark: Benchmark) -> Benchmark:
        admit_games(self.training_summary, benchmark, self.semantics if self.environment else None)
        notes = list(benchmark.notes)
        if self.environment is None and benchmark.key:
            notes.append(
                "With no environment, a game of a class that the model was trained on "
                "goes unnoticed unless its key has the very words of a training explanation."
            )
        if self.config.data is None and self.config.as_trained("data") is not None:
            notes.append(
                "The model learned from a data folder, but these games are not that one's."
            )
        return attrs.evolve(benchmark, notes=tuple(notes))

    @property
    def _shelf(self) -> BenchmarkCache:
        spec = self.config.env_spec
        return BenchmarkCache(workshop([spec.target] if spec else [], self.progress))

    @cached_property
    def _variant(self) -> object:
        """All that decides the environment, but for its code."""
        spec, options = self.config.env_spec, self.config.env_options
        return spec and (spec.name, spec.version, attrs.asdict(options), option_files(options))

    @cached_property
    def _contents(self) -> object:
        return self._variant, data_digest(self.config)

    @cached_property
    def _source(self) -> Builder | Folder:
        if self.config.data is None:
            return Builder(self.semantics, self.config.protocol)
        path = Path(self.config.data)
        kind = PublishedFolder if is_published(path) else Folder
        known = attributes_of(self.training_summary.sample.alphabet) if self.config.saved else None
        return kind(path, self.config.protocol, self.environment, known)
