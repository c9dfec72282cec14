"""The ready-made language: whatever a lark grammar says."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache, cached_property
from itertools import chain, product
from math import inf, prod
from typing import Any

from lark import Lark, Token, Tree
from lark.common import LexerConf
from lark.exceptions import LarkError, UnexpectedToken
from lark.lexer import Lexer, TerminalDef

from elframe.errors import ElframeError, point_at, suggest
from elframe.hashing import Random
from elframe.interfaces import Language

MAX_WORDS = 200


def _words_of(terminal: TerminalDef) -> list[str]:
    """The words of a terminal such as `"red"` or `"red" | "blue"`."""
    pattern = terminal.pattern.to_regexp()
    choices = re.findall(r"(?:\\.|[^\\|()])+", pattern.replace("(?:", "("))
    words = [re.sub(r"\\(.)", r"\1", choice) for choice in choices]
    if [re.escape(word) for word in words] != choices or any(" " in word for word in words):
        raise ElframeError(
            f"The grammar's terminal /{pattern}/ is not a word or a choice of words. "
            'Write each word as a string of its own, as in "at" "least" or "red" | "blue".'
        )
    return words


class _WordLexer(Lexer):
    """Cuts at white space alone, so that a grammar sees the same tokens as a solver."""

    def __init__(self, settings: LexerConf) -> None:
        self._types: dict[str, str] = {}
        for terminal in settings.terminals:
            for word in () if terminal.name in settings.ignore else _words_of(terminal):
                if (other := self._types.setdefault(word, terminal.name)) != terminal.name:
                    raise ElframeError(
                        f"The grammar has the word {word!r} in two terminals, {other} and "
                        f"{terminal.name}. Write each choice that has it as a rule, with a name "
                        "in lower case."
                    )

    def lex(self, text: str) -> Iterator[Token]:  # type: ignore[override]
        for word in re.finditer(r"\S+", text):
            yield Token(self._types.get(word[0], "$UNKNOWN"), word[0], word.start())


class Grammar(Language):
    """The language of an LALR(1) grammar whose terminals are words. Trees keep every word.

    A recursive grammar is sampled, with at most `sample_words` words to an explanation.
    """

    def __init__(self, source: str, *, sample_words: int = 12) -> None:
        options: dict[str, Any] = {"keep_all_tokens": True, "maybe_placeholders": False}
        try:
            self._parser = Lark(source, parser="lalr", lexer=_WordLexer, **options)
        except LarkError as error:
            raise ElframeError(f"The grammar is faulty: {error}") from error
        self._sample_words = sample_words
        self._words = {
            terminal.name: sorted(_words_of(terminal))
            for terminal in self._parser.terminals
            if terminal.name not in self._parser.ignore_tokens
        }
        self._expansions: dict[str, list[list[str]]] = defaultdict(list)
        for rule in self._parser.rules:
            self._expansions[rule.origin.name].append([part.name for part in rule.expansion])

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
        if self._shortest["start"] > self._sample_words:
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

    @cached_property
    def _shortest(self) -> dict[str, float]:
        """The fewest words that each symbol can come to."""
        shortest = dict.fromkeys(self._expansions, inf) | dict.fromkeys(self._words, 1.0)
        for _ in self._expansions:
            for name, choices in self._expansions.items():
                shortest[name] = min(sum(shortest[part] for part in parts) for parts in choices)
        return shortest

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
            least = self._shortest[parts[index]]
            pieces[index] = self._derive(parts[index], room - need + least, uniform)
            need += len(pieces[index]) - least
        return [word for piece in pieces for word in piece]

    @cached_property
    def _needs(self) -> dict[str, list[tuple[float, list[str]]]]:
        """Each symbol's expansions, after the fewest words that each can come to."""
        return {
            name: [(sum(self._shortest[part] for part in parts), parts) for parts in choices]
            for name, choices in self._expansions.items()
        }

    def _describe(self, error: UnexpectedToken, text: str) -> str:
        word, accepted = error.token, error.accepts or error.expected
        expected = sorted(w for name in accepted for w in self._words.get(name, ["(the end)"]))
        advice = f"Expected: {', '.join(expected)}."
        if word.type == "$END":
            return f"The explanation stops too early:\n{point_at(text, len(text))}\n{advice}"
        caret = point_at(text, word.start_pos or 0, len(word))
        if word.type == "$UNKNOWN":
            return f"Unknown word {word.value!r}:\n{caret}\n{suggest(word.value, self.vocabulary)}"
        return f"{word.value!r} cannot come here:\n{caret}\n{advice}"
