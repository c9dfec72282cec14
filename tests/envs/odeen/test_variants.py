import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import elframe
from elframe import ElframeError
from elframe_odeen.environment import build
from elframe_odeen.interpreter import RELATIONS
from elframe_odeen.options import LETTERS, SHAPES, Options


def some_of(choices, least=1):
    return st.lists(st.sampled_from(list(choices)), min_size=least, max_size=2, unique=True)


@settings(max_examples=12)
@given(some_of(LETTERS), some_of(SHAPES), some_of([1, 2, 3, 4]), some_of(RELATIONS, 0))
def test_a_variant_has_just_its_own_words_and_pieces(colours, shapes, numbers, relations):
    options = Options(4, colours, shapes, numbers, relations)
    environment = build(options)
    rules = environment.language.enumerate(options.rules)
    assert len(rules) == options.rules
    words = set(" ".join(rules).split())
    assert words == set(environment.language.vocabulary)
    varying = {*LETTERS, *SHAPES, *"1234", *RELATIONS}
    assert words & varying == {*colours, *shapes, *map(str, numbers), *relations}
    pieces = {symbol[1:3] for symbol in environment.universe.alphabet if symbol[1:]}
    assert pieces == {(colour, shape) for colour in colours for shape in shapes}


def test_new_words_have_their_meaning():
    options = {"env.length": 8, "env.colours": "green,yellow", "env.shapes": "ball,pyramid"}
    options |= {"env.numbers": "3"}
    rule = "exactly 3 green ball touching yellow pyramid pointing_down"
    structures = ["cUc.cU..", "cUc.cN..", "cUccUc..", "CUc.cU.."]
    assert elframe.tag(rule, structures, env="odeen", options=options) == [True] + [False] * 3


def test_a_variant_has_one_name_in_any_order():
    assert Options(colours=("blue", "red", "blue"), numbers=(2, 1)) == Options()


def test_results_on_a_long_row_say_that_it_was_sampled(cli):
    variant = ("env.length=8", "env.relations=", "env.numbers=1")
    flags = [word for option in variant for word in ("-o", option)]
    solver = ("--solver", "exhaustive", "--interpreter", "exact", "--observations", 10)
    summary = json.loads(
        cli("run", "--env", "odeen", *flags, *solver, "--games", 5, "--json").stdout
    )
    assert summary["metrics"]["r_acc"] == 1
    assert any("rests on a sample" in note for note in summary["notes"])


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ({"length": 11}, "from 3 to 10, not 11"),
        ({"colours": ["gren"]}, "Did you mean 'green'"),
        ({"language": "englsh"}, "Did you mean 'english'"),
        ({"shapes": []}, "at least one of"),
        ({"numbers": [5]}, "cannot include '5'"),
        ({"numbers": [4], "length": 3}, "has 3 places"),
        ({"numbers": [1, 2, 3, 4]}, "76,622 rules, and the limit is 60,000"),
    ],
)
def test_a_variant_past_the_limits_is_refused(options, complaint):
    with pytest.raises(ElframeError, match=complaint):
        Options(**options)
