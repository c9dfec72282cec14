"""The cache of a problem's parts: its classes, its training set and its games."""

import json
from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np
from attrs import frozen

from elframe.arrays import Bools
from elframe.cache.entries import Cache
from elframe.elements import Elements
from elframe.environment import Environment
from elframe.files import atomic_write
from elframe.records import Benchmark, Game, Observations, Solution, TrainingSet, spans
from elframe.semantics import Semantics
from elframe.sparse import SparseSemantics, semantics_of

T = TypeVar("T")
Packed = tuple[Any, Elements, Bools]
"""A JSON value, with all of a part's elements and all of its tags laid end to end."""

_NO_TAGS = np.zeros(0, dtype=bool)


@frozen
class BenchmarkCache:
    """Each part is made only if it is not found whole under its `key`."""

    cache: Cache

    def semantics(self, key: object, environment: Environment) -> Semantics | SparseSemantics:
        """Of the table, which may take gigabytes, just enough is kept to make it again quickly."""

        def pack(semantics: Semantics | SparseSemantics) -> Packed:
            return semantics.record(), Elements.of([]), _NO_TAGS

        def unpack(record: Any, elements: Elements, tags: Bools) -> Semantics | SparseSemantics:
            return semantics_of(environment, **record)

        return self._keep("classes", key, lambda: semantics_of(environment), pack, unpack)

    def training(self, key: object, make: Callable[[], TrainingSet]) -> TrainingSet:
        def pack(training: TrainingSet) -> Packed:
            header = training.explanations, training.sizes, training.ordered
            return header, training.observations.elements, training.observations.tags

        def unpack(header: Any, elements: Elements, tags: Bools) -> TrainingSet:
            explanations, sizes, ordered = header
            return TrainingSet.of(explanations, sizes, Observations(elements, tags), ordered)

        return self._keep("training", key, make, pack, unpack)

    def games(self, key: object, make: Callable[[], Benchmark]) -> Benchmark:
        """A benchmark without its training set."""
        return self._keep("games", key, make, _pack_games, _unpack_games)

    def facts(self, name: str, key: object, make: Callable[[], T]) -> T:
        """Any value that JSON gives back as it was."""

        def pack(facts: T) -> Packed:
            return facts, Elements.of([]), _NO_TAGS

        return self._keep(name, key, make, pack, lambda facts, elements, tags: facts)

    def _keep(
        self,
        name: str,
        key: object,
        make: Callable[[], T],
        pack: Callable[[T], Packed],
        unpack: Callable[[Any, Elements, Bools], T],
    ) -> T:
        with self.cache.bench(name, key) as folder:
            path = folder / f"{name}.npz"
            if not path.exists():
                header, elements, tags = pack(made := make())
                text = np.bytes_(json.dumps([header, elements.alphabet]))
                with atomic_write(path) as draft:
                    np.savez(draft, header=text, codes=elements.codes, tags=tags)
                return made
            with np.load(path) as arrays:
                header, alphabet = json.loads(arrays["header"].item())
                elements = Elements(tuple(map(tuple, alphabet)), arrays["codes"])
                tags = arrays["tags"]
        return unpack(header, elements, tags)


def _pack_games(benchmark: Benchmark) -> Packed:
    entries, batches, tags = [], [], []
    for game in benchmark.games:
        solution = benchmark.key.get(game.id)
        facts = solution and (solution.explanation, solution.kind, solution.held_out)
        entries.append((game.id, len(game.board), len(game.queries), facts))
        batches += [game.board.elements, game.queries]
        tags += [game.board.tags, solution.tags if solution else np.zeros(len(game.queries), bool)]
    return (entries, benchmark.notes), Elements.concatenate(batches), np.concatenate(tags)


def _unpack_games(header: Any, elements: Elements, tags: Bools) -> Benchmark:
    (entries, notes), whole = header, Observations(elements, tags)
    parts = (whole[span] for span in spans(size for entry in entries for size in entry[1:3]))
    games, key = [], {}
    for name, _, _, facts in entries:
        board, queries = next(parts), next(parts)
        games.append(Game(board, queries.elements, name))
        if facts:
            key[name] = Solution(queries.tags, *facts)
    return Benchmark(TrainingSet(()), tuple(games), key, tuple(notes))
