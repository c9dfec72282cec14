from collections import Counter
from statistics import median

import attrs
import pytest
from lark import Tree

import elframe
from elframe import Elements, ElframeError
from elframe.hashing import stream
from elframe.semantics import Semantics
from elframe_objects.environment import build, kind

ENV = build()
SCENE = "triangle-green-3 [circle-blue-2] circle-yellow-1 rectangle-blue-3"
SIZES = {"small": "1", "medium": "2", "large": "3"}


def plainly(tree, scene, it=None):
    """A second interpreter, which takes one scene and one object at a time."""
    focus = next(thing for thing in scene if thing[3] == "focus")

    def of(part, thing=it):
        return plainly(part, scene, thing)

    match tree.data, tree.children:
        case "both", [left, _, right]:
            return of(left) and of(right)
        case "either", [left, _, right]:
            return of(left) or of(right)
        case "iff", [left, _, right]:
            return of(left) == of(right)
        case "negated", [_, inner]:
            return not of(inner)
        case ("bracketed", [_, inner, _]) | (_, [Tree() as inner]):
            return of(inner)
        case "of_focus", [word]:
            return SIZES.get(word, word) in focus
        case "feature", [word]:
            return SIZES.get(word, word) in it
        case "comparison", [word]:
            return {
                "same_shape": it[0] == focus[0],
                "same_colour": it[1] == focus[1],
                "same_size": it[2] == focus[2],
                "larger": it[2] > focus[2],
                "smaller": it[2] < focus[2],
            }[word]
        case "noun", _:
            return True
        case "other", _:
            return it[3] == "other"
        case "narrowed", [condition, group]:
            return of(condition) and of(group)
        case "outermost", [extreme, group]:
            pick = max if extreme.children == ["largest"] else min
            return of(group) and it[2] == pick(thing[2] for thing in scene if of(group, thing))
        case "quantified", [word, group, _, scope]:
            fits = [of(scope, thing) for thing in scene if of(group, thing)]
            return {
                "some": any(fits),
                "no": not any(fits),
                "every": all(fits),
                "the": fits == [True],
                "exactly_one": sum(fits) == 1,
                "more_than_one": sum(fits) > 1,
            }[word]
    raise AssertionError(tree)


def test_the_interpreter_agrees_with_a_plain_one():
    # The grammar's own sampler reaches the nested forms that the prior never draws.
    nested = elframe.Grammar.sample(ENV.language, 150, stream("nested"))
    rules = ENV.language.sample(250, stream("rules")) + nested
    scenes = ENV.universe.sample(61, stream("scenes"))
    expected = [[plainly(tree, s) for s in scenes] for tree in map(ENV.language.parse, rules)]
    assert ENV.interpreter.tag(rules, scenes).tolist() == expected


@pytest.mark.parametrize(
    ("rule", "tag"),
    [
        ("circle and not ( green or large )", True),
        ("circle iff green", False),
        ("some other object is same_shape", True),
        ("some other object is ( same_shape and same_colour )", False),
        ("no same_shape object is larger", True),
        ("every other same_size object is green", True),
        ("the other same_size object is green", False),
        ("the largest object is blue", False),
        ("some largest object is blue", True),
        ("the smallest blue object is same_shape", True),
        ("exactly_one object is blue", False),
        ("exactly_one other object is blue", True),
        ("more_than_one object is larger", True),
    ],
)
def test_meaning(rule, tag):
    assert elframe.tag(rule, [SCENE], env="objects") == [tag]


def test_mixed_connectives_need_brackets():
    with pytest.raises(ElframeError, match="'or' cannot come here"):
        ENV.language.parse("blue and circle or small")


def test_conformance():
    elframe.check(ENV, most_rules=300).require()


def test_the_prior_favours_short_rules_and_has_every_word_and_kind():
    rules = ENV.language.sample(3000, stream("prior"))
    assert median(len(rule.split()) for rule in rules) <= 6
    assert {word for rule in rules for word in rule.split()} == set(ENV.language.vocabulary)
    assert set(map(kind, rules)) == {"boolean", "quantified", "superlative", "compound"}


def test_a_sampled_scene_has_one_focus_and_one_form():
    scenes = list(ENV.universe.sample(500, stream("scenes")))
    assert {len(scene) for scene in scenes} == {1, 2, 3, 4, 5}
    assert all(Counter(thing[3] for thing in scene)["focus"] == 1 for scene in scenes)
    assert all(list(scene) == sorted(scene) for scene in scenes)


def test_a_drawing_reads_without_colour():
    glyphs = ENV.universe.draw(ENV.universe.parse(SCENE))
    assert "".join(glyph.text for glyph in glyphs) == "[●b2] ▲g3 ●y1 ■b3"


def test_no_scenes_get_no_tags():
    assert ENV.interpreter.tag(["some object is larger"], Elements.of([])).shape == (1, 0)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "one focus, and this one has 0"),
        ("[circle-blue-1] [circle-blue-2]", "one focus, and this one has 2"),
        ("[circle-red-1]", "is not an object"),
        ("[circle-blue-1]" + " circle-blue-1" * 5, "at most 5 objects"),
    ],
)
def test_faulty_scenes_are_refused(text, message):
    with pytest.raises(ElframeError, match=message):
        ENV.universe.parse(text)


def test_columns_that_were_tagged_ahead_are_the_same():
    environment = attrs.evolve(build(), element_sample=50)
    semantics = Semantics(environment, ["blue", "circle", "no object is larger"])
    scenes = environment.universe.sample(40, stream("ahead"))
    expected = semantics.columns(scenes)
    semantics.tag_ahead([scenes[:30], scenes[20:]])
    assert (semantics.columns(scenes) == expected).all()
