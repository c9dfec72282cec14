"""Other systems' answers to ReSyn's games, stored as runs of elframe."""

import re
from collections.abc import Callable, Sequence
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path

from resyn_data import PublishedGame

import elframe
from elframe import ElframeError, Run
from elframe.jsonl import write_lines
from elframe_regex.interpreter import RegexInterpreter
from elframe_regex.universe import to_elements

Peer = Callable[[PublishedGame], list[bool] | None]


def resyn(game: PublishedGame) -> list[bool] | None:
    """The pattern in its authors' logs."""
    return _matches(game.their_pattern, game.queries)


def grex(game: PublishedGame) -> list[bool] | None:
    """It takes positives only. These options did best of those tried on the tuning part."""
    from grex import RegExpBuilder

    builder = RegExpBuilder.from_test_cases([text for text, tag in game.board if tag])
    builder = builder.with_conversion_of_digits().with_conversion_of_words()
    return _matches(builder.with_conversion_of_repetitions().build(), game.queries)


def aalpy(game: PublishedGame) -> list[bool] | None:
    """RPNI, which learns an automaton. A string that leads out of it is rejected."""
    from aalpy.learning_algs import run_RPNI

    data = [(tuple(text), tag) for text, tag in game.board]
    automaton = run_RPNI(data, "dfa", print_info=False)

    def accepts(text: str) -> bool:
        state = automaton.initial_state
        for character in text:
            if (state := state.transitions.get(character)) is None:
                return False
        return bool(state.is_accepting)

    return list(map(accepts, game.queries))


def installed() -> dict[str, Peer]:
    """By the name that tables give it."""
    packages = {"grex": grex, "AALpy": aalpy}
    found = {name: peer for name, peer in packages.items() if find_spec(name.lower())}
    return {"ReSyn": resyn} | {f"{name} {version(name)}": peer for name, peer in found.items()}


def score(name: str, peer: Peer, games: Sequence[PublishedGame], folder: Path) -> Run:
    """The peers take milliseconds for a game, so there is nothing to resume."""
    answers = folder / f"{peer.__name__}.jsonl"
    write_lines(answers, ({"id": game.id, "tags": peer(game)} for game in games))
    return elframe.score(answers, name=name, env="regex", data=folder, fresh=True)


def _matches(pattern: str | None, texts: list[str]) -> list[bool] | None:
    """By elframe's interpreter, since some of these patterns would take `re` exponential time."""

    def escaped(found: re.Match[str]) -> str:
        return f"\\x{ord(found[0][-1]):02x}" if found[0][-1].isspace() else found[0]

    if pattern is None:
        return None
    # In an explanation, white space only separates tokens.
    explanation = re.sub(r"\\.|\s", escaped, pattern, flags=re.DOTALL) or "()"
    try:
        return RegexInterpreter().tag([explanation], to_elements(texts))[0].tolist()
    except ElframeError:
        return None
