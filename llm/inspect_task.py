"""The Inspect task `elframe/explain`."""

from typing import Any

from inspect_ai import Task, task
from inspect_ai.dataset import Sample
from inspect_ai.scorer import (
    CORRECT,
    INCORRECT,
    NOANSWER,
    Score,
    Scorer,
    Target,
    accuracy,
    scorer,
    stderr,
)
from inspect_ai.solver import TaskState, generate

from .exam import Exam
from .replies import UNREADABLE, fault_of


def _by_meaning(exam: Exam) -> Scorer:
    @scorer(metrics=[accuracy(), stderr()])
    def meaning() -> Scorer:
        async def score(state: TaskState, target: Target) -> Score:
            text = state.output.completion
            stop = state.output.stop_reason if state.output.choices else None
            cut_off = stop in ("max_tokens", "model_length")
            fault = fault_of(text, refused=stop == "content_filter", cut_off=cut_off)
            if fault or (found := exam.read(text)) is None:
                return Score(value=NOANSWER, metadata={"fault": fault or UNREADABLE})
            right = exam.problem.semantics.equivalent(found, target.text)
            return Score(value=CORRECT if right else INCORRECT, answer=found)

        return score

    return meaning()


def explain(env: str = "odeen", games: int | None = None, **settings: Any) -> Task:
    """Find the explanation of each board. Its accuracy is elframe's R-Acc."""
    exam = Exam(env, settings | {"games": games})
    samples = [
        Sample(exam.prompt(game.board), target=exam.truth(game), id=game.id) for game in exam.games
    ]
    return Task(dataset=samples, solver=generate(), scorer=_by_meaning(exam))


# Inspect names a task after the package of its function, and users know this one as elframe.
explain.__module__ = "elframe"
explain = task(explain)
