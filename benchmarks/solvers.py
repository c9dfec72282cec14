"""Times `crn` on Odeen beside the paper's networks, as `--preset paper` builds them.

    python benchmarks/solvers.py

The paper's networks would take days to train, so they are timed after one step. That leaves the
cost of a pass as it is, but their conjectures may be longer or shorter than a trained model's.
"""

import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter
from unittest.mock import patch

from attrs import evolve

from elframe import Config, Model, Progress
from elframe_solvers import paper

PAPER_GAMES = 3


class Forecast(Exception):
    """Carries the forecast of training time out, before the training starts."""


class UntilForecast(Progress):
    def note(self, message: str) -> None:
        if message.startswith("Training will take"):
            raise Forecast(message)


def time_games(model: Model, count: int) -> float:
    games, solver = model.problem.benchmark.games[:count], model.solver
    start = perf_counter()
    list(solver.solve(games))
    return (perf_counter() - start) / len(games)


def time_explain(model: Model) -> float:
    """The quickest of three whole commands, start-up included."""
    board, universe = model.problem.benchmark.games[0].board, model.problem.environment.universe
    rows = [f"{universe.format(e)},{t}" for e, t in zip(board.elements, board.tags, strict=True)]
    command = [sys.executable, "-c", "from elframe_cli.main import main; main()", "explain"]
    seconds = []
    with TemporaryDirectory() as scratch:
        path = Path(scratch, "board.csv")
        path.write_text("\n".join(["element,tag", *rows]), encoding="utf-8")
        for _ in range(3):
            start = perf_counter()
            subprocess.check_output([*command, "--env", "odeen", path])
            seconds.append(perf_counter() - start)
    return min(seconds)


def main() -> None:
    fast = Model(Config(env="odeen"))
    ours = time_games(fast, 1132)
    with patch.object(paper, "SCHEDULE", evolve(paper.SCHEDULE, rounds=1)):
        barely = Config(env="odeen", preset="paper", options={"solver.effort": 1e-6})
        theirs = time_games(Model(barely), PAPER_GAMES)
    print(f"A game: {1000 * ours:.1f} ms; with the paper's networks, {theirs:.1f} s")
    print(f"That is {theirs / ours:.0f} times faster")
    print(f"elframe explain: {time_explain(fast):.2f} s")
    try:
        _ = Model(Config(env="odeen", preset="paper"), UntilForecast()).solver
    except Forecast as forecast:
        print(f"With the paper's networks: {forecast}")


if __name__ == "__main__":
    main()
