"""The main job: build the benchmark, train, solve, score."""

from contextlib import nullcontext
from os import PathLike
from pathlib import Path
from time import perf_counter

from elframe.benchmark.diagnostics import describe_data
from elframe.cache.entries import workshop
from elframe.data.folders import data_files
from elframe.errors import ElframeError
from elframe.evaluation.runs import Run
from elframe.files import check_writable, user_path
from elframe.jsonl import Record, write_lines
from elframe.progress import Progress
from elframe.records import Answer, Game

from .active import Experimenter
from .config import Config
from .model import Model
from .provenance import provenance, run_key
from .results import record
from .saved import ENTRIES
from .solving import solve_all


def run(
    *,
    predictions: str | PathLike[str] | None = None,
    save: str | PathLike[str] | None = None,
    progress: Progress | None = None,
    **settings: object,
) -> Run:
    """Runs a solver on a benchmark and stores the result. `settings` are the fields of `Config`.

    Trained parts come from the cache. Games are solved afresh, unless the run was interrupted.
    """
    started = perf_counter()
    config, progress = Config.of(**settings), progress or Progress()
    config.check_solver()
    model, facts = Model(config, progress), provenance(config)
    destination = None if predictions is None else user_path(predictions)
    folder = None if save is None else user_path(save)
    if destination:
        _check_destination(destination, config, folder)
    if folder:
        model.check_savable(folder)

    with progress.task("Preparing the benchmark", 1) as advance:
        benchmark = model.problem.benchmark
        advance(1)
    for note in (describe_data(model.problem.training_summary, benchmark), *benchmark.notes):
        progress.note(note)

    model.built  # noqa: B018  (Importing the solver is no part of its fitting.)
    before_fit = perf_counter()
    model.solver  # noqa: B018
    fit_seconds = perf_counter() - before_fit
    # The model is written before it meets a game, but appears last, so that the run can resume.
    with model.saving(folder) if folder else nullcontext():
        return _play(model, facts, started, fit_seconds, destination)


def _play(
    model: Model,
    facts: Record,
    started: float,
    fit_seconds: float,
    predictions: Path | None,
) -> Run:
    config, progress, problem = model.config, model.progress, model.problem
    solver, benchmark = model.solver, problem.benchmark
    with workshop([], progress).bench("answers", run_key(facts)) as folder:
        journal, before_solving = folder / "answers.jsonl", perf_counter()
        asked, experimenter = folder / "questions.jsonl", None
        if config.active is not None:
            experimenter = Experimenter(solver, config, benchmark, problem.semantics, asked)
        outcomes = solve_all(experimenter or solver, benchmark.games, journal, progress)
        # Answers kept from an interrupted run took their time too.
        earlier = sum(outcome.seconds for outcome in outcomes) - (perf_counter() - before_solving)
        result = record(
            problem,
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
            write_lines(predictions, map(_prediction, benchmark.games, answers))
        journal.unlink()
        asked.unlink(missing_ok=True)
    return result


def _check_destination(path: Path, config: Config, save: Path | None) -> None:
    inputs = [] if config.data is None else data_files(Path(config.data))
    inputs += config.saved.files() if config.saved else []
    if path.resolve() in {file.resolve() for file in inputs}:
        raise ElframeError(
            f"--predictions would overwrite {path}, which is part of the data or the model."
        )
    if save and (
        save.resolve().is_relative_to(path.resolve())
        or any(path.resolve().is_relative_to(save.resolve() / name) for name in ENTRIES)
    ):
        raise ElframeError(f"--predictions cannot write {path}, where --save puts the model.")
    check_writable(path)


def _prediction(game: Game, answer: Answer) -> Record:
    if answer.tags is None:
        return {"id": game.id, "explanation": None, "tags": None}
    return {"id": game.id, "explanation": answer.explanation, "tags": answer.tags.tolist()}
