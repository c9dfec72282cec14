"""Scoring a set of answers, and writing down everything that a reader of the scores needs."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from datetime import UTC, datetime
from secrets import token_hex

from attrs import asdict, evolve, field, frozen

from elframe.arrays import Bools
from elframe.evaluation.calibration import calibration
from elframe.evaluation.intervals import GameScore, by_kind, summarise
from elframe.evaluation.metrics import METRICS, measure
from elframe.evaluation.record import Fingerprints, Provenance, RunRecord, Seconds, TrainingSize
from elframe.evaluation.runs import Run, save_run
from elframe.hashing import digest
from elframe.jsonl import Record
from elframe.records import Answer, Benchmark, FitReport, Game, Observations, Solution
from elframe.semantics import Classes, Semantics

from .problem import Problem
from .solving import Outcome

RIVALS = 5
_KEPT_QUERIES = 100  # With more, the tags would outweigh all the rest of a run.


@frozen(kw_only=True)
class Entrant:
    """Whoever gave the answers."""

    label: str
    given: Sequence[str]
    trained: bool
    """Whether it had the training data."""
    training_known: bool = True
    """False if nothing says that its training data was this problem's."""
    fit: dict[str, FitReport] = field(factory=dict)
    training_accuracy: float | None = None
    files: dict[str, str] = field(factory=dict)
    notes: Sequence[str] = ()
    lines: Mapping[str, Record] = field(factory=dict)
    """By game, what a file answered. It is stored, so that a later batch can add to it."""


def record(
    problem: Problem,
    benchmark: Benchmark,
    outcomes: Sequence[Outcome],
    facts: Provenance,
    entrant: Entrant,
    seconds: Callable[[], Seconds] = Seconds,
    boards: Mapping[str, Observations] | None = None,
) -> Run:
    """Stores a run, with an outcome for each game. `seconds` is called once it is scored.

    `boards` are what an active solver saw in place of the games' own, which still pair the runs.
    """
    config, copies = problem.config, problem.repeats.copies
    answers = {
        game.id: _kept(outcome.answer)
        for game, outcome in zip(benchmark.games, outcomes, strict=True)
        if len(game.queries) <= _KEPT_QUERIES
    }
    outcomes = [o for g, o in zip(benchmark.games, outcomes, strict=True) if g.id not in copies]
    games = tuple(game for game in benchmark.games if game.id not in copies)
    scores = score_games(problem, games, outcomes)
    if boards:
        games = tuple(evolve(game, board=boards.get(game.id, game.board)) for game in games)
        scores = [evolve(s, board=len(game.board)) for s, game in zip(scores, games, strict=True)]
    whole = summarise(scores)
    held_out = [score for score in scores if score.held_out]
    cost: Counter[str] = Counter()
    for outcome in outcomes:
        cost.update(outcome.answer.cost)
    drawn = [_draw(problem, g, outcome.answer) for g, outcome in zip(games, outcomes, strict=True)]
    for game, shown in zip(games, drawn, strict=True):
        shown |= {"line": entrant.lines[game.id]} if game.id in entrant.lines else {}
    helped = ["exact interpreter"] if any(outcome.interpreted for outcome in outcomes) else []
    notes = [*benchmark.notes, *entrant.notes]
    calls = [call for outcome in outcomes for call in outcome.answer.transcript]
    if faults := Counter(call.fault for call in calls if call.fault):
        listed = ", ".join(f"{count:,} {fault}" for fault, count in faults.most_common())
        notes.append(f"Faulty replies of {entrant.label}, among {len(calls):,}: {listed}.")
    if config.split == "validation":
        notes.append("These are the validation games, and not the test games.")
    size, training = training_of(problem, entrant)
    stored = RunRecord(
        id=token_hex(4),
        key=facts.key_without(),
        created=datetime.now(UTC).isoformat(),
        env=facts.config["env"],
        solver=facts.config["solver"],
        seed=config.seed,
        problem=problem.plan.problem_label,
        label=entrant.label,
        training=size,
        games=len(games),
        errors=sum(score.error is not None for score in scores),
        seen=len(problem.seen) if entrant.trained else 0,
        fingerprints=Fingerprints(training, digest([score.content for score in scores])),
        given=list(dict.fromkeys([*entrant.given, *helped])),
        metrics={metric: whole[metric] for metric in METRICS},
        intervals=whole["intervals"],
        counts=whole["counts"],
        by_kind={kind: summarise(part) for kind, part in by_kind(scores).items()},
        held_out=summarise(held_out) if held_out else None,
        cost={name: amount / len(games) for name, amount in sorted(cost.items())},
        faults=dict(faults),
        notes=notes,
        fit=entrant.fit,
        training_accuracy=entrant.training_accuracy,
        files=entrant.files,
        calibration=calibration(
            (outcome.answer.probabilities, benchmark.key[game.id].tags)
            for game, outcome in zip(games, outcomes, strict=True)
            if outcome.answer.probabilities is not None and game.id in benchmark.key
        ),
        seconds=seconds(),
        **asdict(facts),
    )
    return save_run(stored, scores, drawn, answers, problem.progress)


def score_games(
    problem: Problem, games: Sequence[Game], outcomes: Sequence[Outcome]
) -> list[GameScore]:
    key = problem.test.key
    semantics = problem.semantics if problem.environment and key else None
    if isinstance(semantics, Semantics):
        semantics.tag_ahead([game.queries for game in games])
    answers = [outcome.answer for outcome in outcomes if outcome.answer.tags is not None]
    # A solver that tags and never explains has no R-Acc, which is not the same as 0.
    explains = not answers or any(answer.explanation for answer in answers)
    scores = []
    for game, outcome in zip(games, outcomes, strict=True):
        solution = key.get(game.id)
        fresh = problem.repeats.fresh.get(game.id)
        values = _measure(game, outcome.answer, solution, semantics, fresh)
        scores.append(
            GameScore(
                id=game.id,
                content=Game(game.board, game.queries).id,
                kind=solution.kind if solution else None,
                held_out=bool(solution and solution.held_out),
                board=len(game.board),
                queries=len(game.queries) if fresh is None else int(fresh.sum()),
                values={m: value for m, value in values.items() if explains or m != "r_acc"},
                hits=outcome.answer.hits,
                rank=outcome.answer.rank,
                error=outcome.error,
                cause=outcome.cause,
            )
        )
    return scores


def _measure(
    game: Game,
    answer: Answer,
    solution: Solution | None,
    semantics: Classes | None,
    fresh: Bools | None,
) -> dict[str, float]:
    """As `measure`, on just the queries that count. With none, only the explanation is scored."""
    if fresh is None or solution is None:
        return measure(game, answer, solution, semantics)
    if not fresh.any():
        values = measure(game, answer, solution, semantics)
        return {metric: values[metric] for metric in ("answered", "r_acc") if metric in values}
    game = evolve(game, queries=game.queries[fresh])
    answer = answer if answer.tags is None else evolve(answer, tags=answer.tags[fresh])
    return measure(game, answer, evolve(solution, tags=solution.tags[fresh]), semantics)


def training_of(problem: Problem, entrant: Entrant) -> tuple[TrainingSize, str | None]:
    """The size and the fingerprint of what the entrant learned from."""
    if not entrant.training_known:
        return TrainingSize(0, 0), f"unknown to {entrant.label}"
    if not entrant.trained:
        return TrainingSize(*problem.unbuilt_size), None
    return TrainingSize(**problem.training_summary.size), problem.training_summary.fingerprint


def _kept(answer: Answer) -> Record:
    arrays = {"tags": answer.tags, "probabilities": answer.probabilities}
    return {name: None if array is None else array.tolist() for name, array in arrays.items()}


def _draw(problem: Problem, game: Game, answer: Answer) -> Record:
    """A game as it can be shown again when its plugin is gone."""
    solution = problem.test.key.get(game.id)
    drawings = map(problem.draw, game.board.elements)
    return {
        "board": list(zip(drawings, game.board.tags.tolist(), strict=True)),
        "truth": solution.explanation if solution else None,
        "found": answer.explanation,
        "rivals": [(rival.explanation, rival.hits) for rival in answer.rivals[:RIVALS]],
    } | ({"transcript": list(map(asdict, answer.transcript))} if answer.transcript else {})
