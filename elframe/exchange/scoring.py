"""Answers that were made elsewhere, scored as a run."""

from os import PathLike

from attrs import evolve

from elframe.arguments import checked
from elframe.data.folders import claim_id, read_answers
from elframe.data.parsing import Parser
from elframe.errors import ElframeError
from elframe.evaluation.runs import Run
from elframe.experiment.config import Config, stem
from elframe.experiment.diagnosis import cause_of_failure
from elframe.experiment.problem import Problem
from elframe.experiment.provenance import provenance
from elframe.experiment.results import Entrant, record
from elframe.experiment.solving import Outcome
from elframe.files import user_path
from elframe.hashing import file_digest
from elframe.jsonl import Record, read_lines
from elframe.plugins.registry import registry
from elframe.plugins.specs import SolverSpec
from elframe.progress import Progress
from elframe.records import Answer, Game
from elframe.search.criticism import hits


@checked
def score(
    predictions: str | PathLike[str],
    *,
    name: str,
    progress: Progress | None = None,
    **settings: object,
) -> Run:
    """Stores a run of the games that `predictions` answers, which may be only some of them.

    `settings`, the fields of `Config`, must be those that the benchmark was exported with.
    """
    # What follows a solver's name and a colon, `compare` takes for that solver's options.
    if not stem(name) or stem(name) in [spec.name for spec in registry().specs(SolverSpec)]:
        raise ElframeError(f"Give the answers a name of their own, which {name!r} is not.")
    path, problem = user_path(predictions), Problem(Config.of(**settings, solver=name), progress)
    facts = provenance(problem.plan, problem)
    reader = _Reader(problem)
    if not (answers := dict(read_lines(path, reader.read))):
        raise ElframeError(f"{path} has no answers.")
    facts = evolve(facts, config={**facts.config, "answers": file_digest(path)})
    games = [game for game in problem.benchmark.games if game.id in answers]
    notes = []
    if len(games) < len(problem.benchmark.games):
        notes.append(f"{name} is scored on {len(games):,} of {len(reader.games):,} games.")
    if faulty := reader.unreadable:
        notes.append(
            f"Ill-formed explanations of {name}, which count as wrong: {len(faulty):,}, "
            f"such as that for the game {faulty[0]}."
        )
        if len(faulty) == reader.explained:
            notes.append("Give --scramble if the answers are in made-up words, and only then.")
    entrant = Entrant(
        label=f"{name}:scramble=true" if problem.config.scramble else name,
        given=["exact interpreter"] if reader.interpreted else [],
        trained=True,
        notes=notes,
    )
    causes = [cause_of_failure(problem, game, answers[game.id]) for game in games]
    outcomes = [Outcome(answers[g.id], cause=c) for g, c in zip(games, causes, strict=True)]
    return record(problem, evolve(problem.benchmark, games=tuple(games)), outcomes, facts, entrant)


class _Reader:
    """Makes answers of lines, and keeps track of what became of their explanations."""

    def __init__(self, problem: Problem) -> None:
        self._problem, self._parser = problem, Parser(None)
        self._seen: set[str] = set()
        self.games = {game.id: game for game in problem.benchmark.games}
        self.explained = self.interpreted = 0
        self.unreadable: list[str] = []
        """The games whose explanation is ill formed."""

    def read(self, line: Record) -> tuple[str, Answer]:
        if (name := claim_id(line, self._seen)) not in self.games:
            raise ElframeError(
                f"No game has the id {name!r}. Give the options that the games were exported "
                "with, such as --seed."
            )
        if "explanation" not in line and "tags" not in line:
            raise ElframeError('Expected "explanation" or "tags"; null means "unknown".')
        game, explanation = self.games[name], line.get("explanation")
        if explanation is None or not str(explanation).strip("[] \t\r\n"):
            explanation = None
        else:
            explanation = self._problem.naming.reveal(self._parser.explanation(explanation))
        exact = Answer() if explanation is None else self._interpret(explanation, game)
        if line.get("tags") is not None:
            return name, Answer(read_answers(line, "tags", len(game.queries)), explanation)
        if explanation is not None:
            if self._problem.environment is None:
                raise ElframeError('An answer with no "tags" needs --env, to say what it means.')
            self.interpreted += 1
        return name, exact

    def _interpret(self, explanation: str, game: Game) -> Answer:
        """The answer that the explanation gives by itself: "unknown" if it cannot be read."""
        if self._problem.environment is None:
            return Answer(None, explanation)
        self.explained += 1
        interpreter = self._problem.environment.interpreter
        try:
            [tags] = interpreter.tag([explanation], game.queries)
            chances = interpreter.probabilities([explanation], game.board.elements)
        except ElframeError:
            self.unreadable.append(game.id)
            return Answer(None, explanation)
        return Answer(tags, explanation, int(hits(chances, game.board.tags).sum()))
