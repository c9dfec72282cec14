"""Times `crn` on Odeen beside the paper's networks, as `--preset paper` builds them.

The paper's would take days to train. Their steps are timed at full size, and their game after some
training on small batches, which is enough for conjectures to take as many words as real ones.
"""

from collections import defaultdict
from pathlib import Path
from statistics import mean, median
from tempfile import TemporaryDirectory
from unittest.mock import patch

from attrs import evolve
from clock import clock

import elframe
from elframe import Config, Model
from elframe_solvers.recipes import PAPER, RECIPES
from elframe_solvers.training.trainer import Trainer

PAPER_GAMES = 10
SCHEDULE = PAPER.tagger.schedule


def time_steps(model: Model) -> dict[str, float]:
    """Trains the model, and returns the median time of a step for each of its parts."""
    times, step = defaultdict(list), Trainer.step

    def timed(trainer: Trainer) -> None:
        times[trainer.name].append(clock(lambda: step(trainer))[0])

    with (
        TemporaryDirectory() as home,
        patch.dict("os.environ", ELFRAME_HOME=home),
        patch.object(Trainer, "step", timed),
    ):
        model.fit()
    return {name: median(found) for name, found in times.items()}


def time_paper(steps: int, batch: int) -> tuple[Model, dict[str, float]]:
    model = Model(Config(env="odeen", preset="paper"))
    schedule = evolve(SCHEDULE, steps=steps, batch=batch, rounds=1)
    tagger = evolve(PAPER.tagger, schedule=schedule)
    brief = evolve(PAPER, evaluators={"transformer": schedule}, tagger=tagger)
    with patch.dict(RECIPES, paper=brief):
        return model, time_steps(model)


def time_game(model: Model, count: int | None = None) -> float:
    games = model.problem.benchmark.games[:count]
    return clock(lambda: list(model.solver.solve(games)))[0] / len(games)


def main() -> None:
    ours = elframe.load("model")
    brief = Model(Config(env="odeen", options={"solver.effort": 0.05}))
    (_, their_steps), (theirs, _) = time_paper(3, SCHEDULE.batch), time_paper(150, 16)
    our_steps, games = time_steps(brief), [time_game(ours), time_game(theirs, PAPER_GAMES)]
    rows = {
        "A step of the interpreter": (our_steps["interpreter"], their_steps["interpreter"]),
        "A step of the generator": (our_steps["generator"], their_steps["conscious empiricist"]),
        "A game": games,
    }
    print("| Odeen | `crn` (ms) | `--preset paper` (ms) | Ratio |\n|---|---|---|---|")
    for name, (fast, slow) in rows.items():
        print(f"| {name} | {1000 * fast:.1f} | {1000 * slow:,.0f} | {slow / fast:.0f} |")
    hours = sum(their_steps.values()) * SCHEDULE.steps / 3600
    print(f"\nAll {SCHEDULE.steps:,} steps of both the paper's networks: {hours:.0f} hours.")
    for name, model in {"our": ours, "their": theirs}.items():
        answers = model.solver.solve(model.problem.benchmark.games[:2])
        words = [len(rival.explanation.split()) for answer in answers for rival in answer.rivals]
        print(f"The mean length of {name} conjectures: {mean(words):.1f} words.")

    board, rule = Path("board-32.csv"), ours.problem.training_summary.explanations[0]
    calls = {"tag": lambda: ours.tag(rule, "a....."), "explain": lambda: ours.explain(board)}
    for name, call in calls.items():
        print(f"A loaded model's `{name}`: {1000 * clock(call, 9)[0]:.1f} ms.")


if __name__ == "__main__":
    main()
