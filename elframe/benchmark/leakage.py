"""Where a loaded model may be used, and on which games it may be scored."""

from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress

import numpy as np

from elframe import bits
from elframe.elements import Elements, Symbol
from elframe.environment import Environment
from elframe.errors import ElframeError
from elframe.hashing import stream
from elframe.jsonl import quote
from elframe.records import Benchmark, Game, Solution
from elframe.semantics import Classes, Semantics

from .training_summary import TrainingSummary


def admit_environment(summary: TrainingSummary, environment: Environment) -> None:
    """Refuses an environment with another language, or with other attributes."""
    for explanation in summary.explanations:
        with suppress(ElframeError):
            environment.language.parse(explanation)
            break
    else:
        raise ElframeError(
            "The model learned another language than this environment's, with explanations such "
            f"as {summary.explanations[0]!r}."
        )
    _admit_symbols(summary, environment.universe.sample(256, stream("admission")).alphabet)


def admit_games(summary: TrainingSummary, benchmark: Benchmark, semantics: Classes | None) -> None:
    """Refuses games that are described otherwise than in training, or whose class was in it."""
    batches = (batch for game in benchmark.games for batch in (game.board.elements, game.queries))
    _admit_symbols(summary, {symbol for batch in batches for symbol in batch.alphabet})
    # With no environment, nothing but its words says what an explanation means.
    meaning = semantics.meaning if semantics else str
    trained = {meaning(text): text for text in summary.explanations}
    trained.pop(None, None)
    seen = []
    for game in benchmark.games:
        if solution := benchmark.key.get(game.id):
            rivals = [trained.get(meaning(text)) for text in _truths(game, solution, semantics)]
            if rivals and all(rivals):
                seen.append(rivals[0])
    if seen:
        raise ElframeError(
            f"The model was trained on the classes of {len(seen):,} of these "
            f"{len(benchmark.games):,} games, such as that of {seen[0]!r}, so its scores would be "
            "too high. Score it on the games of the benchmark that it was trained for, or on "
            "others whose rules are new to it."
        )


def _truths(game: Game, solution: Solution, semantics: Classes | None) -> list[str]:
    """The game's rule if the key has it, and otherwise one of each class that it might be in."""
    if solution.explanation is not None:
        return [solution.explanation]
    if not isinstance(semantics, Semantics):
        return []
    columns = semantics.columns(Elements.concatenate([game.board.elements, game.queries]))
    disagreements = bits.disagree(columns, np.concatenate([game.board.tags, solution.tags]))
    fitting = bits.empty_columns(disagreements, len(semantics.members))
    return [semantics.members[index][0] for index in fitting]


def _admit_symbols(summary: TrainingSummary, symbols: Iterable[Symbol]) -> None:
    known: dict[str, list[Symbol]] = defaultdict(list)
    for symbol in summary.sample.alphabet:
        known[symbol[0]].append(symbol)
    for symbol in sorted(symbols):
        if (alike := known.get(symbol[0])) and len(symbol) not in map(len, alike):
            raise ElframeError(
                f"The model learned the token {quote(symbol[0])} with the attributes "
                f"{quote(alike[0][1:])}, and would misread it with {quote(symbol[1:])}."
            )
