"""What a solver is put to: an environment, a user's data, or both."""

from collections.abc import Collection
from functools import cached_property, partial
from typing import Protocol

import attrs

from elframe.arguments import checked
from elframe.benchmark.builder import Builder
from elframe.benchmark.cache import BenchmarkCache
from elframe.benchmark.diagnostics import oddities
from elframe.benchmark.leakage import admit_environment, admit_games, admit_seen, seen_games
from elframe.benchmark.noise import noisy_game, noisy_training
from elframe.benchmark.probe import probe
from elframe.benchmark.sketch import Sketch
from elframe.benchmark.training_summary import TrainingSummary
from elframe.cache.code import Code
from elframe.cache.entries import Cache
from elframe.data.consistency import check_key, check_training
from elframe.data.folders import Folder
from elframe.data.inferred_universe import InferredUniverse
from elframe.data.paper_format import PublishedFolder, is_published
from elframe.data.parsing import Parser
from elframe.data.repeats import Repeats
from elframe.data.sources import TRAIN, FolderSource, Source
from elframe.elements import Element
from elframe.environment import Environment
from elframe.errors import ElframeError
from elframe.files import cache_folder
from elframe.interfaces import Glyph, Universe
from elframe.progress import Progress
from elframe.records import Benchmark, TrainingSet
from elframe.semantics import Semantics
from elframe.sparse import SparseSemantics

from .active import leave_room
from .config import Config
from .isolation.scrambling import Naming, Scramble
from .plan import Plan

_NO_TRAINING = TrainingSet(())


class Task(Protocol):
    """Where a benchmark comes from: it is generated, or read from records in one of two forms."""

    @property
    def training(self) -> TrainingSet: ...

    def complete(self, training: TrainingSet) -> Benchmark:
        """The games and their key, around a training set that may be empty."""


class Problem:
    """Each part is made when it is first asked for. Those that take long are cached."""

    @checked
    def __init__(self, config: Config, progress: Progress | None = None) -> None:
        self.config, self.progress = config, progress or Progress()
        self.plan = Plan.of_problem(config)
        self.plan.check_options(name for name in config.options if name.startswith("env."))
        self._settings = config.benchmark_settings
        # Read now, so that a loaded model has no further need of its folder.
        self._saved_summary = self.plan.saved and self.plan.saved.training_summary

    @cached_property
    def environment(self) -> Environment | None:
        if (component := self.plan.env) is None:
            return None
        environment: Environment = component.build(component.options)
        if self.plan.saved:
            admit_environment(self.training_summary, environment)
        return environment

    def require_environment(self) -> Environment:
        if self.environment is None:
            raise ElframeError("Only an environment knows what rules mean: name one with --env.")
        return self.environment

    @cached_property
    def behaviour(self) -> str | None:
        """A hash of what the environment does, which shows changes that its code does not."""
        return probe(self.environment) if self.environment else None

    @cached_property
    def semantics(self) -> Semantics | SparseSemantics:
        return self._cache.semantics(self._variant, self.require_environment())

    @cached_property
    def universe(self) -> Universe:
        """The environment's, or else as much of one as the training data shows."""
        if self.environment:
            return self.environment.universe
        return InferredUniverse(self.training_summary.sample, self.training_summary.ordered)

    @cached_property
    def parser(self) -> Parser:
        """Reads elements as the user writes them."""
        return Parser(self.universe)

    @cached_property
    def naming(self) -> Naming:
        """The names that a solver, or the reader of an export, is shown."""
        if not self.config.scramble:
            return Naming()
        return Scramble(self.plan.as_trained("benchmark_seed"), self.words)

    @property
    def words(self) -> Collection[str]:
        """The language's vocabulary, as far as it is known."""
        if self.environment:
            return self.environment.language.vocabulary
        return self.training_summary.words if self.has_training else ()

    @property
    def has_training(self) -> bool:
        """Whether there is training data, or a saved model's summary of it."""
        source = self.plan.source
        return bool(self.plan.saved or source is None or source.has(TRAIN) or self.is_published)

    @property
    def is_published(self) -> bool:
        """Whether the data is in the layout of the paper's authors."""
        return isinstance(source := self.plan.source, FolderSource) and is_published(source.path)

    @cached_property
    def training_summary(self) -> TrainingSummary:
        return self._saved_summary or TrainingSummary.of(self.training)

    @property
    def summary_to_save(self) -> TrainingSummary:
        sketch = None if self.environment else self._sketch()
        return attrs.evolve(self.training_summary, sketch=sketch)

    @cached_property
    def training(self) -> TrainingSet:
        """It is empty where a saved model is loaded."""
        if self.plan.saved:
            return _NO_TRAINING
        training, noise = self._given_training[0], self.config.noise
        return noisy_training(training, noise, self._settings.seed) if noise else training

    @property
    def unbuilt_size(self) -> tuple[int, int]:
        """The size of the training set that the games leave room for. No data is read for it."""
        if self.plan.source:
            return 0, 0
        size = self._cache.facts("size", self._training_key, lambda: list(self._builder.size))
        return size[0], size[1]

    @cached_property
    def test(self) -> Benchmark:
        """The games and their key alone, for which no training set is built or read."""
        config, test, seed = self.config, self._given_test, self._settings.seed
        test = attrs.evolve(test, notes=(*test.notes, *self.repeats.notes()))
        if self.plan.source and self.environment:
            test = attrs.evolve(test, notes=(*test.notes, *self.semantics.notes))
        if config.active is not None:
            test = leave_room(test, self.semantics, seed)
        if config.noise:
            games = tuple(noisy_game(game, config.noise, seed) for game in test.games)
            test = attrs.evolve(test, games=games)
        return test

    @cached_property
    def benchmark(self) -> Benchmark:
        """The games with the training set, against which they are checked."""
        training = self.training  # First, as its faults are the likelier cause of the games' own.
        benchmark = attrs.evolve(self.test, training=training)
        notes = list(benchmark.notes)
        if self.plan.source:
            notes += oddities(self.training_summary, benchmark)
        if saved := self.plan.saved:
            admit_games(self.training_summary, benchmark.games)
            if benchmark.key and not (self.environment or self.training_summary.sketch):
                notes.append(
                    "This model keeps no training tags. So with no environment, a game of a class "
                    "that it was trained on goes unnoticed unless its key has the very words."
                )
            if self.config.data is None and saved.config["data"] is not None:
                notes.append(
                    "The model learned from a data folder, but these games are not that one's."
                )
        else:
            notes += self._given_training[1]
        games = len(benchmark.games) - len(self.repeats.copies)
        notes += admit_seen(self.seen, games, self.config.allow_seen, loaded=bool(saved))
        return attrs.evolve(benchmark, notes=tuple(notes))

    @cached_property
    def seen(self) -> dict[str, str]:
        """For each scored game of a class that training has, a training explanation of it."""
        # A benchmark that is built has none, and one with no key has no score to raise.
        if not ((self.plan.source or self.plan.saved) and self._given_test.key):
            return {}

        def find() -> dict[str, str]:
            semantics = self.semantics if self.environment else None
            return seen_games(self.training_summary, self._given_test, semantics, self._sketch)

        seen = self._cache.facts("seen", self._test_key, find)
        return {name: rule for name, rule in seen.items() if name not in self.repeats.copies}

    @cached_property
    def repeats(self) -> Repeats:
        if self.plan.source is None:
            return Repeats()
        return Repeats.of(self._given_test, self._folder(self.plan.source).ordered)

    def draw(self, element: Element) -> list[Glyph]:
        if self.environment:
            return self.environment.universe.draw(element)
        tokens = [symbol[0] for symbol in element]
        return [Glyph(("" if all(len(token) == 1 for token in tokens) else " ").join(tokens))]

    @cached_property
    def _given_training(self) -> tuple[TrainingSet, list[str]]:
        """The training set before any `--noise`, with notes on the noise that it has already."""
        key, environment = self._training_key, self.environment
        training = self._cache.training(key, lambda: self._task.training)
        if not (self.plan.source and environment):
            return training, []
        check = partial(check_training, training, environment.interpreter)
        return training, self._cache.facts("contradictions", key, check)

    @cached_property
    def _given_test(self) -> Benchmark:
        """The games before any `--noise` or `--active`."""
        config, saved = self.config, self.plan.saved
        if saved and config.env is None and config.data is None:
            own = saved.config["env"]
            advice = f"Install and name its environment {own!r}" if own else "Name an --env"
            raise ElframeError(f"There are no games for this model. {advice}, or give --data.")

        def make() -> Benchmark:
            test = self._task.complete(_NO_TRAINING)
            if not (self.plan.source and self.environment):
                return test
            notes = check_key(test, self.environment.interpreter)
            return attrs.evolve(test, notes=(*test.notes, *notes))

        return self._cache.games(self._test_key, make)

    def _sketch(self) -> Sketch | None:
        if self.plan.saved:
            return self.training_summary.sketch
        training = self._given_training[0]
        return Sketch.of([p.observations for p in training.phenomena], training.ordered)

    @cached_property
    def _cache(self) -> BenchmarkCache:
        env = self.plan.env
        if env and env.is_object:
            return BenchmarkCache(Cache.scratch(self.progress))
        code = Code.of(env.modules if env else [])
        return BenchmarkCache(Cache(cache_folder() / "benchmarks", code, self.progress))

    @cached_property
    def _variant(self) -> object:
        """All that decides the environment, but for its code."""
        if (env := self.plan.env) is None:
            return None
        options = attrs.asdict(env.options), env.option_files()
        return env.name, env.spec.version, options, self.behaviour

    @cached_property
    def _contents(self) -> object:
        return self._variant, self.plan.source and self.plan.source.digest()

    @property
    def _training_key(self) -> object:
        settings = self._settings
        return self._contents, settings.rules, settings.observations, settings.seed

    @property
    def _test_key(self) -> object:
        saved = self.plan.saved
        return self._contents, attrs.astuple(self._settings), saved and saved.id

    @cached_property
    def _builder(self) -> Builder:
        return Builder(self.semantics, self._settings)

    @cached_property
    def _task(self) -> Task:
        return self._builder if self.plan.source is None else self._folder(self.plan.source)

    def _folder(self, source: Source) -> Folder:
        kind = PublishedFolder if self.is_published else Folder
        return kind(source, self._settings, self.environment, self._saved_summary or None)
