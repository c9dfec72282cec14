"""Scoring a set of answers, and writing down everything that a reader of the scores needs."""

from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from secrets import token_hex
from time import perf_counter

from attrs import evolve

from elframe.evaluation.intervals import GameScore, by_kind, summarise
from elframe.evaluation.metrics import METRICS, measure
from elframe.evaluation.runs import Run, save_run
from elframe.hashing import digest
from elframe.jsonl import Record
from elframe.records import Answer, Game, Observations

from .problem import Problem
from .provenance import run_key
from .solving import Outcome

RIVALS = 5


def record(
    problem: Problem,
    games: Sequence[Game],
    outcomes: Sequence[Outcome],
    facts: Record,
    *,
    label: str,
    given: Sequence[str],
    started: float | None = None,
    fit_seconds: float | None = None,
    notes: Sequence[str] = (),
    boards: Mapping[str, Observations] | None = None,
) -> Run:
    """Stores a run. `facts` are its provenance; answers from elsewhere come with no times.

    `boards` are what an active solver saw in place of the games' own, which still pair the runs.
    """
    benchmark, config = problem.benchmark, problem.config
    scores = score_games(problem, games, outcomes)
    if boards:
        games = [evolve(game, board=boards.get(game.id, game.board)) for game in games]
        scores = [evolve(s, board=len(game.board)) for s, game in zip(scores, games, strict=True)]
    whole = summarise(scores)
    held_out = [score for score in scores if score.held_out]
    cost: Counter[str] = Counter()
    for outcome in outcomes:
        cost.update(outcome.answer.cost)
    drawn = [_draw(problem, g, outcome.answer) for g, outcome in zip(games, outcomes, strict=True)]
    seconds = {"fit": fit_seconds, "solve": None, "total": None}
    if started is not None:
        seconds |= {"solve": sum(o.seconds for o in outcomes), "total": perf_counter() - started}
    if config.split == "validation":
        notes = ["These are the validation games, and not the test games.", *notes]
    summary = {
        "id": token_hex(4),
        "key": run_key(facts),
        "created": datetime.now(UTC).isoformat(),
        "env": config.env,
        "solver": config.solver,
        "seed": config.seed,
        "problem": config.problem,
        "label": label,
        "training": problem.training_summary.size,
        "games": len(games),
        "errors": sum(score.error is not None for score in scores),
        "fingerprints": {
            "training": problem.training_summary.fingerprint,
            "games": digest([score.content for score in scores]),
        },
        "given": list(given),
        "metrics": {metric: whole[metric] for metric in METRICS},
        "intervals": whole["intervals"],
        "by_kind": {kind: summarise(part) for kind, part in by_kind(scores).items()},
        "held_out": summarise(held_out) if held_out else None,
        "seconds": seconds,
        "cost": {name: count / len(games) for name, count in sorted(cost.items())},
        "notes": [*benchmark.notes, *notes],
        **facts,
    }
    return save_run(summary, scores, drawn)


def score_games(
    problem: Problem, games: Sequence[Game], outcomes: Sequence[Outcome]
) -> list[GameScore]:
    key = problem.benchmark.key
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
            )
        )
    return scores


def _draw(problem: Problem, game: Game, answer: Answer) -> Record:
    """A game as it can be shown again when its plugin is gone."""
    solution = problem.benchmark.key.get(game.id)
    drawings = map(problem.draw, game.board.elements)
    return {
        "board": list(zip(drawings, game.board.tags.tolist(), strict=True)),
        "truth": solution.explanation if solution else None,
        "found": answer.explanation,
        "rivals": [(rival.explanation, rival.hits) for rival in answer.rivals[:RIVALS]],
    }
