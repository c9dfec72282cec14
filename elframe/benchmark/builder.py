"""Building an environment's benchmark: training set, games and answer key."""

from functools import cached_property

from attrs import frozen

from elframe.errors import ElframeError
from elframe.hashing import Random, derive_seed
from elframe.records import Benchmark, Game, Phenomenon, Solution, TrainingSet
from elframe.semantics import Semantics, rarer_collections
from elframe.sparse import SparseSemantics

from .boards import shorten
from .sources import ExampleSource, PoolSource
from .splits import RULES, TEST_GAMES, VALIDATION_GAMES, RuleClass, Splits

BOARD = 32
MIN_ELEMENTS, MIN_SCALE = 16, 0.01


@frozen
class BenchmarkSettings:
    """The choices that decide a benchmark. None is the usual size, scaled down if it must be."""

    rules: int | None = None
    observations: int | None = None
    games: int | None = None
    seed: int = 0
    split: str = "test"
    board: int | None = None
    """Above the usual size boards are built larger, and below it the usual ones are cut short."""


def check_size(name: str, asked: int | None, most: int, least: int = 1) -> int:
    """The size asked for, which must be met, or else all that there is."""
    if asked is not None and not least <= asked <= most:
        raise ElframeError(f"--{name} must be from {least} to {most:,} here, not {asked:,}.")
    return most if asked is None else asked


class Builder:
    """Draws a benchmark from an environment's semantics, each part only when it is asked for."""

    def __init__(self, semantics: Semantics | SparseSemantics, settings: BenchmarkSettings) -> None:
        self._semantics, self._settings = semantics, settings
        self._splits, self._random = Splits(semantics), Random(0)
        self._source = source = (
            PoolSource(semantics) if isinstance(semantics, Semantics) else ExampleSource(semantics)
        )
        self._notes, elements = [*semantics.notes, *source.notes], source.elements
        if elements < MIN_ELEMENTS or self._splits.scale < MIN_SCALE:
            pool = f"{elements} elements and " if isinstance(source, PoolSource) else ""
            raise ElframeError(
                f"This environment is too small for a benchmark, with {pool}"
                f"{len(semantics.members)} classes of rules. Give it at least {MIN_ELEMENTS} "
                "elements and 35 rules that differ in meaning."
            )
        self._allowed = self._splits.training(settings.seed)
        self._usual_rules = int(RULES * self._splits.scale)
        self._rules = self._size(
            "rules", settings.rules, RULES, self._usual_rules, len(self._allowed)
        )
        self._observations = self._size(
            "observations", settings.observations, source.observations, elements // 2, elements
        )
        if settings.board is not None:
            check_size("board", settings.board, elements // 2, least=2)
        usual_board = self._size("board", None, BOARD, elements // 4, elements)
        self._board = max(usual_board, settings.board or 0)
        self._cut = settings.board if settings.board and settings.board < usual_board else None
        self._queries = self._size(
            "queries", None, source.queries, elements - self._board, elements
        )

    @property
    def size(self) -> tuple[int, int]:
        """The training set's rules, and observations of each."""
        return self._rules, self._observations

    @cached_property
    def training(self) -> TrainingSet:
        self._check_wordings(self._allowed[: self._rules])
        phenomena = []
        for rule, index in self._allowed[: self._rules]:
            random = self._stream(self._settings.seed, "observations", rule)
            observations = self._source.observe(index, self._observations, random)
            phenomena.append(Phenomenon(rule, observations))
        return TrainingSet(tuple(phenomena), self._semantics.environment.universe.ordered)

    @cached_property
    def benchmark(self) -> Benchmark:
        return self.complete(self.training)

    @rarer_collections()
    def complete(self, training: TrainingSet) -> Benchmark:
        """The benchmark around its training set, which a caller may have kept from earlier."""
        settings = self._settings
        if settings.split == "validation":
            classes, usual, seed = self._splits.validation, VALIDATION_GAMES, None
        else:
            # Smaller training sets are prefixes of the usual one, and so share its games.
            trained = [index for _, index in self._allowed[: max(self._rules, self._usual_rules)]]
            classes = self._splits.test(settings.seed, trained, settings.games or 0)
            usual, seed = TEST_GAMES, settings.seed
        count = self._size("games", settings.games, usual, len(classes), len(classes))
        if not count:
            raise ElframeError(f"{self._rules} training rules leave no class for a game.")
        drawn = [self._game(rule_class, seed) for rule_class in classes[:count]]
        games = tuple(game for game, _ in drawn)
        if larger := sum(len(game.board) > self._board for game in games):
            self._notes.append(f"{larger} boards need more than {self._board} observations.")
        if self._cut:
            self._notes.append(f"Boards are cut to {self._cut} observations, so rivals may fit.")
        key = {game.id: solution for game, solution in drawn}
        return Benchmark(training, games, key, tuple(self._notes))

    def _game(self, rule_class: RuleClass, seed: int | None) -> tuple[Game, Solution]:
        random = self._stream(seed, "game", rule_class.rules[0])
        shown, queries = self._source.game(rule_class.index, self._board, self._queries, random)
        game = Game(shorten(shown, self._cut) if self._cut else shown, queries.elements)
        rule = self._semantics.environment.language.reword(rule_class.rules[0], random)
        return game, Solution(queries.tags, rule, rule_class.kind, rule_class.held_out)

    def _check_wordings(self, rules: list[tuple[str, int]]) -> None:
        """Tags come from a rule's class, so a wording that strayed from it would teach untruths."""
        for text, index in self._source.strays(rules):
            raise ElframeError(
                f"{text!r} does not mean what {self._semantics.members[index][0]!r} does. "
                "Make the language's `reword` keep a rule's meaning."
            )

    def _stream(self, *names: object) -> Random:
        """As `stream`, until the next call: seeding a generator is far quicker than making one."""
        self._random.seed(derive_seed(*names))
        return self._random

    def _size(self, name: str, asked: int | None, usual: int, fitting: int, most: int) -> int:
        """The size asked for, which must be met, or else the usual one as far as it fits."""
        if asked is not None:
            return check_size(name, asked, most)
        if fitting < usual:
            self._notes.append(f"Scaled {name} down from {usual:,} to {fitting:,} to fit.")
        return min(usual, fitting)
