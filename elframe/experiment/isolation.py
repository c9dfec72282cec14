"""The screen between a solver and the world: all that passes it is renamed and stripped."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from pathlib import Path

from attrs import evolve

from elframe.arrays import Bits, Bools, Floats
from elframe.elements import Elements
from elframe.interfaces import Interpreter, Solver
from elframe.records import Answer, Conjecture, Game, Observations, TrainingSet
from elframe.semantics import MAX_RULES

from .scrambling import Naming


class Translated(Interpreter):
    """An interpreter that is spoken to in other names than its own."""

    def __init__(
        self,
        interpreter: Interpreter,
        explanation: Callable[[str], str],
        elements: Callable[[Elements], Elements],
    ) -> None:
        self._inner, self._elements = interpreter, elements
        # A solver may ask about the whole rule list for every game.
        self._explanation = lru_cache(maxsize=2 * MAX_RULES)(explanation)

    def probabilities(self, explanations: Sequence[str], elements: Elements) -> Floats:
        return self._inner.probabilities(*self._translate(explanations, elements))

    def tag(self, explanations: Sequence[str], elements: Elements) -> Bools:
        return self._inner.tag(*self._translate(explanations, elements))

    def bits(self, explanations: Sequence[str], elements: Elements) -> Bits:
        return self._inner.bits(*self._translate(explanations, elements))

    def knows(self, word: str) -> bool:
        return self._inner.knows(self._explanation(word))

    def _translate(self, texts: Sequence[str], elements: Elements) -> tuple[list[str], Elements]:
        return list(map(self._explanation, texts)), self._elements(elements)


class IsolatedSolver(Solver):
    """A plugin's solver, which its callers address in the real names."""

    def __init__(self, solver: Solver, naming: Naming) -> None:
        self._inner, self._naming = solver, naming

    def has(self, method: str) -> bool:
        """Whether the solver has its own version of an optional method."""
        return getattr(type(self._inner), method) is not getattr(Solver, method)

    def fit(self, training: TrainingSet) -> None:
        self._inner.fit(hide_training(training, self._naming))
        self._expose_interpreter()

    def solve(self, games: Sequence[Game]) -> Iterator[Answer]:
        # Named afresh by content, as a user's own ids might give the rules away.
        hidden = [hide_game(Game(game.board, game.queries), self._naming) for game in games]
        return map(self._reveal, self._inner.solve(hidden))

    def explain(self, board: Observations) -> Answer:
        return self._reveal(self._inner.explain(_hide(board, self._naming)))

    def ask(self, board: Observations, candidates: Elements) -> int | None:
        return self._inner.ask(_hide(board, self._naming), self._naming.hide_elements(candidates))

    def save(self, folder: Path) -> None:
        self._inner.save(folder)

    def load(self, folder: Path) -> None:
        self._inner.load(folder)
        self._expose_interpreter()

    def _expose_interpreter(self) -> None:
        if (inner := self._inner.interpreter) is not None:
            self.interpreter = Translated(inner, self._naming.hide, self._naming.hide_elements)

    def _reveal(self, answer: Answer) -> Answer:
        reveal = self._naming.reveal
        return evolve(
            answer,
            explanation=answer.explanation and reveal(answer.explanation),
            rivals=tuple(Conjecture(reveal(r.explanation), int(r.hits)) for r in answer.rivals),
        )


def hide_training(training: TrainingSet, naming: Naming) -> TrainingSet:
    explanations = [naming.hide(text) for text in training.explanations]
    observations = _hide(training.observations, naming)
    return TrainingSet.of(explanations, training.sizes, observations, training.ordered)


def hide_game(game: Game, naming: Naming) -> Game:
    """The id stays, so that scrambled and plain runs can be paired."""
    return Game(_hide(game.board, naming), naming.hide_elements(game.queries), game.id)


def _hide(observations: Observations, naming: Naming) -> Observations:
    return Observations(naming.hide_elements(observations.elements), observations.tags.copy())
