"""The pattern generator's first proposal on ReSyn's games, beside ReSyn's own logged scores.

python benchmarks/outside/resyn_generator.py PATH/TO/set2regex_resyn.pkl
"""

import argparse
import pickle
from math import sqrt
from pathlib import Path
from time import process_time

import numpy as np
from resyn_data import PARTS, PublishedGame, read_games

from elframe.arrays import Bools
from elframe_regex.interpreter import RegexInterpreter
from elframe_regex.synthesis.generator import PatternGenerator


def matthews_correlation(predicted: Bools, true: Bools) -> float:
    """It is 0 where either side has one tag only."""
    (tn, fp), (fn, tp) = np.bincount(2 * true + predicted, minlength=4).reshape(2, 2).tolist()
    spread = sqrt((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn))
    return (tp * tn - fp * fn) / spread if spread else 0.0


def play(published: PublishedGame) -> tuple[bool, float, float]:
    """Whether all queries were right, the correlation, and the processor's seconds."""
    started = process_time()
    [proposals] = PatternGenerator().propose([published.game.board], 1)
    [tags] = RegexInterpreter().tag(proposals, published.game.queries)
    seconds = process_time() - started
    return bool((tags == published.tags).all()), matthews_correlation(tags, published.tags), seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", type=Path, help="the authors' set2regex_resyn.pkl")
    parser.add_argument("--part", choices=PARTS, default="tuning")
    arguments = parser.parse_args()
    try:
        by_source = read_games(arguments.games, arguments.part)
    except (OSError, EOFError, pickle.UnpicklingError) as error:
        parser.error(f"Cannot read {arguments.games}: {error}")

    print("| Source | Games | elframe | ReSyn | Mean seconds | Most seconds |")
    print("|---|---|---|---|---|---|")
    for source, games in by_source.items():
        right, correlations, seconds = np.array([play(game) for game in games]).T
        theirs = np.mean([(game.their_all_right, game.their_correlation) for game in games], axis=0)
        print(
            f"| {source} | {len(games)} | {right.mean():.3f} / {correlations.mean():.3f} "
            f"| {theirs[0]:.3f} / {theirs[1]:.3f} | {seconds.mean():.2f} | {seconds.max():.2f} |"
        )


if __name__ == "__main__":
    main()
