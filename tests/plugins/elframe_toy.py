"""A whole plugin for tests: a tiny environment, and solvers that need no networks."""

import json
import os
import time
from pathlib import Path

import numpy as np
from attrs import frozen, validators

from elframe import (
    Answer,
    Conjecture,
    Environment,
    EnvironmentSpec,
    ExactInterpreter,
    Glyph,
    Grammar,
    Interpreter,
    InterpreterSpec,
    Sequences,
    Solver,
    SolverSpec,
    hookimpl,
    option,
)

BEADS = {"r": ("red",), "g": ("green",), "b": ("blue",)}
PLACES = {"first": 0, "second": 1, "third": 2, "last": -1}
GRAMMAR = """
start: clause | clause ("and" | "or") clause
clause: ("first" | "second" | "third" | "last") ("is" | "isnt") ("red" | "green" | "blue")
"""


@frozen
class ToyOptions:
    length: int = option(4, "Beads in a row", validator=validators.ge(4))


class ToyInterpreter(ExactInterpreter):
    def __init__(self, language):
        self._language, self._rules = language, set(language.enumerate(10_000))

    def tag(self, explanations, elements):
        has = {colour: elements.has(colour) for (colour,) in BEADS.values()}

        def holds(place, verb, colour, connective=None, *rest):
            tags = has[colour][:, PLACES[place]] == (verb == "is")
            if connective is None:
                return tags
            return tags & holds(*rest) if connective == "and" else tags | holds(*rest)

        for explanation in set(explanations) - self._rules:
            self._language.parse(explanation)
        return np.array([holds(*explanation.split()) for explanation in explanations])


def build(options=ToyOptions()):
    glyphs = {bead: Glyph("●", colour) for bead, (colour,) in BEADS.items()}
    language = Grammar(GRAMMAR)
    return Environment(
        Sequences(BEADS, options.length, attributes=BEADS, glyphs=glyphs),
        language,
        ToyInterpreter(language),
        kind=lambda rule: "either" if " or " in rule else "both",
        is_held_out=lambda rule: "last isnt blue" in rule,
    )


def borrow_interpreter(environment, seed):
    return environment.interpreter


class Memory(Interpreter):
    """Repeats the training tags, guesses false elsewhere, and abstains on other explanations."""

    def __init__(self, training):
        self._words = training.words
        self._true = {
            p.explanation: set(p.observations.elements[p.observations.tags])
            for p in training.phenomena
        }

    def probabilities(self, explanations, elements):
        rows, true = list(elements), self._true
        table = [[row in true[e] if e in true else np.nan for row in rows] for e in explanations]
        return np.array(table, dtype=np.float32)

    def knows(self, word):
        return word in self._words


class Search(Solver):
    """Tries the rule list if it is given one, and else the training rules."""

    def __init__(self, setup):
        self.setup = setup

    def fit(self, training):
        self.interpreter = self.setup.interpreter or Memory(training)
        self.rules = self.setup.rules or training.explanations[: self.setup.conjectures]

    def save(self, folder):
        (folder / "rules.json").write_text(json.dumps(self.rules))

    def load(self, folder):
        self.interpreter = self.setup.interpreter
        self.rules = json.loads((folder / "rules.json").read_text())

    def solve(self, games):
        for game in games:
            chances = self.interpreter.probabilities(self.rules, game.board.elements)
            hits = (chances == game.board.tags).sum(axis=1)
            order = np.argsort(-hits, kind="stable")[:4]
            best, *rivals = (Conjecture(self.rules[i], hits[i]) for i in order)
            cost = {"conjectures": len(self.rules), "interpreter": len(self.rules) + 1}
            if self.setup.strict and best.hits < len(game.board):
                yield Answer(rivals=(best, *rivals), cost=cost)
            else:
                [tags] = self.interpreter.tag([best.explanation], game.queries)
                yield Answer(tags, best.explanation, best.hits, tuple(rivals), order[0] + 1, cost)


@frozen
class GuessOptions:
    noise: float = option(0.0, "The share of tags to flip")
    broken: tuple[str, ...] = option((), "Ids of games on which to raise")
    crash: bool = option(False, "End the process instead of fitting")
    gate: str = option("", "A folder. Halfway, write the process id beside it and wait for it")


class Guess(Solver):
    """Gives every query the board's commoner tag, and no explanation."""

    def __init__(self, setup):
        self.options, self.seed = setup.options, setup.seed

    def fit(self, training):
        if self.options.crash:
            os._exit(3)

    def solve(self, games):
        # All at once, as a solver that batches would.
        for game in games:
            if game.id in self.options.broken:
                raise RuntimeError(f"cannot solve {game.id}")
        for position, game in enumerate(games):
            if self.options.gate and position == len(games) // 2:
                Path(f"{self.options.gate}.{os.getpid()}").touch()
                while not Path(self.options.gate).exists():
                    time.sleep(0.02)
            random = np.random.default_rng([self.seed, *game.id.encode()])
            flipped = random.random(len(game.queries)) < self.options.noise
            yield Answer(flipped ^ (game.board.tags.mean() > 0.5))


@hookimpl
def elframe_environments():
    return [EnvironmentSpec("toy", "Four beads", "elframe_toy:build", options=ToyOptions)]


@hookimpl
def elframe_solvers():
    search = "elframe_toy:Search"
    return [
        SolverSpec("search", "Tries every rule", search, takes_interpreter=True, needs_rules=True),
        SolverSpec("recall", "Tries the training rules", search, takes_interpreter=True),
        SolverSpec("guess", "The commoner tag", "elframe_toy:Guess", options=GuessOptions),
    ]


@hookimpl
def elframe_interpreters():
    target = "elframe_toy:borrow_interpreter"
    return [InterpreterSpec("borrowed", "Exact", target, environment="toy", given=("syntax",))]
