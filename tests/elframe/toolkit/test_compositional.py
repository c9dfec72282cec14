import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from elframe import Compositional, ElframeError, Grammar, Sequences
from elframe.hashing import stream

LANGUAGE = Grammar("""
start: formula
formula: place | "not" formula -> negation | "and" formula formula -> both
place: "0" | "1" | "2"
""")
UNIVERSE = Sequences("ft", 3)
ROWS = UNIVERSE.enumerate(8)


class Logic(Compositional):
    def place(self, rows, number):
        return rows.has("t")[:, int(number)]

    def negation(self, rows, _, inner):
        return ~inner

    def both(self, rows, _, left, right):
        return left & right


def plainly(words, text):
    word = next(words)
    if word == "and":
        return plainly(words, text) & plainly(words, text)
    return not plainly(words, text) if word == "not" else text[int(word)] == "t"


@given(st.integers(0, 1000))
def test_a_rule_means_what_its_phrases_do(seed):
    rules = LANGUAGE.sample(10, stream(seed))
    expected = [[plainly(iter(r.split()), UNIVERSE.format(row)) for row in ROWS] for r in rules]
    assert Logic(LANGUAGE).tag(rules, ROWS).tolist() == expected


def test_a_shared_phrase_is_worked_out_once():
    calls = []

    class Counting(Logic):
        def place(self, rows, number):
            calls.append(number)
            return super().place(rows, number)

    Counting(LANGUAGE).tag(["and 0 1", "not 0", "and 1 0"], ROWS)
    assert calls == ["0", "1"]


def test_an_ill_formed_rule_is_an_error_or_an_abstention():
    with pytest.raises(ElframeError, match="stops too early"):
        Logic(LANGUAGE).tag(["and 0"], ROWS)
    chances = Logic(LANGUAGE).probabilities(["0", "and 0"], ROWS)
    assert np.isnan(chances).all(axis=1).tolist() == [False, True]


def test_one_rule_cannot_spoil_the_arrays_of_another():
    class Careless(Logic):
        def both(self, rows, _, left, right):
            left &= right
            return left

    with pytest.raises(ValueError, match="read-only"):
        Careless(LANGUAGE).tag(["and 0 1"], ROWS)


def test_an_author_is_told_what_is_missing_or_misshapen():
    class Unfinished(Compositional):
        def place(self, rows, number):
            return rows.has("t")

    with pytest.raises(NotImplementedError, match=r"method negation\(self"):
        Unfinished(LANGUAGE).tag(["not 0"], ROWS)
    with pytest.raises(TypeError, match=r"must come to 8 booleans.*shape \(8, 3\)"):
        Unfinished(LANGUAGE).tag(["0"], ROWS)
    with pytest.raises(TypeError, match="Rename the grammar's rule 'tag'"):
        Unfinished(Grammar('start: tag\ntag: "x"')).tag(["x"], ROWS)


def test_imported_rules_have_methods_under_their_own_names(tmp_path):
    (tmp_path / "logic.lark").write_text('formula: place | "not" formula -> negation\nplace: "0"')
    (tmp_path / "main.lark").write_text("start: formula\n%import .logic.formula")
    imported = Logic(Grammar(tmp_path / "main.lark")).tag(["0", "not 0"], ROWS)
    assert imported.tolist() == Logic(LANGUAGE).tag(["0", "not 0"], ROWS).tolist()
