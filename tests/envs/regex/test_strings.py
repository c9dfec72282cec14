"""The universe, the sampler of rules, and the examples that are drawn for a rule."""

import re

import pytest

from elframe import Elements, ElframeError
from elframe.hashing import stream
from elframe_regex.environment import build, kind, observe
from elframe_regex.parser import join, parse
from elframe_regex.spelling import spell
from elframe_regex.universe import to_elements, to_texts

ENV = build()


@pytest.mark.parametrize("text", ["", " a ", "AB-123", "\x00\n\x7f", "x" * 128])
def test_a_string_is_written_as_itself(text):
    element = ENV.universe.parse(text)
    assert ENV.universe.format(element) == text
    assert to_texts(Elements.of([element])) == [text]
    assert list(to_elements([text])) == [element]


def test_characters_have_their_kind():
    kinds = [kind for _, kind in ENV.universe.parse("1aA -\x03")]
    assert kinds == ["digit", "lower", "upper", "space", "punctuation", "control"]


@pytest.mark.parametrize(("text", "message"), [("né", "not ASCII"), ("x" * 129, "at most 128")])
def test_other_strings_are_refused(text, message):
    with pytest.raises(ElframeError, match=message):
        ENV.universe.parse(text)


@pytest.mark.parametrize(("text", "drawn"), [("a b\n\x1b", "a␣b␊␛"), ("", "ε")])
def test_a_drawing_shows_every_character(text, drawn):
    assert "".join(glyph.text for glyph in ENV.universe.draw(ENV.universe.parse(text))) == drawn


def test_sampled_strings_have_every_kind():
    strings = ENV.universe.sample(300, stream("strings"))
    assert len({kind for string in strings for _, kind in string}) == 6
    assert strings.lengths.min() == 0


def test_sampled_rules_are_in_the_vocabulary_and_read_back():
    rules = ENV.language.sample(2000, stream("rules"))
    assert {word for rule in rules for word in rule.split()} <= set(ENV.language.vocabulary)
    assert all(spell(parse(join(rule))) == rule for rule in rules)
    assert set(map(kind, rules)) == {"flat", "grouped", "alternatives"}
    assert len(set(rules)) > 1700


def test_examples_are_distinct_balanced_and_rightly_tagged():
    matches = 0
    for rule in ENV.language.sample(100, stream("rules")):
        seen = observe(rule, 20, stream(rule))
        texts = to_texts(seen.elements)
        assert len(set(texts)) == len(texts)
        assert seen.tags.tolist() == [bool(re.fullmatch(join(rule), t, re.DOTALL)) for t in texts]
        assert texts == to_texts(observe(rule, 20, stream(rule)).elements)
        matches += seen.tags.sum()
    assert 950 <= matches <= 1000


@pytest.mark.parametrize(
    ("rule", "matches", "misses"),
    [("ab?", 2, 18), (".*", 10, 0), ("a{129}", 0, 20), ("(" * 12 + "a?" + ")*b?" * 12, 0, 20)],
)
def test_examples_run_out_gracefully(rule, matches, misses):
    tags = observe(rule, 20, stream(0)).tags
    assert tags.sum() >= matches
    assert (~tags).sum() <= misses
