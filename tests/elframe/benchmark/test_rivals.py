"""Boards of languages that cannot be listed, against rivals that are found another way."""

from itertools import product

import numpy as np
import pytest

from elframe import Compositional, ElframeError, Environment, Grammar, Language, Sequences
from elframe.benchmark.builder import BenchmarkSettings, Builder
from elframe.benchmark.rivals.edits import PhraseEdits
from elframe.benchmark.rivals.short_rules import short_rules
from elframe.semantics import Semantics

PLACES = "abcdefghijk"
GRAMMAR = Grammar(
    """
    start: claim
    claim: PLACE | "not" claim -> negated | BOTH claim claim -> joined
    BOTH: "and" | "or"
    PLACE: /[a-k]/
    """,
    sample_words=7,
)


class Logic(Compositional):
    def claim(self, rows, place):
        return rows.has("1")[:, PLACES.index(place)]

    def negated(self, rows, _, claim):
        return ~claim

    def joined(self, rows, word, left, right):
        return left & right if word == "and" else left | right


class Opaque(Language):
    """The same language, with no productions to be seen."""

    vocabulary = GRAMMAR.vocabulary
    parse, enumerate, sample = GRAMMAR.parse, GRAMMAR.enumerate, GRAMMAR.sample


def parses(text, grammar=GRAMMAR):
    try:
        return bool(grammar.parse(text))
    except ElframeError:
        return False


def every_rule(grammar, longest):
    rows = (row for n in range(1, longest + 1) for row in product(grammar.vocabulary, repeat=n))
    return [text for text in map(" ".join, rows) if parses(text, grammar)]


def one_word_away(rule):
    words = rule.split()
    changes = product(range(len(words)), GRAMMAR.vocabulary)
    return list(filter(parses, (" ".join([*words[:at], w, *words[at + 1 :]]) for at, w in changes)))


@pytest.fixture(params=[GRAMMAR, Opaque()], ids=["grammar", "opaque"])
def semantics(request, monkeypatch):
    monkeypatch.setattr("elframe.semantics.MAX_RULES", 600)
    return Semantics(Environment(Sequences("01", len(PLACES)), request.param, Logic(GRAMMAR)))


@pytest.mark.parametrize("probe", [1024, 64])
def test_boards_refute_short_rules_and_near_edits(semantics, probe, monkeypatch):
    monkeypatch.setattr("elframe.benchmark.rivals.search.PROBE", probe)
    benchmark = Builder(semantics, BenchmarkSettings(rules=1, games=15)).benchmark
    short = every_rule(GRAMMAR, 3) if semantics.environment.language is GRAMMAR else []
    for game in benchmark.games:
        rule = benchmark.key[game.id].explanation
        rivals = short + one_word_away(rule)
        tags = semantics.environment.interpreter.tag(rivals, game.board.elements)
        for row in np.flatnonzero((tags == game.board.tags).all(axis=1)):
            assert semantics.equivalent(rivals[row], rule)
        assert len(set(game.board.elements)) == len(game.board) == 32


def test_a_board_does_not_depend_on_the_other_games(semantics):
    few, more = (Builder(semantics, BenchmarkSettings(games=n)).benchmark.games for n in (2, 4))
    assert [game.id for game in few] == [game.id for game in more[:2]]


LISTS = Grammar('start: start "+" item | item\nitem: sign "x" | "(" start ")"\nsign: "-" |')


def test_short_rules_are_all_there_despite_left_recursion_and_empty_phrases():
    def interpret(rules):
        return {rule: rule.encode() for rule in rules}

    found = short_rules(LISTS.productions, interpret, 4, 1000)
    assert sorted(found) == sorted(every_rule(LISTS, 4))
    assert len(short_rules(LISTS.productions, interpret, 50, 100)) == 100


def test_edits_are_well_formed_and_reach_whole_subtrees():
    edits = set(PhraseEdits(GRAMMAR.productions)("and or a b not c"))
    assert {"or a b", "and not c or a b", "and not or a b not c", "and or c b not a"} <= edits
    assert edits >= set(one_word_away("and or a b not c"))
    assert all(map(parses, edits))
    edits = set(PhraseEdits(LISTS.productions)("x + ( - x + x )"))
    assert {"x + ( x + x )", "x + ( - x )"} <= edits
    assert all(parses(edit, LISTS) for edit in edits)
