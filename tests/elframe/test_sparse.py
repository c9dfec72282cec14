"""An environment that draws elements for each rule, through every part that must allow for it."""

from string import ascii_lowercase

import numpy as np
import pytest
from attrs import evolve

import elframe
from elframe import Config, Elements, Model, Observations, Problem
from elframe.benchmark.builder import BenchmarkSettings, Builder
from elframe.interactive.games import Interview, Riddle
from elframe.sparse import SparseSemantics, classify

LANGUAGE = elframe.Grammar('start: SLOT SLOT SLOT SLOT\nSLOT: "a" | "b" | "c" | "any" | "some"')
WORDS = elframe.Sequences(ascii_lowercase, 4)
FREE = ("any", "some")
SEARCH = {"solver": "exhaustive", "interpreter": "exact"}


class Meaning(elframe.Compositional):
    def start(self, words, *slots):
        fixed = [words.has(slot)[:, place] for place, slot in enumerate(slots) if slot not in FREE]
        return np.all([np.ones(len(words), dtype=bool), *fixed], axis=0)


class Fillings(elframe.Examples):
    def draw(self, rule, count, random):
        codes = random.randint(26, size=(4 * count, 4))
        for place, slot in enumerate(rule.split()):
            if slot not in FREE:
                codes[:, place] = ascii_lowercase.index(slot)
        codes[np.arange(count, 4 * count), random.randint(4, size=3 * count)] += 1
        words = Elements(WORDS.alphabet, codes % 26).unique()
        words = words[random.permutation(len(words))]
        [tags] = ENV.interpreter.tag([rule], words)
        turns = np.argsort(np.where(tags, tags.cumsum(), (~tags).cumsum()), kind="stable")
        return Observations(words, tags)[random.permutation(turns[:count])]


class SignedFillings(Fillings):
    def signature(self, rule):
        return sum(slot in FREE for slot in rule.split())


ENV = elframe.Environment(WORDS, LANGUAGE, Meaning(LANGUAGE), examples=SignedFillings())


def plain(rule):
    return rule.replace("some", "any")


@pytest.fixture(scope="module")
def semantics():
    return SparseSemantics(ENV)


@pytest.mark.parametrize("examples", [Fillings(), SignedFillings()])
def test_classes_are_those_of_meaning_with_or_without_a_signature(examples):
    rules = [rule for rule in LANGUAGE.enumerate(1000) if "c" not in rule and rule.endswith(" a")]
    classes = classify(examples, ENV.interpreter, rules)
    assert [{plain(rule) for rule in members} for members in classes] == [
        {rule} for rule in dict.fromkeys(map(plain, rules))
    ]


def test_explanations_outside_the_pool_are_compared_too():
    semantics = SparseSemantics(ENV, ["a any b any", "a b any any"])
    assert semantics.class_of("a some b some") == 0
    assert semantics.class_of("c any any c") is None
    assert semantics.equivalent("c any any c", "c some any c")
    assert not semantics.equivalent("c any any c", "c any any b")
    assert not semantics.equivalent("c", "c")


def test_a_record_brings_the_classes_back(semantics):
    again = SparseSemantics(ENV, **semantics.record())
    assert again.members == semantics.members
    one_sided = {plain(m[0]) for index, m in enumerate(again.members) if not again.varies(index)}
    assert {"any any any any", "a b c a"} <= one_sided
    assert "a b any any" not in one_sided


def test_a_benchmark_is_made_of_each_rules_own_examples(semantics):
    benchmark = Builder(semantics, BenchmarkSettings()).benchmark
    trained = set(map(plain, benchmark.training.explanations))
    for phenomenon in benchmark.training.phenomena:
        seen = phenomenon.observations
        assert 0.1 < seen.tags.mean() <= 0.5
        assert (ENV.interpreter.tag([phenomenon.explanation], seen.elements) == seen.tags).all()
    for game in benchmark.games:
        solution = benchmark.key[game.id]
        assert plain(solution.explanation) not in trained
        assert len(game.board) == 32 and game.board.tags.sum() >= 10
        assert solution.tags.any() and set(game.queries).isdisjoint(game.board.elements)
        assert (ENV.interpreter.tag([solution.explanation], game.queries) == solution.tags).all()


@pytest.mark.parametrize("more", [{}, {"active": 12}, {"active": 12, "questions": "random"}])
def test_a_run_has_no_nearest_rule_score(more):
    run = elframe.run(env=ENV, games=6, **SEARCH, **more)
    assert run.record.metrics["nrs"] is None
    assert run.record.errors == 0
    assert run.record.metrics["r_acc"] >= (0.8 if "questions" not in more else 0.1)


def test_explain_tells_apart_rules_that_random_elements_would_not():
    found = elframe.explain([("abca", True), ("zzzz", False)], env=ENV, **SEARCH)
    said = [found.explanation, *found.alternatives]
    assert len(set(map(plain, said))) == len(said) == 15
    assert set(found.predictions) == {True, False}


def test_a_riddle_opens_with_both_tags_and_refutes_a_wrong_guess():
    riddle = Riddle(ENV, seed=0)
    assert set(riddle.board.values()) == {True, False}
    for wrong in ("any any any any", "c c c c"):
        element = riddle.guess(wrong)
        assert ENV.interpreter.tag([wrong], Elements.of([element]))[0, 0] != riddle.board[element]
    assert riddle.guess(plain(riddle.secret).replace("any", "some")) is None


def test_an_interview_asks_about_examples_of_the_solvers_guesses():
    interview = Interview(Model(Config.of(env=ENV, **SEARCH)))
    interview.tell(WORDS.parse("abca"), True)
    interview.tell(WORDS.parse("zzzz"), False)
    while (element := interview.question()) is not None and len(interview.rows) < 20:
        interview.tell(element, WORDS.format(element).startswith("abc"))
    assert plain(interview.conclude().explanation) == "a b c any"


def test_a_problem_says_that_rivals_may_fit():
    assert any("rivals may fit" in note for note in Problem(Config.of(env=ENV, games=1)).test.notes)


def test_check_passes_sound_examples_and_refuses_wrong_tags():
    class Flipped(SignedFillings):
        def draw(self, rule, count, random):
            drawn = super().draw(rule, count, random)
            return evolve(drawn, tags=~drawn.tags)

    elframe.check(ENV).require()
    with pytest.raises(elframe.ElframeError, match="otherwise than the interpreter"):
        elframe.check(evolve(ENV, examples=Flipped())).require()
