"""The protocol's guarantees, checked against the interpreter itself."""

import os
import subprocess
import sys

import numpy as np
import pytest
from attrs import evolve
from hypothesis import given
from hypothesis import strategies as st

from elframe import ElframeError, Grammar
from elframe.benchmark.boards import draw_distinct
from elframe.benchmark.builder import BenchmarkSettings, Builder
from elframe.hashing import stream
from elframe.semantics import Semantics


def build(toy, **choices):
    return Builder(toy.semantics, BenchmarkSettings(**choices)).benchmark


def ids(benchmark):
    return [game.id for game in benchmark.games]


def meanings(toy, rules):
    rows = toy.environment.interpreter.tag(rules, toy.semantics.elements)
    return [row.tobytes() for row in rows]


def secrets(benchmark):
    return [benchmark.key[game.id].explanation for game in benchmark.games]


@given(st.integers(1, 300), st.integers(0, 9))
def test_distinct_draws_are_the_first_of_each_value(population, seed):
    plain = stream(seed).randint(population, size=20_000, dtype=np.int64).tolist()
    count = population // 2 + 1
    drawn = draw_distinct(population, count, stream(seed))
    assert drawn.tolist() == list(dict.fromkeys(plain))[:count]


@pytest.mark.parametrize("seed", [0, 1])
def test_splits_share_no_meaning_and_hold_phrases_out(toy, seed):
    benchmark = build(toy, seed=seed)
    rules = benchmark.training.explanations
    training, test = meanings(toy, rules), meanings(toy, secrets(benchmark))
    validation = meanings(toy, secrets(build(toy, seed=seed, split="validation")))
    assert len({*training, *test, *validation}) == len(set(training)) + len(test + validation)
    assert all(len(set(meaning)) == 2 for meaning in training + test + validation)
    assert not any("last isnt blue" in rule for rule in rules)
    assert any(solution.held_out for solution in benchmark.key.values())
    assert benchmark.training.words == set(toy.environment.language.vocabulary)


def test_every_tag_is_true_to_its_rule_and_every_board_leaves_one_meaning(toy):
    tag, rules = toy.environment.interpreter.tag, toy.semantics.rules
    every_meaning = np.array(meanings(toy, rules), dtype=object)
    for phenomenon in toy.training.phenomena:
        seen = phenomenon.observations
        assert len(set(seen.elements)) == len(seen)
        assert np.array_equal(tag([phenomenon.explanation], seen.elements)[0], seen.tags)
    for game in toy.benchmark.games:
        solution = toy.benchmark.key[game.id]
        fitting = (tag(rules, game.board.elements) == game.board.tags).all(axis=1)
        assert set(every_meaning[fitting]) == set(meanings(toy, [solution.explanation]))
        assert np.array_equal(tag([solution.explanation], game.queries)[0], solution.tags)
        assert set(game.queries).isdisjoint(game.board.elements)


def test_smaller_sizes_are_prefixes_and_share_the_games(toy):
    small = build(toy, rules=30, observations=7, games=10)
    assert ids(small) == ids(toy.benchmark)[:10]
    for part, whole in zip(small.training.phenomena, toy.training.phenomena[:30], strict=True):
        assert part.explanation == whole.explanation
        assert list(part.observations.elements) == list(whole.observations.elements)[:7]


@pytest.mark.parametrize("size", [2, 5])
def test_a_small_board_is_a_prefix_with_both_tags(toy, size):
    small = build(toy, board=size)
    assert secrets(small) == secrets(toy.benchmark)
    for game, usual in zip(small.games, toy.benchmark.games, strict=True):
        shown, whole = list(game.board.elements), list(usual.board.elements)
        assert set(game.board.tags) == {True, False}
        assert shown[:-1] == whole[: size - 1]
        assert shown[-1] in whole
        assert (shown == whole[:size]) == (len(set(usual.board.tags[:size])) == 2)
        assert list(game.queries) == list(usual.queries)


def test_a_large_board_is_built_larger(toy):
    assert {len(game.board) for game in build(toy, board=30, games=20).games} == {30}
    for size in (1, 41):
        with pytest.raises(ElframeError, match="`board` must be from 2 to 40"):
            build(toy, board=size)


def test_the_seed_changes_the_test_games_and_not_the_validation_games(toy):
    assert set(ids(build(toy, seed=1, games=20))).isdisjoint(ids(toy.benchmark))
    first, second = (build(toy, seed=seed, games=20, split="validation") for seed in (0, 1))
    assert ids(first) == ids(second)


def test_the_hash_seed_changes_nothing(toy):
    code = (
        "import elframe; b = elframe.Problem(elframe.Config(env='toy')).benchmark;"
        "print(b.training.fingerprint, *(game.id for game in b.games))"
    )
    variables = os.environ | {"PYTHONHASHSEED": "12345"}
    printed = subprocess.check_output([sys.executable, "-c", code], env=variables, text=True)
    assert printed.split() == [toy.training.fingerprint, *ids(toy.benchmark)]


def test_default_sizes_scale_down_and_say_so(toy):
    assert "Scaled observations down from 1,000 to 40 to fit." in toy.benchmark.notes


@pytest.mark.parametrize("size", ["rules", "observations", "games"])
def test_a_size_that_cannot_be_met_is_an_error(toy, size):
    with pytest.raises(ElframeError, match=f"`{size}` must be from 1 to"):
        build(toy, **{size: 5000})


def test_a_tiny_language_is_refused(toy):
    language = Grammar('start: "first" "is" ("red" | "blue")')
    with pytest.raises(ElframeError, match="too small"):
        Builder(Semantics(evolve(toy.environment, language=language)), BenchmarkSettings())


def test_sampled_pools_say_so_and_still_judge_what_lies_outside(toy, monkeypatch):
    monkeypatch.setattr("elframe.semantics.MAX_RULES", 200)
    monkeypatch.setattr("elframe.semantics.MAX_ELEMENTS", 60)
    sampled, everything = Semantics(toy.environment), toy.semantics.elements
    assert len(sampled.notes) == 2
    assert (sampled.locate(everything) >= 0).sum() == len(sampled.elements) < 60
    shortest = [rules[0] for rules in sampled.members]
    columns = np.unpackbits(sampled.columns(everything), axis=1, count=len(shortest))
    assert np.array_equal(columns.T, toy.environment.interpreter.tag(shortest, everything))
    assert sampled.equivalent("first is red or last is red", "last is red or first is red")
    assert not sampled.equivalent("first is red", "first is")
