"""What becomes of an answer before it is scored, whether a plugin gave it or a file."""

from collections.abc import Sequence

from attrs import evolve

from elframe.data.replies import explanation_in
from elframe.errors import ElframeError
from elframe.interfaces import Language
from elframe.records import Answer, Game
from elframe.search.criticism import hits

from .diagnosis import cause_of_failure
from .isolation.scrambling import Naming
from .problem import Problem
from .solving import Outcome


def mark(problem: Problem, game: Game, answer: Answer) -> Outcome:
    """An explanation with no tags gets those of the exact interpreter."""
    if interpreted := answer.tags is None and answer.explanation is not None:
        answer = _interpreted(problem, game, answer)
    cause = cause_of_failure(problem, game, answer)
    return Outcome(evolve(answer, tried=()), cause=cause, interpreted=interpreted)


def undressed(text: str, language: Language, naming: Naming) -> str | None:
    """The well-formed explanation in a reply that uses these names, in the language's own."""

    def accepts(reading: str) -> bool:
        try:
            language.parse(naming.reveal(reading))
        except ElframeError:
            return False
        return True

    plain = " ".join(text.split())
    found = plain if accepts(plain) else explanation_in(text, accepts)
    if found is None and all(word == word.lower() for word in language.vocabulary):
        found = explanation_in(text.lower(), accepts)
    return found and naming.reveal(found)


def ill_formed_notes(label: str, games: Sequence[str]) -> list[str]:
    if not games:
        return []
    return [
        f"Ill-formed explanations of {label}, which count as wrong: {len(games):,}, "
        f"such as that for the game {games[0]}."
    ]


def _interpreted(problem: Problem, game: Game, answer: Answer) -> Answer:
    """It stays "unknown" if it cannot be read."""
    if (environment := problem.environment) is None:
        raise ElframeError(
            f"The answer to the game {game.id} has an explanation and no tags. Give the tags of "
            "its queries too, or name an environment with --env, which knows what it means."
        )
    if not (rule := undressed(answer.explanation or "", environment.language, Naming())):
        return answer
    interpreter = environment.interpreter
    try:
        [tags] = interpreter.tag([rule], game.queries)
    except ElframeError:
        return answer
    # In an active game the solver saw another board than this.
    if answer.hits is None and len(game.board) and problem.config.active is None:
        fits = hits(interpreter.probabilities([rule], game.board.elements), game.board.tags)
        answer = evolve(answer, hits=int(fits.sum()))
    return evolve(answer, tags=tags, explanation=rule)
