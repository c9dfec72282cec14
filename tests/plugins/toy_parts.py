"""Parts for tests, as objects and as a plugin."""

import json

import numpy as np
from attrs import frozen

from elframe import (
    Answer,
    ConjectureGenerator,
    GeneratorSpec,
    Interpreter,
    InterpreterSpec,
    Solver,
    hookimpl,
    option,
)


class Majority(Solver):
    """Has no `fit`."""

    def solve(self, games):
        for game in games:
            yield Answer(np.full(len(game.queries), game.board.tags.mean() > 0.5))


class Remembering:
    """Keeps the training explanations, in a seeded order."""

    def __init__(self, setup=None):
        self.seed, self.rules = setup.seed if setup else 0, None

    def fit(self, training):
        assert self.rules is None, "It was fitted before."
        self.rules = np.random.default_rng(self.seed).permutation(training.explanations).tolist()

    def save(self, folder):
        (folder / "rules.json").write_text(json.dumps(self.rules))

    def load(self, folder):
        self.rules = json.loads((folder / "rules.json").read_text())


class Recaller(Remembering, ConjectureGenerator):
    def propose(self, boards, count):
        return [self.rules[:count] for _ in boards]


class Parity(Remembering, Interpreter):
    """Its meanings rest on what it remembers, and it abstains on all else."""

    def probabilities(self, explanations, elements):
        places = [self.rules.index(e) if e in self.rules else np.nan for e in explanations]
        return np.add.outer(places, [len(set(element)) for element in elements]) % 2


@frozen
class Options:
    most: int = option(1000, "Rules that it lists")


class Lister(ConjectureGenerator):
    """Knows the environment's own words."""

    def __init__(self, environment, seed, options=Options()):
        self.rules = environment.language.enumerate(10_000)[: options.most]

    def propose(self, boards, count):
        return [self.rules[:count] for _ in boards]


@hookimpl
def elframe_generators():
    return [
        GeneratorSpec("recaller", "The training rules", "toy_parts:Recaller"),
        GeneratorSpec("lister", "Rules", "toy_parts:Lister", environment="toy", options=Options),
        GeneratorSpec("bound", "Learns", lambda environment, seed: Recaller(), environment="*"),
    ]


@hookimpl
def elframe_interpreters():
    return [InterpreterSpec("parity", "Nonsense", "toy_parts:Parity")]
