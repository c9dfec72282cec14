"""Why games were lost. No part of a solver is asked about a true explanation for this."""

from collections.abc import Sequence

import numpy as np

from elframe.hashing import stream
from elframe.interfaces import Interpreter
from elframe.records import Answer, Game, TrainingSet
from elframe.search.criticism import hits

from .problem import Problem

_RULES, _OBSERVATIONS = 100, 100


def cause_of_failure(problem: Problem, game: Game, answer: Answer) -> str | None:
    """One of `CAUSES`, or None if the game is wholly right or has no key."""
    if (solution := problem.test.key.get(game.id)) is None:
        return None
    if answer.tags is None and answer.transcript and (fault := answer.transcript[-1].fault):
        return fault
    truth, found, environment = solution.explanation, answer.explanation, problem.environment
    right = answer.tags is not None and np.array_equal(answer.tags, solution.tags)
    same = found == truth
    if environment and truth and found and not same:
        same = problem.semantics.equivalent(found, truth)
    if right and (same or not (environment and truth and found)):
        return None
    if not found and not answer.tried:
        return "unknown" if answer.tags is None else "wrong tags"
    if truth and same:
        return "misread"
    if not (environment and truth):
        if truth in answer.tried:
            return "lost to a rival" if answer.hits == len(game.board) else "misread"
        return "lost to a rival" if answer.hits == len(game.board) else "never conjectured"

    def best(explanations: Sequence[str]) -> int:
        chances = environment.interpreter.probabilities(explanations, game.board.elements)
        return int(hits(chances, game.board.tags).sum(axis=1).max())

    needed = best([truth])
    if found and best([found]) >= needed:
        return "lost to a rival"
    passed_wrongly = found and answer.hits is not None and answer.hits >= needed
    if passed_wrongly or (answer.tried and best(answer.tried) >= needed):
        return "misread"
    return "never conjectured"


def training_accuracy(interpreter: Interpreter, training: TrainingSet) -> float:
    """The share of right tags in a sample of the training data."""
    rows = stream("training accuracy").permutation(len(training.phenomena))[:_RULES]
    sample = [training.phenomena[row] for row in rows]
    shown = [phenomenon.observations[:_OBSERVATIONS] for phenomenon in sample]
    questions = [([p.explanation], o.elements) for p, o in zip(sample, shown, strict=True)]
    readings = zip(interpreter.each(questions), shown, strict=True)
    return float(np.concatenate([hits(chances, o.tags)[0] for chances, o in readings]).mean())
