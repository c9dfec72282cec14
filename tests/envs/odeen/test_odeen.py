"""Odeen's meaning and benchmark, at full size."""

import hashlib
from collections import Counter

import numpy as np
import pytest

from elframe import Elements, ElframeError
from elframe.benchmark.boards import survivors
from elframe.benchmark.builder import BenchmarkSettings, Builder
from elframe.benchmark.splits import Splits
from elframe.semantics import Semantics
from elframe_odeen.environment import build


@pytest.fixture(scope="module")
def odeen():
    return build()


@pytest.fixture(scope="module")
def semantics(odeen):
    return Semantics(odeen)


@pytest.fixture(scope="module")
def benchmark(semantics):
    return Builder(semantics, BenchmarkSettings()).benchmark


def test_all_tags_agree_with_the_authors_program(odeen, semantics):
    structures = list(map(odeen.universe.format, semantics.elements))
    assert structures == sorted(structures)
    state = hashlib.sha256()
    for rule in sorted(semantics.rules):
        state.update(semantics.by_class[semantics.class_of(rule), :14_707])
    assert state.hexdigest() == "53c8f3aae1ef10d344c46f0ea84d9e28bc8f54632088ed1152758441c8946c13"


def test_counts_of_rules_and_classes(odeen, semantics):
    kinds = Counter(map(odeen.kind, semantics.rules))
    assert kinds == {"simple": 98, "relational": 5_488, "compound": 19_208}
    assert len(semantics.elements) == 117_649
    assert len(semantics.members) == 11_618
    assert sum(not all(map(odeen.is_rival_only, rules)) for rules in semantics.members) == 10_708
    sizes, weights = np.array(list(map(len, semantics.members))), semantics.weights
    assert (sizes[weights == 117_649].sum(), sizes[weights == 0].sum()) == (506, 654)
    assert sizes @ weights == 1_376_731_586


@pytest.mark.parametrize(
    ("rule", "count"),
    [
        ("at_most 1 blue pyramid pointing_up", 93_312),
        ("zero blue touching red pyramid", 34_369),
        ("exactly 2 block surrounded_by blue", 2_511),
        ("at_least 1 block at_the_right_of red pyramid", 64_524),
        ("exactly 1 red at_the_left_of red", 34_560),
        ("zero red or exactly 2 block", 40_381),
    ],
)
def test_structures_that_satisfy_a_rule(odeen, semantics, rule, count):
    assert odeen.interpreter.tag([rule], semantics.elements).sum() == count


@pytest.mark.parametrize(
    ("rule", "holds", "fails"),
    [
        ("at_least 1 red touching blue", "..Ab..", "..A.b."),
        ("at_least 1 red touching blue", "bA....", "A....b"),
        ("at_least 1 red touching red", "AB....", "A....."),
        ("exactly 1 block surrounded_by blue", "aBv...", "aB.v.."),
        ("at_least 1 block at_the_right_of red", "A....b", "b....A"),
        ("at_least  1 block   at_the_left_of red ", "b....A", "A....b"),
    ],
)
def test_relations(odeen, rule, holds, fails):
    structures = Elements.of(map(odeen.universe.parse, (holds, fails)))
    assert odeen.interpreter.tag([rule], structures).tolist() == [[True, False]]


def test_an_ill_formed_rule_is_an_error_or_an_abstention(odeen):
    structures = Elements.of([odeen.universe.parse("A.....")])
    with pytest.raises(ElframeError, match="Did you mean 'red'"):
        odeen.interpreter.tag(["zero redd"], structures)
    chances = odeen.interpreter.probabilities(["zero red", "red zero", "zero blue"], structures)
    np.testing.assert_array_equal(chances, [[0], [np.nan], [1]])


def test_training_covers_every_word_and_shows_no_held_out_phrase(odeen, benchmark):
    training = benchmark.training
    assert training.sizes == [1000] * 1438
    assert len(set(training.explanations)) == 1438
    assert set(odeen.language.vocabulary) - training.words == {"at_the_left_of"}
    for rule in training.explanations:
        first, _, second = rule.partition(" and ")
        two_sided = {first[:10].strip(), second[:10].strip()} == {"at_least 2", "at_most 2"}
        assert "exactly 2" not in rule
        assert not (two_sided and first.split()[2:] == second.split()[2:])


def test_training_validation_and_test_share_no_class(semantics, benchmark):
    training = set(map(semantics.class_of, benchmark.training.explanations))
    validation = {meaning.index for meaning in Splits(semantics).validation}
    test = {semantics.class_of(solution.explanation) for solution in benchmark.key.values()}
    assert (len(validation), len(test)) == (500, 1132)
    assert len(training | validation | test) == len(training) + 500 + 1132


def test_the_mix_of_games(benchmark):
    solutions = list(benchmark.key.values())
    assert sum(solution.held_out for solution in solutions) == 72
    assert not any("at_the_left_of" in solution.explanation for solution in solutions)
    assert 0.35 < np.mean([solution.kind == "relational" for solution in solutions]) < 0.45
    assert benchmark.notes == ()


def test_boards_are_representative_and_apart_from_the_queries(semantics, benchmark):
    for game in benchmark.games:
        board, queries = semantics.locate(game.board.elements), semantics.locate(game.queries)
        assert (len(board), len(queries), len({*board.tolist(), *queries.tolist()})) == (
            32,
            1176,
            1208,
        )
        true_class = semantics.class_of(benchmark.key[game.id].explanation)
        assert survivors(semantics, board, game.board.tags).tolist() == [true_class]


def test_the_benchmark_of_seed_0_has_not_moved(benchmark):
    """If this fails on purpose, raise the environment's version: old scores no longer compare."""
    ids = "".join(game.id for game in benchmark.games)
    assert benchmark.training.fingerprint == "5278becd5834b1dc"
    assert hashlib.sha256(ids.encode()).hexdigest()[:16] == "044ee40415d4eaf8"
