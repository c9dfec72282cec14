from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from elframe import Config, Problem
from elframe_solvers.data.tokenizer import Tokenizer
from elframe_solvers.induction.clauses import SLOT, fill
from elframe_solvers.induction.sampler import SentenceSampler
from elframe_solvers.induction.syntax import Syntax

CLAIMS = [" ".join(words) for words in product("xyz", ["beats", "ties"], "xyz")]


def sample(sentences, count=300):
    random = np.random.RandomState(0)
    return [sentences[index] for index in random.permutation(len(sentences))[:count]]


def join(*forms):
    pairs = list(product(CLAIMS, repeat=2))
    return CLAIMS[::4] + sample([form.format(*pair) for form in forms for pair in pairs])


def cut(syntax, text):
    clauses = syntax.segmenter.cut(syntax.vocabulary.encode(text))[1]
    return [syntax.vocabulary.decode(clause) for clause in clauses]


def classes(syntax):
    groups = {name: np.flatnonzero(np.equal(syntax.classes, name)) for name in syntax.classes}
    return {frozenset(syntax.vocabulary.decode(group).split()) for group in groups.values()}


@pytest.fixture(scope="module")
def odeen():
    """All of Odeen's rules, and the syntax of a few that never say `exactly 2`."""
    environment = Problem(Config(env="odeen")).environment
    rules = environment.language.enumerate(10**5)
    return set(rules), Syntax.induce(
        sample([r for r in rules if not environment.is_held_out(r)], 1000)
    )


@pytest.mark.parametrize(
    "forms", [("{} and {}", "{} or {}"), ("both {} {}", "either {} {}"), ("if {} then {}",)]
)
def test_clauses_are_found_wherever_the_connective_stands(forms):
    syntax = Syntax.induce(join(*forms))
    for form in forms:
        assert cut(syntax, form.format("x beats y", "z ties x")) == ["x beats y", "z ties x"]


def test_a_connective_within_another_is_found():
    syntax = Syntax.induce(join("if {} then {}", "if {0} and {1} then {0}"))
    assert cut(syntax, "if x beats y and z ties x then y ties y") == [
        "x beats y",
        "z ties x",
        "y ties y",
    ]


def test_one_overlong_sentence_leaves_the_others_cut():
    long = " and ".join(CLAIMS[:5])
    syntax = Syntax.induce([*join("{} and {}"), long])
    assert cut(syntax, "x beats y and z ties x") == ["x beats y", "z ties x"]
    assert cut(syntax, long) == [long]


def test_rare_words_make_no_laws():
    random = np.random.RandomState(0)
    texts = ["n{} likes n{}".format(*random.randint(150, size=2)) for _ in range(100)]
    syntax = Syntax.induce(texts)
    pairs = zip(syntax.sentences, syntax.sentences[1:], strict=False)
    crossed = [(*first[:2], second[2]) for first, second in pairs]
    assert sum(map(SentenceSampler(syntax).admits, crossed)) >= 0.9 * len(crossed)


def test_a_comparison_is_no_connective_though_its_sides_are_alike():
    assert cut(Syntax.induce(CLAIMS), "x beats y") == ["x beats y"]


def test_clauses_with_no_word_that_all_need_are_found_by_changing_sides():
    things = ["red", "big", "box", "red box", "big box", "big red", "big red box"]
    syntax = Syntax.induce(things + [f"{a} or {b}" for a, b in product(things, repeat=2)])
    assert cut(syntax, "big box or red") == ["big box", "red"]


def test_a_connective_inside_brackets_does_not_cut():
    parts = ["a", "b", "a b", "b a"]
    forms = ["{} | {}", "( {} | {} ) *", "a ( {} | {} )"]
    syntax = Syntax.induce(parts + [f.format(*p) for f in forms for p in product(parts, repeat=2)])
    assert cut(syntax, "( a | b ) *") == ["( a | b ) *"]


def test_word_classes_bridge_a_held_out_phrase(odeen):
    found = classes(odeen[1])
    for words in ["at_least at_most exactly", "1 2", "red blue", "pyramid", "block", "zero"]:
        assert frozenset(words.split()) in found


def test_words_that_would_upset_a_count_stay_apart():
    terms = [*"xyz", *(f"{a} + {b}" for a, b in product("xyz", repeat=2))]
    found = classes(Syntax.induce([" ".join(words) for words in product(terms, ">=", terms)]))
    assert {frozenset("+"), frozenset(">="), frozenset("xyz")} <= found


def test_a_relation_starts_a_new_phrase(odeen):
    syntax = odeen[1]
    pattern = syntax.pattern(syntax.vocabulary.encode("zero red block touching blue block"))
    assert syntax.phrasing.phrases(pattern) == [0, 0, 0, 1, 1, 1]


def test_inventions_are_well_formed_and_cover_the_language(odeen):
    rules, syntax = odeen
    invented = set(
        map(
            syntax.vocabulary.decode,
            SentenceSampler(syntax).sample(200_000, np.random.RandomState(0)),
        )
    )
    assert invented <= rules
    assert len(invented) > 0.9 * len(rules)
    assert any("exactly 2" in rule for rule in invented)


def test_edits_change_add_or_drop_one_word(odeen):
    rules, syntax = odeen
    edits = SentenceSampler(syntax).edits(
        syntax.vocabulary.encode("exactly 1 red block or zero blue")
    )
    edits = set(map(syntax.vocabulary.decode, edits))
    assert edits <= rules
    assert edits >= {
        "exactly 2 red block or zero blue",
        "exactly 1 red block and zero blue",
        "exactly 1 block or zero blue",
        "exactly 1 red block or zero blue pyramid",
    }


@given(st.lists(st.lists(st.sampled_from("abc&"), min_size=1, max_size=6), min_size=1, max_size=40))
def test_any_sentences_survive_cutting_and_tokenizer(sentences):
    syntax = Syntax.induce([" ".join(words) for words in sentences])
    tokenizer = Tokenizer(syntax, SentenceSampler(syntax).joinable)
    encoded = tokenizer.encode(syntax.sentences).tolist()
    for sentence, (template, clauses), tokens in zip(
        syntax.sentences, syntax.cuts, encoded, strict=True
    ):
        assert template.count(SLOT) == len(clauses) > 0
        assert fill(template, clauses) == tokenizer.expand(tokens) == sentence
