"""Plays ReSyn's games, beside ReSyn's own answers, grex and AALpy.

python benchmarks/outside/resyn.py PATH/TO/set2regex_resyn.pkl
"""

import argparse
import sys
from collections.abc import Sequence
from math import sqrt
from pathlib import Path
from typing import Any

import numpy as np
import resyn_peers
from common import add_solver_options, plain_errors, play, print_table, solver_settings, write_games
from resyn_data import PARTS, PublishedGame, read_games

from elframe import Comparison, ElframeError, Run
from elframe.arrays import Floats
from elframe_cli.render.formats import print_markdown

LOGGED = "ReSyn, as logged"


def matthews_correlation(predicted: Sequence[bool], true: Sequence[bool]) -> float:
    """It is 0 where either side has one tag only."""
    cells = 2 * np.array(true) + np.array(predicted)
    (tn, fp), (fn, tp) = np.bincount(cells, minlength=4).reshape(2, 2).tolist()
    spread = sqrt((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn))
    return (tp * tn - fp * fn) / spread if spread else 0.0


def scores(run: Run, games: Sequence[PublishedGame]) -> Floats:
    """`[games, 2]`: whether all queries were right, and the correlation. No answer scores 0."""
    answers = ((run.answers[game.id]["tags"], game.tags) for game in games)
    return np.array(
        [(tags == true, matthews_correlation(tags, true) if tags else 0) for tags, true in answers],
        dtype=float,
    )


def lead(ours: Floats, theirs: Floats) -> str:
    """The mean difference in correlation, with a 95% interval by the paired bootstrap."""
    gaps = ours[:, 1] - theirs[:, 1]
    means = np.random.default_rng(0).choice(gaps, (2000, len(gaps))).mean(axis=1)
    low, high = np.quantile(means, (0.025, 0.975))
    return f"{gaps.mean():+.3f} [{low:+.3f}, {high:+.3f}]"


def report(by_source: dict[str, list[PublishedGame]], name: str, settings: dict[str, Any]) -> None:
    runs, cells, details = list[Run](), dict[str, list[str]](), []
    for source, games in by_source.items():
        folder = write_games(
            f"{name}-{source}",
            ({"id": g.id, "observations": g.board, "queries": g.queries} for g in games),
            ({"id": g.id, "answers": g.tags} for g in games),
        )
        run, seconds = play(folder, settings)
        peers = [resyn_peers.score(*p, games, folder) for p in resyn_peers.installed().items()]
        runs += [run, *peers]
        ours = scores(run, games)
        logged = np.array([(g.their_all_right, g.their_correlation) for g in games])
        rows = {"elframe": ours, LOGGED: logged} | {p.record.label: scores(p, games) for p in peers}
        for label, values in rows.items():
            cells.setdefault(label, []).append("{:.3f} / {:.3f}".format(*values.mean(axis=0)))
        alone = (ours[:, 0] > logged[:, 0]).sum(), (ours[:, 0] < logged[:, 0]).sum()
        time = "stored" if seconds is None else f"{seconds:.3f}"
        details.append([source, len(games), *alone, lead(ours, logged), run.record.seen, time])
    print_markdown(Comparison(runs), ["all_tags_right", "balanced_acc", "answered"])
    print(f"\nelframe is {run.record.label}, given: {', '.join(run.record.given) or 'nothing'}.\n")
    header = ["All queries right / mean correlation", *by_source]
    print_table(header, ([label, *row] for label, row in cells.items()))
    paired = "Only elframe right", "Only ReSyn right", "Lead in correlation"
    print_table(["Source", "Games", *paired, "Seen in training", "CPU seconds a game"], details)


def main(words: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("path", type=Path, help="the authors' set2regex_resyn.pkl")
    parser.add_argument("--part", choices=PARTS, default=PARTS[0])
    parser.add_argument("--games", type=int, metavar="N", help="only the first N of each source")
    add_solver_options(parser)
    arguments = parser.parse_args(words)
    if arguments.games is not None and arguments.games < 1:
        parser.error("--games must be at least 1.")
    if not (arguments.load or arguments.solver):
        arguments.generator = arguments.generator or "patterns"
        arguments.interpreter = arguments.interpreter or "exact"
    if len(resyn_peers.installed()) < 3:
        print("For every peer's row: pip install grex aalpy", file=sys.stderr)
    with plain_errors():
        if not (by_source := read_games(arguments.path, arguments.part)):
            raise ElframeError(f"{arguments.path} has no games of the {arguments.part} part.")
        chosen = {source: games[: arguments.games] for source, games in by_source.items()}
        report(chosen, f"resyn-{arguments.part}", solver_settings("regex", arguments))


if __name__ == "__main__":
    main()
