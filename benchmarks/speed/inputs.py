"""Writes the files that the cases read into the current folder, and prints what else they need.

python inputs.py [ENVIRONMENT]
"""

import json
import sys
from pathlib import Path

import numpy as np
from cases import BOARDS, GAMES, LINES, QUERIES

from elframe import Config, Elements, Problem
from elframe.hashing import stream
from elframe.jsonl import write_lines
from elframe_peano.logic.random_sentences import universal_sentence

random = stream("speed")


def write_sentences() -> None:
    for lines in LINES:
        sentences = [universal_sentence(random) for _ in range(lines)]
        Path(f"sentences-{lines}.txt").write_text("\n".join(sentences), encoding="utf-8")


def write_answers(problem: Problem) -> None:
    """With a tenth of the tags wrong, which is the slow case for the nearest rule."""
    answers = []
    for name, solution in problem.benchmark.key.items():
        tags = solution.tags ^ (random.rand(len(solution.tags)) < 0.1)
        answers.append({"id": name, "explanation": solution.explanation, "tags": tags.tolist()})
    write_lines(Path("answers.jsonl"), answers)


def write_games(problem: Problem, rows: int, queries: int) -> None:
    """The benchmark's first games, with boards and queries cut or filled up to these sizes."""
    games, key, universe = [], [], problem.universe
    for game in problem.benchmark.games[:GAMES]:
        rule = problem.benchmark.key[game.id].explanation
        elements = Elements.concatenate([game.board.elements, universe.sample(rows, random)])
        elements = Elements.concatenate([elements[:rows], universe.sample(queries, random)])
        [tags] = problem.environment.interpreter.tag([rule], elements).tolist()
        texts = list(map(universe.format, elements))
        board = list(zip(texts[:rows], tags[:rows], strict=True))
        games.append({"id": game.id, "observations": board, "queries": texts[rows:]})
        key.append({"id": game.id, "answers": tags[rows:], "explanation": rule})
    write_lines(Path(f"games-{rows}-{queries}", "test.jsonl"), games)
    write_lines(Path(f"games-{rows}-{queries}", "key.jsonl"), key)
    lines = [f'"{element}",{tag}' for element, tag in games[0]["observations"]]
    Path(f"board-{rows}.csv").write_text("\n".join(["element,tag", *lines]), encoding="utf-8")


def write_problem(env: str) -> None:
    problem = Problem(Config(env=env))
    write_answers(problem)
    for rows in BOARDS:
        write_games(problem, rows, QUERIES[1])
    for queries in QUERIES[::2]:
        write_games(problem, BOARDS[1], queries)
    pool, usual = problem.semantics.elements, problem.training_summary.size["observations"]
    elements = pool[np.resize(random.permutation(len(pool)), LINES[-1])]
    facts = {
        "observations": [usual // 10, usual, min(10 * usual, len(pool))],
        "rule": problem.training_summary.explanations[0],
        "elements": list(map(problem.universe.format, elements)),
    }
    Path("facts.json").write_text(json.dumps(facts), encoding="utf-8")


if __name__ == "__main__":
    if len(sys.argv) == 1:
        write_sentences()
    else:
        if not Path("facts.json").exists():
            write_problem(sys.argv[1])
        print(Path("facts.json").read_text(encoding="utf-8"))
