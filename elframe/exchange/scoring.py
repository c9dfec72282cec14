"""Answers that were made elsewhere, scored as a run."""

from os import PathLike
from unicodedata import normalize

from attrs import evolve

from elframe.arguments import checked
from elframe.data.folders import unread_fields
from elframe.data.replies import explanation_in
from elframe.errors import ElframeError, flag
from elframe.evaluation.record import Seconds
from elframe.evaluation.runs import Run
from elframe.experiment.config import Config, stem
from elframe.experiment.marking import ill_formed_notes, mark, undressed
from elframe.experiment.problem import Problem
from elframe.experiment.provenance import provenance
from elframe.experiment.results import Entrant, record, training_of
from elframe.experiment.solving import Outcome, unpack_tags
from elframe.files import user_path
from elframe.hashing import digest
from elframe.jsonl import Record
from elframe.plugins.registry import registry
from elframe.plugins.specs import SolverSpec
from elframe.progress import Progress
from elframe.records import Answer, Game

from .answer_files import FIELDS, AnswerFile
from .batches import earlier_batch, lines_of
from .descriptions import Description, benchmark_settings, description_for, description_in


@checked
def score(
    predictions: str | PathLike[str],
    *,
    name: str,
    fresh: bool = False,
    progress: Progress | None = None,
    **settings: object,
) -> Run:
    """Stores a run of a whole benchmark, in which a game with no answer is a miss.

    `settings`, the fields of `Config`, name the benchmark. For an export `data`, its folder, is
    enough. Unless `fresh` is set, the answers add to those that `name` has given to it before.
    """
    # What follows a solver's name and a colon, `compare` takes for that solver's options.
    if not stem(name) or stem(name) in [spec.name for spec in registry().specs(SolverSpec)]:
        raise ElframeError(f"Give the answers a name of their own, which {name!r} is not.")
    given, file = benchmark_settings(settings), AnswerFile(path := user_path(predictions))
    export = _export(given, file.ids)
    problem = Problem(
        Config.of(**export.complete(given) if export else given, solver=name), progress
    )
    problem.plan.check()
    for size in () if problem.has_training else problem.config.changed("rules", "observations"):
        raise ElframeError(f"{flag(size)} does not apply to a folder with no training data.")
    if export:
        export.check(problem)
        problem.progress.note(f"Scoring these as answers to the export in {export.folder}.")
    benchmark = problem.benchmark if problem.has_training else problem.test
    entrant = Entrant(
        label=f"{name}:scramble=true" if problem.config.scramble else name,
        given=[],
        trained=problem.has_training,
        # The games are the same for every size of training, so their ids cannot tell it.
        training_known=bool(export or given.keys() & {"data", "rules", "observations"}),
    )

    facts, lines = provenance(problem.plan, problem), file.lines(benchmark.games)
    notes = unread_fields(path.name, file.fields, FIELDS)
    if not fresh and (
        before := earlier_batch(name, facts.config, training_of(problem, entrant)[1])
    ):
        earlier = lines_of(before)
        notes += _batch_notes(name, earlier, lines)
        lines = earlier | lines
    marker = _Marker(problem)
    outcomes = [marker.outcome(game, lines.get(game.id)) for game in benchmark.games]
    notes += [*_gap_notes(problem, entrant, lines), *marker.notes(name)]
    timed = [line["seconds"] for line in lines.values() if line["seconds"] is not None]
    return record(
        problem,
        benchmark,
        outcomes,
        evolve(facts, config={**facts.config, "answers": digest(lines)}),
        evolve(entrant, notes=notes, lines=lines),
        lambda: Seconds(solve=sum(timed) if timed else None),
    )


def _export(given: Record, ids: set[str]) -> Description | None:
    folder = given.get("data")
    if not (isinstance(folder, str | PathLike | None) and isinstance(given.get("env", ""), str)):
        return None  # Python objects are never described.
    if folder is not None:
        return description_in(user_path(folder))
    if not (export := description_for(ids, given)) and "env" not in given:
        raise ElframeError(
            "No export that was made here has all these games. Name its folder with --data, or "
            "give --env and the options of the benchmark."
        )
    return export


def _batch_notes(name: str, earlier: dict[str, Record], lines: dict[str, Record]) -> list[str]:
    kept = len(earlier.keys() - lines.keys())
    changed = sum(earlier.get(game, line) != line for game, line in lines.items())
    if not (kept or changed):
        return []
    return [f"Of the answers that {name} gave before, {kept:,} are kept and {changed:,} replaced."]


def _gap_notes(problem: Problem, entrant: Entrant, lines: dict[str, Record]) -> list[str]:
    """What the answers leave unsaid."""
    games, notes = [g for g in problem.test.games if g.id not in problem.repeats.copies], []
    if missing := sum(game.id not in lines for game in games):
        notes.append(
            f"{entrant.label} has no line for {missing:,} of {len(games):,} games, "
            "which count as misses."
        )
    for field in ("cost", "seconds"):
        if (
            0
            < (stated := sum(line[field] not in (None, {}) for line in lines.values()))
            < len(games)
        ):
            notes.append(f"{entrant.label} states the {field} of only {stated:,} of its games.")
    if not entrant.training_known:
        notes.append(
            f"What {entrant.label} learned from is unknown, and recorded as 0 × 0. Name its export "
            "with --data, or give --rules and --observations."
        )
    return notes


class _Marker:
    """Makes outcomes of lines, and keeps track of what became of their explanations."""

    def __init__(self, problem: Problem) -> None:
        self._problem, self._explained = problem, 0
        self._ill_formed: list[str] = []

    def outcome(self, game: Game, line: Record | None) -> Outcome:
        if line is None:
            return mark(self._problem, game, Answer())
        explanation = line["explanation"] and self._read(
            normalize("NFC", line["explanation"]), game
        )
        answer = Answer(unpack_tags(line["tags"], game), explanation, cost=line["cost"])
        return mark(self._problem, game, answer)

    def notes(self, name: str) -> list[str]:
        notes = ill_formed_notes(name, self._ill_formed)
        if notes and len(self._ill_formed) == self._explained:
            notes.append(
                "Answers are in made-up words if the export had --scramble, and only then."
            )
        return notes

    def _read(self, text: str, game: Game) -> str:
        """The explanation, undressed and in the problem's own names."""
        environment, naming = self._problem.environment, self._problem.naming
        if environment is None:
            words = set(map(naming.hide, self._problem.words))
            known = explanation_in(text, lambda reading: words.issuperset(reading.split()))
            return naming.reveal(known or " ".join(text.split()))
        self._explained += 1
        if (rule := undressed(text, environment.language, naming)) is None:
            self._ill_formed.append(game.id)
        return rule or naming.reveal(" ".join(text.split()))
