"""Which games training has given away, and where a loaded model may be used."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from itertools import compress

import numpy as np

from elframe import bits
from elframe.elements import Elements, Symbol
from elframe.environment import Environment
from elframe.errors import ElframeError
from elframe.hashing import stream
from elframe.interfaces import Interpreter
from elframe.jsonl import quote
from elframe.records import Benchmark, Game, Observations, alternate
from elframe.semantics import Classes, Semantics

from .lookalikes import FEWEST_SHARED, lookalikes
from .sketch import Sketch
from .training_summary import TrainingSummary

_OPENING = 8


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


def admit_games(summary: TrainingSummary, games: Sequence[Game]) -> None:
    """Refuses games whose tokens are described otherwise than in training."""
    batches = (batch for game in games for batch in (game.board.elements, game.queries))
    _admit_symbols(summary, {symbol for batch in batches for symbol in batch.alphabet})


def seen_games(
    summary: TrainingSummary,
    benchmark: Benchmark,
    semantics: Classes | None,
    sketch: Callable[[], Sketch | None],
) -> dict[str, str]:
    """For each game with a key whose class is in training, a training explanation of that class.

    `sketch` gives the training tags, and is called only where meanings leave a doubt.
    """
    # With no environment, nothing but its words says what an explanation means.
    meaning = semantics.meaning if semantics else str
    trained = {meaning(text): text for text in summary.explanations}
    trained.pop(None, None)
    games, seen = [game for game in benchmark.games if game.id in benchmark.key], {}
    doubtful: dict[str, Observations] = {}
    for game in games:
        solution = benchmark.key[game.id]
        if solution.explanation and (rule := trained.get(meaning(solution.explanation))):
            seen[game.id] = rule
        elif not (semantics and solution.explanation):
            elements = Elements.concatenate([game.board.elements, game.queries])
            doubtful[game.id] = Observations(elements, np.append(game.board.tags, solution.tags))
    if isinstance(semantics, Semantics):
        for game in [game for game in games if game.id in doubtful]:
            classes = _fitting(doubtful[game.id], len(game.board), semantics)
            rules = [trained[index] for index in classes if index in trained]
            if rules and len(rules) == len(classes):
                seen[game.id] = rules[0]
            # Where rules are only sampled, the true one may be none of these.
            if game.id in seen or not (rules or semantics.rules_sampled):
                del doubtful[game.id]
    if semantics and (semantics.rules_sampled or not isinstance(semantics, Semantics)):
        seen |= _explained(doubtful, list(trained.values()), semantics.environment.interpreter)
    if doubtful and (tags := sketch()):
        names = list(doubtful)
        alike = lookalikes(Sketch.of(list(doubtful.values()), summary.ordered), tags)
        seen |= {names[game]: summary.explanations[rule] for game, rule in alike.items()}
    return seen


def admit_seen(seen: dict[str, str], games: int, allowed: bool, loaded: bool) -> list[str]:
    """Refuses the `seen_games`, or else says how many there are."""
    if not seen:
        return []
    name, rule = next(iter(seen.items()))
    finding = (
        f"The {'model was' if loaded else 'solver is'} trained on the classes of {len(seen):,} of "
        f"these {games:,} games, such as that of {rule!r} in the game {name}."
    )
    if not allowed:
        raise ElframeError(
            f"{finding} With rules that were seen, scores would be too high. Take those games or "
            "rules out, or give --allow-seen to score them all the same."
        )
    return [f"{finding} These seen games count in the scores."]


def _fitting(seen: Observations, board: int, semantics: Semantics) -> list[int]:
    """The classes that fit a board and its answers, or the answers alone if the board is noisy."""
    misses = bits.disagree(semantics.columns(seen.elements), seen.tags)
    fits = (bits.empty_columns(rows, len(semantics.members)) for rows in (misses, misses[board:]))
    return next((list(classes) for classes in fits if len(classes)), [])


def _explained(
    games: dict[str, Observations], rules: list[str], interpreter: Interpreter
) -> dict[str, str]:
    """For each game with many tags of both kinds, any of these rules that gives them all."""
    telling = {
        name: seen
        for name, seen in games.items()
        if len(seen) >= FEWEST_SHARED and 0 < seen.tags.sum() < len(seen)
    }
    if not telling:
        return {}
    # A few observations of every game at once refute nearly every rule.
    openings = [seen[alternate(seen.tags)[:_OPENING]] for seen in telling.values()]
    tags = interpreter.tag(rules, Elements.concatenate([few.elements for few in openings]))
    right = tags == np.concatenate([few.tags for few in openings])
    passing, found = right.reshape(len(rules), -1, _OPENING).all(axis=2).T, {}
    for (name, seen), passed in zip(telling.items(), passing, strict=True):
        if left := list(compress(rules, passed)):
            fits = (interpreter.tag(left, seen.elements) == seen.tags).all(axis=1)
            if fits.any():
                found[name] = left[fits.argmax()]
    return found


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
