"""Scoring a set of answers, and writing down everything that a reader of the scores needs."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from datetime import UTC, datetime
from secrets import token_hex

from attrs import asdict, evolve, field, frozen

from elframe.evaluation.intervals import GameScore, by_kind, summarise
from elframe.evaluation.metrics import METRICS, measure
from elframe.evaluation.record import Fingerprints, Provenance, RunRecord, Seconds, TrainingSize
from elframe.evaluation.runs import Run, save_run
from elframe.hashing import digest
from elframe.jsonl import Record
from elframe.records import Answer, Benchmark, FitReport, Game, Observations

from .problem import Problem
from .solving import Outcome

RIVALS = 5


@frozen(kw_only=True)
class Entrant:
    """Whoever gave the answers."""

    label: str
    given: Sequence[str]
    trained: bool
    """Whether it had the training data."""
    fit: dict[str, FitReport] = field(factory=dict)
    training_accuracy: float | None = None
    files: dict[str, str] = field(factory=dict)
    notes: Sequence[str] = ()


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
    config, games = problem.config, benchmark.games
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
    notes = [*benchmark.notes, *entrant.notes]
    if config.split == "validation":
        notes.append("These are the validation games, and not the test games.")
    training = problem.training_summary if entrant.trained else None
    stored = RunRecord(
        id=token_hex(4),
        key=facts.key_without(),
        created=datetime.now(UTC).isoformat(),
        env=facts.config["env"],
        solver=facts.config["solver"],
        seed=config.seed,
        problem=problem.plan.problem_label,
        label=entrant.label,
        training=TrainingSize(**training.size) if training else TrainingSize(*problem.unbuilt_size),
        games=len(games),
        errors=sum(score.error is not None for score in scores),
        fingerprints=Fingerprints(
            training.fingerprint if training else None, digest([score.content for score in scores])
        ),
        given=list(entrant.given),
        metrics={metric: whole[metric] for metric in METRICS},
        intervals=whole["intervals"],
        counts=whole["counts"],
        by_kind={kind: summarise(part) for kind, part in by_kind(scores).items()},
        held_out=summarise(held_out) if held_out else None,
        cost={name: amount / len(games) for name, amount in sorted(cost.items())},
        notes=notes,
        fit=entrant.fit,
        training_accuracy=entrant.training_accuracy,
        files=entrant.files,
        seconds=seconds(),
        **asdict(facts),
    )
    return save_run(stored, scores, drawn, problem.progress)


def score_games(
    problem: Problem, games: Sequence[Game], outcomes: Sequence[Outcome]
) -> list[GameScore]:
    key = problem.test.key
    semantics = problem.semantics if problem.environment and key else None
    answers = [outcome.answer for outcome in outcomes if outcome.answer.tags is not None]
    # A solver that tags and never explains has no R-Acc, which is not the same as 0.
    explains = not answers or any(answer.explanation for answer in answers)
    scores = []
    for game, outcome in zip(games, outcomes, strict=True):
        solution = key.get(game.id)
        values = measure(game, outcome.answer, solution, semantics)
        scores.append(
            GameScore(
                id=game.id,
                content=Game(game.board, game.queries).id,
                kind=solution.kind if solution else None,
                held_out=bool(solution and solution.held_out),
                board=len(game.board),
                queries=len(game.queries),
                values={m: value for m, value in values.items() if explains or m != "r_acc"},
                hits=outcome.answer.hits,
                rank=outcome.answer.rank,
                error=outcome.error,
                cause=outcome.cause,
            )
        )
    return scores


def _draw(problem: Problem, game: Game, answer: Answer) -> Record:
    """A game as it can be shown again when its plugin is gone."""
    solution = problem.test.key.get(game.id)
    drawings = map(problem.draw, game.board.elements)
    return {
        "board": list(zip(drawings, game.board.tags.tolist(), strict=True)),
        "truth": solution.explanation if solution else None,
        "found": answer.explanation,
        "rivals": [(rival.explanation, rival.hits) for rival in answer.rivals[:RIVALS]],
    }
