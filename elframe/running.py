"""The main job: build the benchmark, train, solve, score."""

from os import PathLike
from pathlib import Path
from time import perf_counter

from .active import Experimenter
from .config import Config
from .errors import ElframeError
from .files import check_writable, home
from .folders import data_files
from .jsonl import Record, write_lines
from .model import Model
from .progress import Progress
from .provenance import provenance, run_key
from .recording import record
from .records import Answer, Game
from .solving import solve_all
from .store import Run
from .survey import summarise
from .workshop import Workshop


def run(
    *,
    predictions: str | PathLike[str] | None = None,
    progress: Progress | None = None,
    **settings: object,
) -> Run:
    """Runs a solver on a benchmark and stores the result. `settings` are the fields of `Config`.

    Trained parts come from the cache. Games are solved afresh, unless the run was interrupted.
    """
    started = perf_counter()
    config, progress = Config.of(**settings), progress or Progress()
    config.check_solver()
    facts = provenance(config)
    if predictions is not None:
        _check_destination(Path(predictions), config)

    model = Model(config, progress)
    with progress.task("Preparing the benchmark", 1) as advance:
        benchmark = model.problem.benchmark
        advance(1)
    for note in (summarise(benchmark), *benchmark.notes):
        progress.note(note)

    solver = model.new_solver()
    before_fit = perf_counter()
    solver.fit(benchmark.training)
    fit_seconds = perf_counter() - before_fit

    with Workshop(home() / "cache", progress=progress).bench("answers", run_key(facts)) as folder:
        journal, before_solving = folder / "answers.jsonl", perf_counter()
        asked, experimenter = folder / "questions.jsonl", None
        if config.active is not None:
            experimenter = Experimenter(solver, config, benchmark, model.problem.semantics, asked)
        outcomes = solve_all(experimenter or solver, benchmark.games, journal, progress)
        # Answers kept from an interrupted run took their time too.
        earlier = sum(outcome.seconds for outcome in outcomes) - (perf_counter() - before_solving)
        result = record(
            model.problem,
            benchmark.games,
            outcomes,
            facts,
            label=config.label("solver"),
            given=config.given,
            started=started - max(0.0, earlier),
            fit_seconds=fit_seconds,
            boards=experimenter.boards() if experimenter else None,
        )
        if predictions is not None:
            answers = (outcome.answer for outcome in outcomes)
            write_lines(Path(predictions), map(_prediction, benchmark.games, answers))
        journal.unlink()
        asked.unlink(missing_ok=True)
    return result


def _check_destination(path: Path, config: Config) -> None:
    inputs = [] if config.data is None else data_files(Path(config.data))
    if path.resolve() in {file.resolve() for file in inputs}:
        raise ElframeError(f"--predictions would overwrite {path}, which is part of the data.")
    check_writable(path)


def _prediction(game: Game, answer: Answer) -> Record:
    if answer.tags is None:
        return {"id": game.id, "explanation": None, "tags": None}
    return {"id": game.id, "explanation": answer.explanation, "tags": answer.tags.tolist()}
