"""What passes between a solver and the world is renamed, and stripped of all but its content."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache

from attrs import evolve

from elframe.arrays import Bits, Bools, Floats
from elframe.elements import Elements
from elframe.errors import ElframeError
from elframe.interfaces import ConjectureGenerator, Interpreter, Solver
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


class TranslatedGenerator(ConjectureGenerator):
    """A generator that knows the real names, for a solver that is shown made-up ones."""

    def __init__(self, generator: ConjectureGenerator, naming: Naming) -> None:
        self._inner, self._naming = generator, naming
        self.convincing_board = generator.convincing_board

    def propose(self, boards: Sequence[Observations], count: int) -> list[Sequence[str]]:
        proposals = self._inner.propose(list(map(self._reveal, boards)), count)
        return [list(map(self._naming.hide, proposed)) for proposed in proposals]

    def revise(self, board: Observations, refuted: Sequence[Conjecture]) -> Sequence[str]:
        real = [evolve(one, explanation=self._naming.reveal(one.explanation)) for one in refuted]
        return list(map(self._naming.hide, self._inner.revise(self._reveal(board), real)))

    def log_prior(self, explanations: Sequence[str]) -> Floats | None:
        return self._inner.log_prior(list(map(self._naming.reveal, explanations)))

    def stages(self, budget: int) -> Sequence[int]:
        return self._inner.stages(budget)

    def cost(self, count: int) -> Mapping[str, float]:
        return self._inner.cost(count)

    def revision_cost(self, count: int) -> Mapping[str, float]:
        return self._inner.revision_cost(count)

    def _reveal(self, board: Observations) -> Observations:
        return evolve(board, elements=self._naming.reveal_elements(board.elements))


class IsolatedSolver(Solver):
    """A fitted solver, which its callers address in the real names."""

    def __init__(self, solver: Solver, naming: Naming) -> None:
        self._inner, self._naming = solver, naming
        self._real = lru_cache(maxsize=2 * MAX_RULES)(naming.reveal)
        if solver.interpreter is not None:
            self.interpreter = Translated(solver.interpreter, naming.hide, naming.hide_elements)

    def solve(self, games: Sequence[Game]) -> Iterator[Answer]:
        # Named afresh by content, as a user's own ids might give the rules away.
        hidden = [hide_game(Game(game.board, game.queries), self._naming) for game in games]
        return map(self._reveal, self._inner.solve(hidden))

    def explain(self, board: Observations) -> Answer:
        return self._reveal(self._inner.explain(_hide(board, self._naming)))

    def ask(self, board: Observations, candidates: Elements) -> int | None:
        return self._inner.ask(_hide(board, self._naming), self._naming.hide_elements(candidates))

    def _reveal(self, answer: Answer) -> Answer:
        if not isinstance(answer, Answer):
            raise ElframeError(
                f"A solver answers with elframe.Answer, not {type(answer).__name__}."
            )
        if type(self._naming) is Naming:
            return answer
        reveal = self._real
        return evolve(
            answer,
            explanation=answer.explanation and reveal(answer.explanation),
            rivals=tuple(Conjecture(reveal(r.explanation), int(r.hits)) for r in answer.rivals),
            tried=list(map(reveal, answer.tried)),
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
