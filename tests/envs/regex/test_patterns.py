"""The parser, the spelling and the interpreter, against Python's `re`."""

import re
import warnings
from time import process_time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from elframe import ElframeError
from elframe.hashing import stream
from elframe_regex.characters import ANY, members
from elframe_regex.environment import build, observe
from elframe_regex.equivalence import counterexample, equivalent
from elframe_regex.parser import join, parse
from elframe_regex.spelling import spell
from elframe_regex.syntax import Chars
from elframe_regex.universe import to_elements, to_texts

ENV = build()
SEEDED = settings(derandomize=True, database=None, deadline=None, max_examples=200)

ATOMS = st.sampled_from(
    ["a", "b", "1", ".", "-", r"\n", r"\x20", r"\d", r"\W", r"\s", "[ab]", "[^a]", "[]a-]", "()"]
)
COUNTS = st.sampled_from(["?", "*", "+", "*?", "{2}", "{0}", "{1,3}", "{,2}", "{2,}"])
PATTERNS = st.recursive(
    ATOMS,
    lambda inner: st.one_of(
        st.builds("{}{}".format, inner, inner),
        st.builds("{}|{}".format, inner, inner),
        st.builds("(?:{}|)".format, inner),
        st.builds("({}){}".format, inner, COUNTS),
    ),
    max_leaves=6,
)
TEXTS = st.lists(st.text("ab1- ]\n\x1c", max_size=5), min_size=1, max_size=12)


def by_re(explanation, texts):
    with warnings.catch_warnings(action="ignore", category=FutureWarning):
        return [bool(re.fullmatch(join(explanation), text, re.DOTALL)) for text in texts]


def tag(explanation, texts):
    return ENV.interpreter.tag([explanation], to_elements(texts))[0].tolist()


@SEEDED
@given(PATTERNS, TEXTS)
def test_the_interpreter_and_the_spelling_agree_with_re(pattern, texts):
    texts += [text for text in to_texts(observe(pattern, 8, stream(0)).elements) if len(text) < 9]
    spelt = spell(parse(pattern))
    assert tag(pattern, texts) == by_re(pattern, texts) == by_re(spelt, texts) == tag(spelt, texts)


def test_any_text_is_refused_or_read_as_re_reads_it():
    random, signs, read = stream("signs"), list("ab1-,^$.|?*+(){}[]\\d"), 0
    texts = ["", "a", "ab", "aa", "1", "-", "{", "a{", "a{}", "]", "^", "a\n", "d", ",", "\\"]
    for _ in range(4000):
        pattern = "".join(random.choice(signs, size=random.randint(1, 7)))
        try:
            ours = tag(pattern, texts)
        except ElframeError:
            continue
        read += 1
        assert ours == by_re(pattern, texts), pattern
    assert read > 1000


@SEEDED
@given(st.one_of(st.integers(0, ANY), st.integers(0, ANY).map(lambda bits: ANY & ~bits)))
def test_every_class_is_spelt_as_itself(characters):
    spelt = spell(Chars(characters))
    assert parse(spelt) == Chars(characters)
    assert by_re(spelt, members(ANY)) == [c in members(characters) for c in members(ANY)]


@pytest.mark.parametrize("pattern", ["(a*)*b", "(a|aa)+b", "((a?){30}){30}b", ".*a.{60}b"])
def test_nothing_backtracks(pattern):
    started = process_time()
    assert tag(pattern, ["a" * 128, "a" * 99 + "b"]) == [False, True]
    assert process_time() - started < 1


@pytest.mark.parametrize(
    ("pattern", "message"),
    [
        ("", "is empty"),
        ("(a", "never closed"),
        ("a)", "closes no group"),
        ("[a", "never closed"),
        ("[z-a]", "A range goes"),
        ("a**", "nothing to repeat"),
        ("a{3,2}", "wrong way round"),
        ("a{" + "9" * 5000 + "}", "too large"),
        ("(a{200}){200}", "written out"),
        ("(" * 500, "nest at most"),
        ("(?=a)", "Lookarounds"),
        (r"(a)\1", "not part of the language"),
        ("a^", "anchor"),
        ("a\\", "backslash"),
        ("é", "not ASCII"),
        (r"\d{3} [A-Z]{2}", r"written \\x20"),
    ],
    ids=lambda value: value[:12],
)
def test_faults_are_named(pattern, message):
    with pytest.raises(ElframeError, match=message):
        ENV.language.parse(pattern)


def test_a_pattern_reads_the_same_with_and_without_spaces():
    assert spell(parse(r"^[A-Z]{2}-\d+$")) == r"[ A-Z ] {2} - \d +"
    assert parse(r"[A-Z] {2} - \d +") == parse(r"[ A-Z ] {2} - \d +") == parse(r"[A-Z]{2}-\d+")


@pytest.mark.parametrize(
    ("first", "second", "witness"),
    [
        ("(a|b)*", "(a*b*)*", None),
        (r"\d\d?", "[0-9]{1,2}", None),
        ("a+", "a{1,128}", None),
        ("a+", "a{1,127}", "a" * 128),
        (r"\s", r"[\t-\r\x20]", "\x1c"),
        (r"x\d*", r"x\d+", "x"),
    ],
)
def test_equivalence_is_exact_within_the_universe(first, second, witness):
    assert counterexample(parse(first), parse(second)) == witness
    examples = build().examples
    assert to_texts(examples.contrast(first, second)) == ([] if witness is None else [witness])
    assert witness is not None or examples.signature(first) == examples.signature(second)


def test_equivalence_falls_back_on_examples(monkeypatch):
    monkeypatch.setattr("elframe_regex.equivalence.MAX_PAIRS", 50)
    assert equivalent(parse(".*a.{20}"), parse(".*a.{10}.{10}"))
    assert not equivalent(parse(".*a.{20}"), parse(".*a.{21}"))
