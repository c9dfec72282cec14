"""Sorts the validation games that `crn` fails by their cause.

python benchmarks/failures.py env=odeen rules=500 observations=100
"""

import sys
from collections import Counter

import numpy as np

from elframe import Answer, Config, Game, Model


def cause(model: Model, game: Game, answer: Answer) -> str:
    truth = model.problem.benchmark.key[game.id].explanation
    class_of = model.problem.semantics.class_of
    if class_of(answer.explanation or "") == class_of(truth):
        return "right"
    [chances] = model.interpreter.probabilities([truth], game.board.elements)
    if not np.where(game.board.tags, chances > 0.5, chances <= 0.5).all():
        return "misread"
    return "lost to a rival" if answer.hits == len(game.board) else "never conjectured"


def main() -> None:
    settings = dict(argument.split("=", 1) for argument in sys.argv[1:])
    model = Model(Config.of(split="validation", **settings))
    games = model.problem.benchmark.games
    answers = zip(games, model.solver.solve(games), strict=True)
    for name, count in Counter(cause(model, *pair) for pair in answers).most_common():
        print(f"{count:5} {name}")


if __name__ == "__main__":
    main()
