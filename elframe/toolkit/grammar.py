"""The ready-made language: whatever a lark grammar says."""

import sys
from collections import defaultdict
from collections.abc import Callable
from functools import cache, cached_property
from itertools import chain, product
from math import inf, prod
from pathlib import Path

from lark import Lark, Token, Tree
from lark.exceptions import LarkError, UnexpectedToken

from elframe.errors import ElframeError, point_at, suggest
from elframe.hashing import Random
from elframe.interfaces import Language
from elframe.jsonl import open_text

from .productions import Productions
from .words import UNKNOWN, WordLexer, words_of

MAX_WORDS = 200

_CONFLICT = (
    "The grammar is ambiguous, or needs more than the next word to choose a reading (it is not "
    "LALR(1)). Give each level of binding a rule of its own, as in\n"
    '  claim: unit | claim "and" unit\n'
    '  unit: fact | "not" unit\n'
    "or require brackets."
)


def _compile(source: str, origin: Path) -> Lark:
    """A parser for a grammar whose relative imports lie beside `origin`."""
    try:
        return Lark(
            source,
            source_path=str(origin),
            parser="lalr",
            lexer=WordLexer,
            strict=True,  # Or lark would pick one of two readings in silence.
            keep_all_tokens=True,
            maybe_placeholders=False,
        )
    except LarkError as error:
        fault = str(error).replace(" [strict-mode]", "").strip()
        advice = f"\n{_CONFLICT}" if "/Reduce" in fault else ""
        raise ElframeError(f"The grammar is faulty: {fault}{advice}") from error
    # Lark asserts if the file is missing there, but lies in the current folder.
    except (OSError, AssertionError) as error:
        raise ElframeError(
            f"The grammar cannot %import a file: {error}. `%import .name.rule` reads name.lark in "
            f"{origin.parent}, so a package must list that file among its data."
        ) from error


class Grammar(Language):
    """The language of an LALR(1) grammar whose terminals are words. Trees keep every word.

    `source` is the grammar's text or its file. `%import .name` looks beside that file, or beside
    the module that gives the text. A recursive grammar is sampled, with at most `sample_words`
    words to an explanation.
    """

    def __init__(self, source: str | Path, *, sample_words: int = 12) -> None:
        if isinstance(source, str):
            caller = sys._getframe(1).f_globals.get("__file__", "prompt")
            self._parser = _compile(source, Path(caller).absolute())
        else:
            with open_text(source) as file:
                self._parser = _compile(file.read(), source.absolute())
        self._sample_words = sample_words
        self._words = {
            terminal.name: words_of(terminal)
            for terminal in self._parser.terminals
            if terminal.name not in self._parser.ignore_tokens
        }
        self._expansions: dict[str, list[list[str]]] = defaultdict(list)
        for rule in self._parser.rules:
            self._expansions[rule.origin.name].append([part.name for part in rule.expansion])
            for part in rule.expansion:
                if part.is_term and part.name not in self._words:
                    raise ElframeError(
                        f"The grammar's rule {rule.origin.name} needs {part.name}, which no "
                        "explanation can contain. Take it out of %ignore or %declare."
                    )
        self.productions = Productions(self._words, dict(self._expansions))
        """For code that builds phrases, or takes them apart."""

    @cached_property
    def vocabulary(self) -> tuple[str, ...]:
        return tuple(sorted({word for words in self._words.values() for word in words}))

    def parse(self, explanation: str) -> Tree[Token]:
        if len(explanation.split()) > MAX_WORDS:
            raise ElframeError(f"An explanation has at most {MAX_WORDS} words.")
        try:
            return self._parser.parse(explanation)
        except UnexpectedToken as error:
            raise ElframeError(self._describe(error, explanation)) from None

    def enumerate(self, limit: int) -> list[str] | None:
        @cache
        def expand(name: str) -> list[tuple[str, ...]]:
            if name in self._words:
                return [(word,) for word in self._words[name]]
            return [
                sum(pieces, ())
                for parts in self._expansions[name]
                for pieces in product(*map(expand, parts))
            ]

        if self._count("start", frozenset()) > limit:
            return None
        return sorted({" ".join(words) for words in expand("start")})

    def sample(self, count: int, random: Random) -> list[str]:
        if self.productions.shortest["start"] > self._sample_words:
            raise ElframeError(f"No explanation fits in sample_words={self._sample_words}.")
        # NumPy takes far longer to draw one number than many.
        batches = iter(lambda: random.random_sample(1024).tolist(), None)
        uniform = chain.from_iterable(batches).__next__
        return [" ".join(self._derive("start", self._sample_words, uniform)) for _ in range(count)]

    def _count(self, name: str, above: frozenset[str]) -> float:
        """How many derivations a symbol has."""
        if name in self._words:
            return len(self._words[name])
        if name in above:
            return inf
        return sum(
            prod(self._count(part, above | {name}) for part in parts)
            for parts in self._expansions[name]
        )

    def _derive(self, name: str, room: float, uniform: Callable[[], float]) -> list[str]:
        """A random derivation in at most `room` words."""
        if words := self._words.get(name):
            return [words[int(uniform() * len(words))]]
        fitting = [choice for choice in self._needs[name] if choice[0] <= room]
        need, parts = fitting[int(uniform() * len(fitting))]
        if len(parts) == 1:
            return self._derive(parts[0], room, uniform)
        pieces: list[list[str]] = [[]] * len(parts)
        # In random order, or the first part would always take the spare room.
        for index in sorted(range(len(parts)), key=lambda _: uniform()):
            least = self.productions.shortest[parts[index]]
            pieces[index] = self._derive(parts[index], room - need + least, uniform)
            need += len(pieces[index]) - least
        return [word for piece in pieces for word in piece]

    @cached_property
    def _needs(self) -> dict[str, list[tuple[float, list[str]]]]:
        """Each symbol's expansions, after the fewest words that each can come to."""
        return {
            name: [
                (sum(self.productions.shortest[part] for part in parts), parts) for parts in choices
            ]
            for name, choices in self._expansions.items()
        }

    def _describe(self, error: UnexpectedToken, text: str) -> str:
        word, accepted = error.token, error.accepts or error.expected
        expected = sorted(w for name in accepted for w in self._words.get(name, ["(the end)"]))
        advice = f"Expected: {', '.join(expected)}."
        if word.type == "$END":
            return f"The explanation stops too early:\n{point_at(text, len(text))}\n{advice}"
        caret = point_at(text, word.start_pos or 0, len(word))
        if word.type == UNKNOWN:
            return f"Unknown word {word.value!r}:\n{caret}\n{suggest(word.value, self.vocabulary)}"
        return f"{word.value!r} cannot come here:\n{caret}\n{advice}"
