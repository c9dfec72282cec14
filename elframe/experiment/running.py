"""The main job: build the benchmark, train, solve, score."""

from contextlib import nullcontext
from functools import partial
from os import PathLike
from pathlib import Path
from time import perf_counter

from elframe.arguments import checked
from elframe.benchmark.diagnostics import describe_data
from elframe.cache.code import Code
from elframe.cache.entries import Cache
from elframe.cache.journal import SUFFIX
from elframe.evaluation.record import Provenance, Seconds
from elframe.evaluation.runs import Run
from elframe.files import cache_folder, user_path
from elframe.progress import Progress
from elframe.records import Benchmark

from .active import Experimenter
from .config import Config
from .diagnosis import training_accuracy
from .marking import ill_formed_notes, mark
from .model import Model
from .plan import check_benchmark_seed
from .predictions import check_destination, write_predictions
from .provenance import code_of, provenance
from .results import Entrant, record
from .solving import solve_all
from .workload import announce

_ENDED = f"ended{SUFFIX}"
"""Marks the answers of a run that ended, but with errors."""


@checked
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
    model = Model(Config.of(**settings), progress)
    check_benchmark_seed([model.plan])
    return evaluate(
        model,
        None if predictions is None else user_path(predictions),
        None if save is None else user_path(save),
    )


def evaluate(
    model: Model, predictions: Path | None = None, save: Path | None = None, *, mend: bool = False
) -> Run:
    """With `mend`, only the games that raised errors in the same run before are solved again."""
    started, problem, progress = perf_counter(), model.problem, model.progress
    if predictions:
        check_destination(predictions, model.plan, save)
    if save:
        model.check_savable(save)
    trains = bool(model.build().assembly.learners)
    facts, code = provenance(model.plan, problem), code_of(model.plan.components.values())

    with progress.task("Preparing the benchmark", 1) as advance:
        benchmark = problem.benchmark if trains else problem.test
        advance(1)
    if trains:
        progress.note(describe_data(problem.training_summary, benchmark))
    for note in benchmark.notes:
        progress.note(note)

    before_fit = perf_counter()
    model.fit()
    fit_seconds = perf_counter() - before_fit
    # The model is written before it meets a game, but appears last, so that the run can resume.
    with model.saving(save) if save else nullcontext():
        return _play(model, benchmark, facts, code, started, fit_seconds, predictions, mend)


def _play(
    model: Model,
    benchmark: Benchmark,
    facts: Provenance,
    code: Code,
    started: float,
    fit_seconds: float,
    predictions: Path | None,
    mend: bool,
) -> Run:
    config, progress, problem, solver = model.config, model.progress, model.problem, model.solver
    reports = model.assembly.reports()
    cache = Cache.scratch() if model.plan.has_objects else Cache(cache_folder() / "answers", code)
    hardware = [(report.device, report.threads) for report in reports.values()]
    with cache.bench("answers", facts.key_without(), hardware, config.fresh) as folder:
        if (folder / _ENDED).exists() and not mend:
            _forget(folder)
        before_solving, experimenter = perf_counter(), None
        if config.active is not None:
            asked = folder / "questions"
            experimenter = Experimenter(solver, config, benchmark, problem.semantics, asked)
        player, games = experimenter or solver, benchmark.games
        marker, at_once = partial(mark, problem), announce(model, games, folder)
        outcomes = solve_all(player, games, folder / "answers", progress, marker, at_once)
        played = zip(games, outcomes, strict=True)
        unread = [game.id for game, o in played if o.interpreted and o.answer.tags is None]
        solving = sum(outcome.seconds for outcome in outcomes)
        # Answers kept from an interrupted run took their time too.
        started -= max(0.0, solving - (perf_counter() - before_solving))
        entrant = Entrant(
            label=model.plan.label,
            given=model.assembly.given(),
            trained=bool(model.assembly.learners),
            fit=reports,
            training_accuracy=_training_accuracy(model),
            files=code.files_read(),
            notes=ill_formed_notes(model.plan.label, unread),
        )
        boards = experimenter.boards() if experimenter else None
        seconds = partial(_seconds, fit_seconds, solving, started)
        result = record(problem, benchmark, outcomes, facts, entrant, seconds, boards)
        if predictions is not None:
            write_predictions(predictions, games, outcomes)
        if result.record.errors:
            (folder / _ENDED).touch()
        else:
            _forget(folder)
    return result


def _forget(folder: Path) -> None:
    for journal in folder.glob(f"*{SUFFIX}"):
        journal.unlink()


def _seconds(fit: float, solve: float, started: float) -> Seconds:
    return Seconds(fit, solve, perf_counter() - started)


def _training_accuracy(model: Model) -> float | None:
    learners = model.assembly.learners
    learner = learners.get("interpreter" if model.plan.interpreter else "solver")
    if learner is None or learner.metered or model.plan.saved:
        return None
    interpreter = model.assembly.interpreter()
    return training_accuracy(interpreter, model.problem.training) if interpreter else None
