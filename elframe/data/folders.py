"""A user's data as a task: `train.jsonl`, `test.jsonl`, and optionally `key.jsonl`."""

from collections import defaultdict
from collections.abc import Container, Hashable, Sequence
from functools import cached_property
from operator import itemgetter
from pathlib import Path
from typing import Any

import numpy as np
from attrs import evolve

from elframe.arrays import Bools, Ints
from elframe.benchmark.boards import shorten
from elframe.benchmark.builder import BenchmarkSettings, check_size
from elframe.benchmark.training_summary import TrainingSummary
from elframe.elements import attributes_of, identity
from elframe.environment import Environment
from elframe.errors import ElframeError, located
from elframe.jsonl import Record, entry, quote
from elframe.records import Benchmark, Game, Observations, Phenomenon, Solution, TrainingSet

from .parsing import Parser, read_id, read_tags, read_token
from .sources import ATTRIBUTES, KEY, TEST, TRAIN, UNIVERSE, Source

_KEY_FIELDS = ("id", "answers", "explanation", "kind", "held_out")

Rows = tuple[Ints, Bools]
"""Observations whose elements are still rows of a `Parser`."""


class Folder:
    """Reads each part only when it is asked for. An environment checks it and adds meaning.

    What the folder does not say of its tokens and their order is as a loaded model `learned` it.
    """

    def __init__(
        self,
        source: Source,
        settings: BenchmarkSettings,
        environment: Environment | None,
        learned: TrainingSummary | None = None,
    ) -> None:
        self._source, self._settings, self._environment = source, settings, environment
        self._learned = learned

    @cached_property
    def training(self) -> TrainingSet:
        merged: dict[str, list[Rows]] = defaultdict(list)
        for explanation, rows in self._phenomena():
            merged[explanation].append(rows)
        _check_tokenised(list(merged), self._source)
        elements, phenomena = self.parser.elements(), []
        rules = check_size("rules", self._settings.rules, len(merged))
        for explanation, parts in list(merged.items())[:rules]:
            indices, tags = map(np.concatenate, zip(*parts, strict=True))
            with located(f"The observations of {explanation!r}"):
                count = check_size("observations", self._settings.observations, len(tags))
            observations = Observations(elements[indices[:count]], tags[:count])
            phenomena.append(Phenomenon(explanation, observations))
        return TrainingSet(tuple(phenomena), self.ordered)

    def complete(self, training: TrainingSet) -> Benchmark:
        games, key, notes = self._games()
        if not games:
            raise ElframeError(f"{self._source} has no games.")
        games = games[: check_size("games", self._settings.games, len(games))]
        if size := self._settings.board:
            check_size("board", size, min(len(game.board) for game in games), least=2)
            games = [evolve(game, board=shorten(game.board, size)) for game in games]
        if missing := sum(game.id not in key for game in games):
            notes.append(f"{missing:,} of {len(games):,} games have no key, and are not scored.")
        return Benchmark(training, tuple(games), key, tuple(notes))

    @cached_property
    def parser(self) -> Parser:
        known = attributes_of(self._learned.sample.alphabet) if self._learned else None
        attributes: dict[str, Sequence[str]] = dict(known or {})
        if self._source.has(ATTRIBUTES):
            record = self._source.object(ATTRIBUTES)
            with located(self._source.place(ATTRIBUTES)):
                for token in record:
                    attributes[read_token(token)] = [*map(read_token, entry(record, token, list))]
        return Parser(self._environment.universe if self._environment else None, attributes)

    @cached_property
    def ordered(self) -> bool:
        if self._environment:
            return self._environment.universe.ordered
        if not self._source.has(UNIVERSE):
            return self._learned.ordered if self._learned else True
        record = self._source.object(UNIVERSE)
        with located(self._source.place(UNIVERSE)):
            return bool(read_tags([entry(record, "ordered")])[0])

    def _phenomena(self) -> list[tuple[str, Rows]]:
        def read(record: Record) -> tuple[str, Rows]:
            explanation = self._explanation(entry(record, "explanation"))
            return explanation, _observations(_filled(record, "observations"), self.parser)

        return self._source.lines(TRAIN, read)

    def _games(self) -> tuple[list[Game], dict[str, Solution], list[str]]:
        if self._settings.split != "test":
            raise ElframeError(f"--split does not apply to a data folder: its games are in {TEST}.")
        parser, keyed, ordered = self.parser, self._source.has(KEY), self.ordered
        ids: set[str] = set()

        def read(record: Record) -> tuple[Rows, Ints, list[str]]:
            name = [claim_id(record, ids)] if keyed or record.get("id") is not None else []
            pairs, queries = entry(record, "observations", list), _filled(record, "queries")
            board = _observations(pairs, parser)
            elements = (parser.element(element) for element, _ in pairs)
            same = board[0].tolist() if ordered else [identity(e, ordered) for e in elements]
            check_board(same, board[1])
            return board, parser.rows(queries), name

        lines = self._source.lines(TEST, read)
        elements = parser.elements()
        games = []
        for number, ((rows, tags), queries, name) in enumerate(lines, start=1):
            game = Game(Observations(elements[rows], tags), elements[queries], *name)
            # Twins with no id of their own would both be known by the hash of their content.
            games.append(
                game if name or game.id not in ids else evolve(game, id=f"{game.id}-{number}")
            )
            ids.add(game.id)
        return (games, *self._key(games)) if keyed and games else (games, {}, [])

    def _key(self, games: list[Game]) -> tuple[dict[str, Solution], list[str]]:
        sizes = {game.id: len(game.queries) for game in games}
        ids, fields = set[str](), set[str]()

        def read(record: Record) -> tuple[str, Solution]:
            name = claim_id(record, ids, among=sizes)
            fields.update(record)
            tags = read_answers(record, "answers", sizes[name])
            written = record.get("explanation")
            explanation = None if written in (None, "") else self._explanation(written)
            return name, self._solution(tags, explanation, record)

        key = dict(self._source.lines(KEY, read))
        # An explanation under another name would go unchecked, and give no R-Acc.
        return key, unread_fields(self._source.place(KEY), fields, _KEY_FIELDS)

    def _explanation(self, value: object) -> str:
        explanation = self.parser.explanation(value)
        if self._environment:
            self._environment.language.parse(explanation)
        return explanation

    def _solution(self, tags: Bools, explanation: str | None, record: Record) -> Solution:
        kind, held_out = None, False
        if self._environment and explanation:
            kind = self._environment.kind(explanation)
            held_out = bool(self._environment.is_held_out(explanation))
        if record.get("kind") is not None:
            kind = entry(record, "kind", str)
        if record.get("held_out") is not None:
            with located('"held_out"'):
                held_out = bool(read_tags([record["held_out"]])[0])
        return Solution(tags, explanation, kind, held_out)


def claim_id(record: Record, taken: set[str], among: Container[str] | None = None) -> str:
    """A line's id, which no earlier line may have, and which must name a game if any are given."""
    name = read_id(entry(record, "id"))
    if name in taken:
        raise ElframeError(f"The id {name!r} is repeated.")
    if among is not None and name not in among:
        raise ElframeError(f"No game has the id {name!r}.")
    taken.add(name)
    return name


def read_answers(record: Record, name: str, queries: int) -> Bools:
    """A line's tags for the queries of its game."""
    tags = read_tags(entry(record, name, list))
    if len(tags) != queries:
        raise ElframeError(f'"{name}" has {len(tags):,} tags for {queries:,} queries.')
    return tags


def unread_fields(place: str, found: set[str], known: Sequence[str]) -> list[str]:
    """A note on the fields of a file that mean nothing here, if it has any."""
    if not (unread := sorted(found.difference(known))):
        return []
    return [
        f"Fields of {Path(place).name} that are not read: {', '.join(map(quote, unread[:10]))}. "
        f"Those that are: {', '.join(known)}."
    ]


def check_board(elements: Sequence[Hashable], tags: Bools) -> None:
    """Refuses a board that no explanation could fit."""
    first: dict[Hashable, int] = {}
    for position, element in enumerate(elements):
        if tags[earlier := first.setdefault(element, position)] != tags[position]:
            raise ElframeError(
                f"Observations {earlier + 1} and {position + 1} give one element opposite tags."
            )


def _observations(pairs: list[Any], parser: Parser) -> Rows:
    if set(map(type, pairs)) - {list} or set(map(len, pairs)) - {2}:
        faulty = next(pair for pair in pairs if type(pair) is not list or len(pair) != 2)
        raise ElframeError(f"An observation is a pair [element, tag], not {quote(faulty)}.")
    elements, tags = (list(map(itemgetter(field), pairs)) for field in (0, 1))
    return parser.rows(elements), read_tags(tags)


def _filled(record: Record, name: str) -> list[Any]:
    values: list[Any] = entry(record, name, list)
    if not values:
        raise ElframeError(f'"{name}" is empty.')
    return values


def _check_tokenised(explanations: list[str], folder: Source) -> None:
    if not explanations:
        raise ElframeError(f"{folder} has no training data.")
    if not any(" " in explanation for explanation in explanations):
        example = max(explanations[:20], key=len)[:12]
        raise ElframeError(
            f"Every explanation in {folder} is a single token, so no two have a word in common "
            f"to learn from. Put spaces between tokens, as in {quote(' '.join(example))}, or write "
            "each explanation as a list of tokens."
        )
