"""What a model is shown, and how its replies are read."""

import numpy as np
import pytest

from elframe import ElframeError
from elframe_llm.options import PromptOptions
from elframe_llm.prompts import Prompts, count_tokens
from elframe_llm.reading import Reader, read_choice, read_tags
from elframe_llm.spelling import Speller


def explain(toy, **options):
    return Prompts(toy.training, PromptOptions(**options), 0).explain(toy.test.games[0].board)


def test_examples_give_way_to_the_budget_and_the_board_does_not(toy):
    whole = explain(toy)
    assert whole.count("Explanation: ") == 24
    short = explain(toy, prompt_tokens=count_tokens(whole) // 2)
    assert count_tokens(whole) // 3 < count_tokens(short) <= count_tokens(whole) // 2
    assert short.partition("secret")[2] == whole.partition("secret")[2]


def test_a_few_examples_show_every_word(toy):
    lines = explain(toy, examples=4).splitlines()
    shown = {word for line in lines if line.startswith("Explanation:") for word in line.split()}
    assert shown >= toy.training.words


def test_a_user_replaces_one_template(toy, tmp_path):
    (tmp_path / "board.txt").write_text("{{ board | length }} rows, {{ spell(board[0][0]) }}\n")
    board = toy.test.games[0].board
    first = toy.universe.format(next(iter(board.elements)))
    assert f'\n{len(board)} rows, "{first}"' in explain(toy, templates=str(tmp_path))


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("explian.txt", "", "Did you mean 'explain.txt'"),
        ("explain.txt", "\n{% if %}", r"explain\.txt, line 2"),
        ("explain.txt", "{{ bord }}", "'bord' is undefined"),
    ],
)
def test_a_faulty_template_is_named(toy, tmp_path, name, text, cause):
    (tmp_path / name).write_text(text)
    with pytest.raises(ElframeError, match=cause):
        explain(toy, templates=str(tmp_path))


@pytest.mark.parametrize(
    ("element", "text", "legend"),
    [
        ((("a", "red"), ("\n",)), r'"a\n"', {'"a"': "red"}),
        ((), '""', {}),
        ((("12",), ("a b",), (",",)), '[12, "a b", ","]', {}),
        ((("box", "red"), ("box", "blue")), "[box red, box blue]", {}),
    ],
)
def test_spelling_loses_nothing(element, text, legend):
    speller = Speller(set(element))
    assert (speller.spell(element), speller.legend) == (text, legend)


def test_explanations_are_told_from_prose():
    reader = Reader({"a", "b", "or", "."})
    assert reader.explanation("<think>b\n```\nb\n```</think>a .") == "a ."
    assert reader.explanation("So the rule is:\n**a or 17**") == "a or 17"
    listed = "Here are some guesses:\n1. `a or b`\n2. b.\n3. b\nHope that this helps!"
    assert reader.explanations(listed) == ["a or b", "b"]


@pytest.mark.parametrize(
    ("text", "choice"),
    [("2", 1), ("Not 1.\nAnswer: **3**", 2), ('3. "ab"', 2), ("Element #1", 0)]
    + [(text, None) for text in ("0", "4", "", "2 > x", "9" * 5000)],
)
def test_a_choice_is_a_number_on_the_last_line(text, choice):
    assert read_choice(text, 3) == choice


@pytest.mark.parametrize(
    ("text", "tags"),
    [
        ('1. "true": False.\n**2** yes\n\n3) TRUE', [0, 1, 1]),
        ("1 true\n2 true\n3 true\nOn second thoughts:\n2 false", [1, 0, 1]),
        ("true, false, true", [1, 0, 1]),
        ("3 false\n7 true", [np.nan, np.nan, 0]),
        ("true", [np.nan] * 3),
    ],
)
def test_tags_go_by_their_numbers(text, tags):
    np.testing.assert_array_equal(read_tags(text, 3), tags)
