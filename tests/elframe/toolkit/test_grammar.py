import runpy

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


@pytest.mark.parametrize(
    "source",
    [
        "start: /[0-9]+/",
        "start: /[a-z]{9}/",
        "start: /[^a]/",
        "start: /a./",
        'start: "red"i',
        'start: "at least"',
        'start: MAYBE\nMAYBE: "x"?',
        "start: missing",
        "start: LATER\n%declare LATER",
        'start: "x" "," "y"\n%ignore ","',
    ],
)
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


@pytest.mark.parametrize(
    ("terminal", "words"),
    [
        ("/gr(a|e)y/", "gray grey"),
        ("/colou?r/", "color colour"),
        ('("un" | "re") VERB\nVERB: "do" | "tie"', "redo retie undo untie"),
        ('"x" "1".."3"', "x1 x2 x3"),
        ('("a" | "b") ~ 1..2', "a aa ab b ba bb"),
        ('"(" | "|" | "a.b" | "(?:" | "é"', "( (?: a.b | é"),
    ],
)
def test_a_terminal_made_of_pieces_gives_its_whole_words(terminal, words):
    grammar = Grammar(f"start: WORD\nWORD: {terminal}")
    assert grammar.enumerate(100) == list(grammar.vocabulary) == words.split()
    assert all(map(grammar.parse, words.split()))


@pytest.mark.parametrize(
    "source",
    [
        'start: "x" | "not" start | start "and" start',
        'start: "x" | "if" start | "if" start "else" start',
        'start: one | other\none: "x"\nother: "x"',
        'start: left right\nleft: "a" | "a" "b"\nright: "c" | "b" "c"',
    ],
)
def test_an_ambiguous_grammar_is_refused(source):
    with pytest.raises(ElframeError, match="ambiguous"):
        Grammar(source)


@pytest.mark.parametrize(
    "text", ["tea , then", "tea, then", "tea,then,", "the tea the then", "tea then # or so"]
)
def test_what_is_ignored_is_skipped(text):
    ignored = '%ignore ","\n%ignore "the"\n%ignore /#.*/\n%import common.WS\n%ignore WS'
    grammar = Grammar(f'start: "tea" "then"\n{ignored}')
    assert grammar.parse(text).children == ["tea", "then"]
    assert grammar.enumerate(9) == ["tea then"]


def test_imports_lie_beside_the_grammar_or_its_module(tmp_path):
    source = 'start: "a" pet\n%import .pets.pet'
    (tmp_path / "pets.lark").write_text('pet: "cat" | "dog"')
    (tmp_path / "main.lark").write_text(source)
    (tmp_path / "game.py").write_text(f"import elframe\nLANGUAGE = elframe.Grammar({source!r})")
    in_module = runpy.run_path(str(tmp_path / "game.py"))["LANGUAGE"]
    for grammar in (in_module, Grammar(tmp_path / "main.lark")):
        assert grammar.enumerate(9) == ["a cat", "a dog"]


@pytest.mark.parametrize("name", ["pets", "absent"])
def test_a_missing_import_is_named_with_its_folder(name, tmp_path, monkeypatch):
    (tmp_path / "pets.lark").write_text('pet: "cat"')
    monkeypatch.chdir(tmp_path)
    with pytest.raises(ElframeError, match=rf"cannot %import.*{name}.*toolkit"):
        Grammar(f"start: pet\n%import .{name}.pet")
