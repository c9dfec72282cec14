"""Odeen's rules in English. One phrasebook gives both the grammar and the random wordings."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache, cached_property
from operator import itemgetter
from typing import Any

from lark import Tree

from elframe import Elements, ExactInterpreter, Grammar, Interpreter, Language
from elframe.arrays import Bits, Bools
from elframe.hashing import Random
from elframe.semantics import MAX_RULES

from . import phrasebook
from .interpreter import split_clause, split_rule
from .options import Options

Choose = Callable[[Sequence[str]], str]

_SIMPLE = "simple"
_BEFORE_VOWEL = re.compile(r"\ba(?= [aeiou])")


class English(Grammar):
    """It writes with agreement of number and article, and reads with or without it."""

    def __init__(self, formal: Language, options: Options) -> None:
        self._formal = formal
        self._quantities = phrasebook.quantities(options)
        self._objects = phrasebook.objects(options)
        self._clauses = {_SIMPLE: phrasebook.SIMPLE, **phrasebook.relations(options)}
        super().__init__("\n".join(self._productions()))

    def enumerate(self, limit: int) -> list[str] | None:
        return list(self._plain) if len(self._plain) <= limit else None

    def sample(self, count: int, random: Random) -> list[str]:
        plain = list(self._plain)
        return [plain[index] for index in random.choice(len(plain), size=count)]

    def reword(self, explanation: str, random: Random) -> str:
        def choose(choices: Sequence[str]) -> str:
            return choices[int(random.random_sample() * len(choices))]

        clauses, connective = split_rule(self.translate(explanation))
        said = [self._say_clause(clause, choose) for clause in clauses]
        return _connect(said[:: 1 if random.random_sample() < 0.5 else -1], connective, choose)

    def translate(self, explanation: str) -> str:
        """The same rule in the formal language."""
        return self._plain.get(explanation) or _read(self.parse(explanation))

    @cached_property
    def _plain(self) -> dict[str, str]:
        """The formal rules, by their plain wordings."""
        first, plain = itemgetter(0), {}
        say = cache(lambda clause: self._say_clause(clause, first))
        for rule in self._formal.enumerate(MAX_RULES) or ():
            clauses, connective = split_rule(rule)
            plain[_connect(list(map(say, clauses)), connective, first)] = rule
        return plain

    def _say_clause(self, clause: str, choose: Choose) -> str:
        quantity, counted, relation, other = split_clause(clause)
        parts = {"quantity": choose(self._quantities[quantity])}
        plural = not parts["quantity"].endswith(("one", "single"))
        parts["object"] = _fill(choose(self._objects[counted]), {}, plural, choose)
        if relation:
            noun = choose(self._objects[other])
            parts["other"], parts["others"] = (_fill(noun, {}, n, choose) for n in (False, True))
        wording = choose(self._clauses[relation or _SIMPLE])
        return _BEFORE_VOWEL.sub("an", _fill(wording, parts, plural, choose))

    def _productions(self) -> Iterator[str]:
        """The grammar, in lark's notation."""
        rules = self._clauses | phrasebook.CONNECTIVES
        parts = {"start": rules, "quantity": self._quantities}
        parts |= dict.fromkeys(("object", "other", "others"), self._objects)
        parts["first"] = parts["second"] = {_SIMPLE: phrasebook.SIMPLE}
        for part, phrases in parts.items():
            yield f"{part}: {' | '.join(map(_symbol, phrases))}"
        meant = {
            _symbol(phrase): wordings for p in parts.values() for phrase, wordings in p.items()
        }
        synonyms = phrasebook.SYNONYMS | {"a": [*phrasebook.SYNONYMS["a"], "an"]}
        for symbol, wordings in (meant | synonyms).items():
            yield f"{symbol}: {' | '.join(map(_expansion, wordings))}"


class EnglishInterpreter(ExactInterpreter):
    def __init__(self, language: English, formal: Interpreter) -> None:
        self._translate, self._formal = language.translate, formal

    def tag(self, explanations: Sequence[str], elements: Elements) -> Bools:
        return self._formal.tag(list(map(self._translate, explanations)), elements)

    def bits(self, explanations: Sequence[str], elements: Elements) -> Bits:
        return self._formal.bits(list(map(self._translate, explanations)), elements)


def _connect(clauses: list[str], connective: str | None, choose: Choose) -> str:
    if connective is None:
        return clauses[0]
    return choose(phrasebook.CONNECTIVES[connective]).format(first=clauses[0], second=clauses[1])


def _fill(wording: str, parts: dict[str, str], plural: bool, choose: Choose) -> str:
    words = []
    for word in wording.split():
        if word.startswith("{"):
            word = parts.get(word[1:-1]) or choose(phrasebook.SYNONYMS[word[1:-1]])
        words.append(word.split("/")[-1 if plural else 0])
    return " ".join(words)


def _symbol(phrase: str) -> str:
    """The grammar's name for the wordings of a formal phrase."""
    return "__".join(["means", *phrase.split()])


def _expansion(wording: str) -> str:
    return " ".join(
        word[1:-1] if word.startswith("{") else '("' + word.replace("/", '" | "') + '")'
        for word in wording.split()
    )


def _read(part: Tree[Any]) -> str:
    """The formal words for a part of a rule, or for a whole one."""
    [phrase] = part.children
    said = " ".join(phrase.data.split("__")[1:])
    inner = {
        str(child.data): _read(child)
        for child in phrase.children
        if isinstance(child, Tree) and child.data not in phrasebook.SYNONYMS
    }
    if "first" in inner:
        return f"{inner['first']} {said} {inner['second']}"
    if "quantity" not in inner:
        return said
    counted, other = (
        f"{inner['quantity']} {inner['object']}",
        inner.get("other", inner.get("others")),
    )
    return f"{counted} {said} {other}" if other else counted
