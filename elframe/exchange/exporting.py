"""Writing a benchmark as a data folder."""

from collections.abc import Iterator
from contextlib import nullcontext
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from elframe.arguments import checked
from elframe.benchmark.diagnostics import describe_data
from elframe.data.sources import ATTRIBUTES, FILES, KEY, TEST, TRAIN, UNIVERSE
from elframe.elements import Elements, Symbol, attributes_of
from elframe.errors import ElframeError, flag
from elframe.experiment.config import Config
from elframe.experiment.isolation.wrappers import hide_game, hide_training
from elframe.experiment.problem import Problem
from elframe.files import check_free, drafts, user_path
from elframe.jsonl import Record, write_lines
from elframe.progress import Progress
from elframe.records import Observations

from .descriptions import DESCRIPTION, Description, benchmark_settings

_ENTRIES, _SECRETS = (*FILES, DESCRIPTION), (KEY, DESCRIPTION)


@checked
def export(
    folder: str | PathLike[str],
    *,
    key_dir: str | PathLike[str] | None = None,
    progress: Progress | None = None,
    **settings: object,
) -> list[Path]:
    """Writes the benchmark that `settings`, the fields of `Config`, decide. Returns the files.

    The key, and the description from which it could be made again, go to `key_dir` if it is given.
    """
    given = benchmark_settings(settings)
    folder, problem = user_path(folder), Problem(Config.of(**given), progress)
    secrets = folder if key_dir is None else user_path(key_dir)
    problem.plan.check()
    _check_seeds(problem, given)
    if key_dir is not None and secrets.resolve().is_relative_to(folder.resolve()):
        raise ElframeError(f"--key-dir must lie outside {folder}, or the key would go with it.")
    for place in (folder, secrets):
        check_free(place, _ENTRIES)
    for note in (
        describe_data(problem.training_summary, problem.benchmark),
        *problem.benchmark.notes,
    ):
        problem.progress.note(note)
    contents, description = _contents(problem), None
    if key_dir is not None and KEY not in contents:
        raise ElframeError("--key-dir does not apply: these games have no key.")

    with (
        drafts(folder, _ENTRIES) as shown,
        nullcontext(shown) if key_dir is None else drafts(secrets, _SECRETS) as hidden,
    ):
        paths = {name: (hidden if name == KEY else shown) / name for name in contents}
        for name, records in contents.items():
            write_lines(paths[name], records)
        # No later process could make a Python object again.
        if not problem.plan.has_objects:
            description = Description.of(problem, folder, paths.values())
            description.write(hidden / DESCRIPTION)
    if description:
        description.remember()
    written = [*contents, DESCRIPTION] if description else contents
    return [(secrets if name in _SECRETS else folder) / name for name in written]


def _check_seeds(problem: Problem, given: Record) -> None:
    config, seeds = problem.config, [name for name in ("seed", "benchmark_seed") if name in given]
    if len(seeds) > 1:
        raise ElframeError("--seed does not apply beside --benchmark-seed: no solver is run.")
    if (
        seeds
        and problem.plan.source
        and not (config.noise or config.scramble or problem.is_published)
    ):
        raise ElframeError(
            f"{flag(seeds[0])} does not apply to a data folder, but with --noise or --scramble."
        )


def _contents(problem: Problem) -> dict[str, Iterator[Record]]:
    """Each file's lines."""
    benchmark, naming = problem.benchmark, problem.naming
    training = hide_training(benchmark.training, naming)
    games = [hide_game(game, naming) for game in benchmark.games]
    batches = [training.observations.elements]
    batches += [batch for game in games for batch in (game.board.elements, game.queries)]
    symbols = {symbol for batch in batches for symbol in batch.alphabet}
    speller = _Speller(symbols, _reads_joined_tokens(problem))
    solutions = [(game.id, benchmark.key[game.id]) for game in games if game.id in benchmark.key]
    contents: dict[str, Iterator[Record]] = {
        TRAIN: (
            {"explanation": p.explanation, "observations": speller.pairs(p.observations)}
            for p in training.phenomena
        ),
        TEST: (
            {"id": g.id, "observations": speller.pairs(g.board), "queries": speller.all(g.queries)}
            for g in games
        ),
    }
    if solutions:
        contents[KEY] = (
            {
                "id": name,
                "answers": solution.tags.tolist(),
                "explanation": solution.explanation and naming.hide(solution.explanation),
                "kind": solution.kind,
                "held_out": solution.held_out,
            }
            for name, solution in solutions
        )
    if speller.attributes:
        contents[ATTRIBUTES] = iter([speller.attributes])
    if not training.ordered:
        contents[UNIVERSE] = iter([{"ordered": False}])
    return contents


def _reads_joined_tokens(problem: Problem) -> bool:
    """With an environment, a folder's strings go to its universe, which may spell otherwise."""
    if problem.environment is None:
        return True
    parse = problem.universe.parse
    try:
        return all(
            parse("".join(s[0] for s in row)) == row for row in problem.training_summary.sample
        )
    except ElframeError:
        return False


class _Speller:
    """Writes elements in the plainest form that reads back as the same symbols."""

    def __init__(self, symbols: set[Symbol], joinable: bool) -> None:
        known = attributes_of(sorted(symbols))
        self._by_token = known is not None
        self._as_text = (
            joinable and known is not None and all(len(t) == 1 and t != "\0" for t in known)
        )
        self.attributes: Record = {token: rest for token, rest in (known or {}).items() if rest}

    def all(self, elements: Elements) -> list[Any]:
        if not self._by_token:
            return list(elements)
        tokens = [*(symbol[0] for symbol in elements.alphabet), ""]
        if self._as_text:
            # A row of characters lies in memory just as one string does.
            characters = np.array(tokens, dtype="U1")[elements.codes]
            return list(characters.view(f"U{elements.places}")[:, 0].tolist())
        rows: list[list[str]] = np.array(tokens, dtype=object)[elements.codes].tolist()
        for short in np.flatnonzero((lengths := elements.lengths) < elements.places):
            del rows[short][lengths[short] :]
        return rows

    def pairs(self, observations: Observations) -> list[tuple[Any, bool]]:
        return list(zip(self.all(observations.elements), observations.tags.tolist(), strict=True))
