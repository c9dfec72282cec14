"""Tables 4 and 5: what it costs to tag a game's queries, and to give only its rule."""

from time import perf_counter

from common import LARGEST, beside, model, sweep, table

from elframe import Game, Solver

# The paper's seconds on a GPU with its NRS, and its seconds with its R-Acc.
PAPER = {
    "exhaustive": ((47.9, 0.99), (47.8, 0.99)),
    "crn": ((0.79, 0.81), (0.72, 0.77)),
    "crn:conjectures=10": ((0.43, 0.35), (0.35, 0.35)),
    "emp-c": ((0.15, 0.35), (0.10, 0.07)),
    "emp-c:beams=10": (None, (0.10, 0.07)),
    "emp-c:beams=300": (None, (0.41, 0.07)),
}
TIMED_GAMES = 256


def cost() -> None:
    """The times are taken one solver after another, on all cores."""
    runs, tagging, naming = sweep(list(PAPER), LARGEST), [], []
    for solver, (with_tags, rule_alone) in PAPER.items():
        run, trained = runs[solver, LARGEST], model(LARGEST, solver=solver)
        games = trained.problem.benchmark.games[:TIMED_GAMES]
        calls = {"generator": 0} | run.summary["cost"]
        beams = f"{calls['generator']:,.0f}"
        if with_tags:
            tags = f"{calls.get('interpreter') or calls['tagger']:,.0f}"
            time = _time(trained.solver, games, with_tags[0])
            score = beside(run.metrics["nrs"], with_tags[1])
            tagging.append([f"`{solver}`", beams, tags, time, score])
        bare = [Game(game.board, game.queries[:0]) for game in games]
        tags = f"{max(0, calls.get('interpreter', 0) - len(games[0].queries)):,.0f}"
        time = _time(trained.solver, bare, rule_alone[0])
        naming.append(
            [f"`{solver}`", beams, tags, time, beside(run.metrics["r_acc"], rule_alone[1])]
        )
    table(["With tags", "Beams", "Elements tagged", "A game (ms)", "NRS"], tagging)
    table(["The rule alone", "Beams", "Elements tagged", "A game (ms)", "R-Acc"], naming)


def _time(solver: Solver, games: list[Game], paper_seconds: float) -> str:
    start = perf_counter()
    list(solver.solve(games))
    return f"{1000 * (perf_counter() - start) / len(games):.1f} ({1000 * paper_seconds:,.0f})"
