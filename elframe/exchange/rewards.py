"""A verifiable reward, for training a model to explain."""

import json
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from elframe import bits
from elframe.data.parsing import read_tags
from elframe.elements import Elements
from elframe.environment import Environment
from elframe.errors import ElframeError
from elframe.experiment.config import Config, read_name
from elframe.experiment.marking import undressed
from elframe.experiment.problem import Problem
from elframe.records import Game, Observations, Phenomenon, Solution
from elframe.semantics import Semantics


def reward(
    env: str | Environment | Problem,
    game: Game | Phenomenon | Solution | Mapping[str, Any] | str,
    explanation: str | None,
    **settings: Any,
) -> float:
    """1 if the explanation, which may be a whole reply, means what the game's does, and else 0.

    A game may be given by its id, or as a line of an export. `settings`, the fields of `Config`,
    say which benchmark it is from; they can be left out if its board allows just one meaning.
    """
    if isinstance(env, Problem) and settings:
        raise ElframeError("A Problem has its settings already. Leave them out.")
    problem = env if isinstance(env, Problem) else _problem(env, json.dumps(settings, default=str))
    semantics, truth = problem.semantics, _truth(problem, game)
    if semantics.meaning(truth) is None:
        raise ElframeError(f"The game's explanation {truth!r} is not one of this environment.")
    if not isinstance(explanation, str | None):
        raise ElframeError(f"An explanation is text, and not {type(explanation).__name__}.")
    found = undressed(explanation or "", semantics.environment.language, problem.naming)
    return float(found is not None and semantics.equivalent(found, truth))


@lru_cache(maxsize=4)
def _problem(env: str | Environment, settings: str) -> Problem:
    named, given = read_name(env, "env"), json.loads(settings)
    options = named["options"] | given.get("options", {})
    return Problem(Config.of(**named | given | {"options": options}))


def _truth(problem: Problem, game: object) -> str:
    match game:
        case Phenomenon(explanation=str(truth)) | Solution(explanation=str(truth)):
            return truth
        case {"explanation": str(truth)}:
            return problem.naming.reveal(truth)
        case str(name) | Game(id=name) | {"id": name} if _keyed(problem, name):
            return _keyed(problem, name)
        case Game(board=board):
            return _only_meaning(problem, board)
        case {"observations": [_, *_] as pairs}:
            elements = Elements.of(problem.parser.element(element) for element, _ in pairs)
            return _only_meaning(problem, Observations(elements, read_tags([t for _, t in pairs])))
        case str(name) | {"id": name}:
            raise ElframeError(f"No game has the id {name!r}. Give its settings, such as --seed.")
    raise ElframeError(f"Expected a game, its id or its record, and not {type(game).__name__}.")


def _keyed(problem: Problem, name: object) -> str:
    solution = problem.test.key.get(str(name))
    return (solution and solution.explanation) or ""


def _only_meaning(problem: Problem, board: Observations) -> str:
    semantics, advice = problem.semantics, "Give its settings, such as --seed."
    if not isinstance(semantics, Semantics):
        raise ElframeError(f"The game is not in this benchmark. {advice}")
    disagreements = bits.disagree(semantics.columns(board.elements), board.tags)
    fitting = bits.empty_columns(disagreements, len(semantics.members))
    if len(fitting) != 1:
        raise ElframeError(
            f"The game is not in this benchmark, and {len(fitting):,} meanings fit its board. "
            + advice
        )
    return semantics.members[int(fitting[0])][0]
