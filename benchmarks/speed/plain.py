"""Times the core on Odeen beside plain implementations of the definitions.

The plain ones run on a sample, must agree with ours there, and are scaled up to the whole job.
"""

import numpy as np
from clock import clock

from elframe import Answer, Config, Element, Problem, bits
from elframe.experiment.results import score_games
from elframe.experiment.solving import Outcome
from elframe.semantics import Semantics

REPEATS = 3


def report(step: str, ours: float, plain: float) -> None:
    print(f"| {step} | {ours:.2f} | {plain:,.0f} |")


def plain_holds(rule: str, structure: Element) -> bool:
    """One rule on one structure, straight from the definitions."""
    for connective, combine in ((" and ", all), (" or ", any)):
        if connective in rule:
            return combine(plain_holds(clause, structure) for clause in rule.split(connective))
    bound, number, *words = rule.replace("zero", "exactly 0").split()
    relations = {
        "touching": lambda at, others: bool({at - 1, at + 1} & others),
        "surrounded_by": lambda at, others: {at - 1, at + 1} <= others,
        "at_the_right_of": lambda at, others: any(other < at for other in others),
        "at_the_left_of": lambda at, others: any(other > at for other in others),
    }

    def places(description: list[str]) -> set[int]:
        return {at for at, piece in enumerate(structure) if set(description) <= set(piece)}

    cut = next((at for at, word in enumerate(words) if word in relations), len(words))
    counted = places(words[:cut])
    if cut < len(words):
        counted = {at for at in counted if relations[words[cut]](at, places(words[cut + 1 :]))}
    excess = len(counted) - int(number)
    return {"at_least": excess >= 0, "exactly": excess == 0, "at_most": excess <= 0}[bound]


def time_tags(semantics: Semantics) -> None:
    rules, structures = semantics.rules, semantics.elements
    ours, packed = clock(lambda: semantics.environment.interpreter.bits(rules, structures), REPEATS)
    rows, columns = np.arange(0, len(rules), 101), np.arange(0, len(structures), 997)
    sample = list(structures[columns])
    plain, tags = clock(lambda: [[plain_holds(rules[r], s) for s in sample] for r in rows])
    assert np.array_equal(tags, bits.pick(packed[rows], columns))
    report("All tags of all rules", ours, plain * len(rules) * len(structures) / np.size(tags))


def time_scoring(problem: Problem, noise: float) -> None:
    games, key, semantics = problem.benchmark.games, problem.benchmark.key, problem.semantics
    random = np.random.default_rng(0)
    guesses = [key[game.id].tags ^ (random.random(len(game.queries)) < noise) for game in games]
    outcomes = [Outcome(Answer(tags, semantics.rules[0])) for tags in guesses]
    ours, scores = clock(lambda: score_games(problem, games, outcomes), REPEATS)

    def plain_nrs(position: int) -> bool:
        truth, guess = key[games[position].id].tags, guesses[position]
        table = bits.pick(semantics.by_class, semantics.locate(games[position].queries))
        others = table[(table != truth).any(axis=1)]
        return bool((truth != guess).sum() < (others != guess).sum(axis=1).min())

    sample = range(0, len(games), 100)
    plain, wins = clock(lambda: list(map(plain_nrs, sample)))
    assert wins == [scores[position].values["nrs"] for position in sample]
    report(f"Scoring all games, {noise:.0%} of tags wrong", ours, plain * len(games) / len(sample))


def main() -> None:
    print("| Odeen | elframe (s) | Plain (s) |\n|---|---|---|")
    problem = Problem(Config(env="odeen"))
    time_tags(problem.semantics)
    for noise in (0, 0.1):
        time_scoring(problem, noise)


if __name__ == "__main__":
    main()
