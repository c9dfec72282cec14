"""English Odeen, against a reader that goes by keywords and knows nothing of the phrasebook."""

import re

import pytest

import elframe
from elframe import ElframeError
from elframe.benchmark.builder import BenchmarkSettings, Builder
from elframe.benchmark.pools import some_rules
from elframe.hashing import stream
from elframe.semantics import Semantics
from elframe_odeen.environment import build
from elframe_odeen.options import Options

ENGLISH = build(Options(length=5, language="english"))
OTHER_WORDS = Options(5, ("green", "yellow"), ("ball", "pyramid"), (3, 4), language="english")

TRAITS = {
    "red": "red|crimson|scarlet",
    "blue": "blue|azure|navy",
    "green": "green|emerald|jade",
    "yellow": "yellow|golden|amber",
    "pyramid": "pyramid|triangle",
    "block": "block|square|cube",
    "ball": "ball|circle",
    "pointing_up": "upright|upward|(pointing|facing) up",
    "pointing_down": "inverted|downward|(pointing|facing) down",
}
RELATIONS = {
    "touch|adjoin|next|beside|adjacent": lambda at, others: bool({at - 1, at + 1} & others),
    "on both|on each|surrounded|flanked|between": lambda at, others: {at - 1, at + 1} <= others,
    "after|later|right": lambda at, others: any(other < at for other in others),
    "before|earlier|left": lambda at, others: any(other > at for other in others),
}
NUMBERS = {"one": 1, "two": 2, "three": 3, "four": 4}


def places(text, structure):
    traits = {trait for trait, words in TRAITS.items() if re.search(rf"\b({words})", text)}
    return {at for at, piece in enumerate(structure) if traits <= set(piece)}


def holds(text, structure):
    first, *rest = re.split(r" (and|while|or(?! more| fewer)) ", text)
    if rest:
        return (any if rest[0] == "or" else all)(holds(t, structure) for t in (first, rest[1]))
    counted = places(text, structure)
    for words, related in RELATIONS.items():
        if re.search(rf"\b({words})", text):
            if " there " in text:
                other, subject = text.split(" there ")
            else:
                verb = "has|have" if " side" in text else words
                subject, other = re.split(rf"\b(?:{verb})", text, maxsplit=1)
            others = places(other, structure)
            counted = {at for at in places(subject, structure) if related(at, others)}
    number = next((NUMBERS[word] for word in text.split() if word in NUMBERS), 0)
    if re.search("least|or more|no fewer|minimum", text):
        return len(counted) >= number
    if re.search("most|or fewer|no more|maximum|up to (one|two|three|four)", text):
        return len(counted) <= number
    return len(counted) == number


@pytest.mark.parametrize("environment", [ENGLISH, build(OTHER_WORDS)])
def test_the_interpreter_agrees_with_a_plain_reader(environment):
    rules = some_rules(environment.language, 400, stream("rules"))
    structures = environment.universe.sample(16, stream("structures"))
    expected = [[holds(rule, structure) for structure in structures] for rule in rules]
    assert environment.interpreter.tag(rules, structures).tolist() == expected


def test_a_rule_has_many_wordings_and_they_all_translate_to_it():
    language, random = ENGLISH.language, stream("wordings")
    for rule in language.sample(30, random):
        wordings = {language.reword(rule, random) for _ in range(20)}
        assert len(wordings) > 10
        clauses = {
            frozenset(re.split(" and | or ", language.translate(w))) for w in {rule, *wordings}
        }
        assert len(clauses) == 1


@pytest.fixture(scope="module")
def semantics():
    return Semantics(ENGLISH, ENGLISH.language.enumerate(30_000)[::12])


def test_splits_go_by_meaning_and_training_shows_every_word(semantics):
    benchmark = Builder(semantics, BenchmarkSettings(observations=4, games=60)).benchmark
    rules = benchmark.training.explanations
    unseen = set(ENGLISH.language.vocabulary) - benchmark.training.words
    assert unseen == {"before", "earlier", "left"}
    assert len(benchmark.training.words) >= 60
    assert not any(map(ENGLISH.is_held_out, rules))
    asked = {semantics.class_of(solution.explanation) for solution in benchmark.key.values()}
    assert len(asked) == 60
    assert asked.isdisjoint([None, *map(semantics.class_of, rules)])


def test_any_wording_is_a_right_answer(semantics):
    rule = "no crimson cubes are beside an inverted triangle"
    assert semantics.equivalent(rule, "not a single red block touches a pyramid pointing down")
    assert not semantics.equivalent(rule, "not a single red block touches a pyramid")
    assert semantics.meaning("there are two or more upright blocks") is None


def test_a_rewording_that_changes_the_meaning_is_refused(semantics, monkeypatch):
    monkeypatch.setattr(ENGLISH.language, "reword", lambda rule, _: "there are no blocks")
    with pytest.raises(ElframeError, match="`reword` keep a rule's meaning"):
        _ = Builder(semantics, BenchmarkSettings(rules=5)).training


def test_conformance():
    elframe.check(ENGLISH, most_rules=500).require()
