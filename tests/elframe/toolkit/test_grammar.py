import pytest

from elframe import ElframeError, Grammar
from elframe.hashing import stream

FINITE = Grammar('start: "very"? SIZE "cat"\nSIZE: "big" | "small"')
NESTED = 'start: "x" | "(" start "+" start ")" | start "*"'


def test_a_finite_grammar_is_listed():
    assert FINITE.vocabulary == ("big", "cat", "small", "very")
    assert FINITE.enumerate(4) == ["big cat", "small cat", "very big cat", "very small cat"]
    assert FINITE.enumerate(3) is None


@pytest.mark.parametrize("words", [1, 5, 12])
def test_samples_of_a_recursive_grammar_parse_and_fit(words):
    grammar = Grammar(NESTED, sample_words=words)
    samples = grammar.sample(200, stream(words))
    assert grammar.enumerate(10**9) is None
    assert samples == grammar.sample(200, stream(words))
    assert max(len(text.split()) for text in samples) == words
    for text in samples:
        assert list(grammar.parse(text).scan_values(bool)) == text.split()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("big cot", "big cot\n      ^^^\nDid you mean 'cat'?"),
        ("very cat", "very cat\n       ^^^\nExpected: big, small."),
        ("big", "stops too early"),
        ("", "stops too early"),
        ("big cat cat", "Expected: (the end)."),
        ("bigcat", "Unknown word"),
        ("very " * 201, "at most 200 words"),
    ],
)
def test_a_fault_is_pointed_at(text, message):
    with pytest.raises(ElframeError) as caught:
        FINITE.parse(text)
    assert message in str(caught.value)


@pytest.mark.parametrize("source", ["start: /[0-9]+/", 'start: "at least"', "start: missing"])
def test_a_grammar_that_is_not_of_words_is_refused(source):
    with pytest.raises(ElframeError, match="grammar"):
        Grammar(source)


@pytest.mark.parametrize("other", ['"red"', 'WARM\nWARM: "red" | "pink"'])
def test_a_word_in_two_terminals_is_refused_with_a_way_out(other):
    source = f'start: COLOUR "cat" | "very" {other}\nCOLOUR: "red" | "blue"'
    with pytest.raises(ElframeError, match="'red' in two terminals"):
        Grammar(source)
    grammar = Grammar(source.lower())
    assert grammar.parse("red cat") and grammar.parse("very red")
