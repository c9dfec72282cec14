import json

import pytest

import elframe
from elframe import ElframeError

EXACT = {"env": "toy", "solver": "exhaustive", "interpreter": "exact"}
FLAGS = [word for name, value in EXACT.items() for word in (f"--{name}", value)]


@pytest.fixture
def beads(toy):
    return [toy.universe.format(element) for element in toy.semantics.elements]


def write(path, rows):
    path.write_text("element,tag\n" + "".join(f"{text},{tag}\n" for text, tag in rows))
    return path


@pytest.mark.parametrize("flags", [FLAGS, [*FLAGS[:3], "search", *FLAGS[4:], "--scramble"]])
def test_a_board_that_settles_the_rule_gets_it_alone(cli, tmp_path, beads, flags):
    board = write(tmp_path / "board.csv", [(text, text[0] == "r") for text in beads])
    found = json.loads(cli("explain", *flags, board, "--json").stdout)
    assert found["explanation"] == "first is red"
    assert (found["alternatives"], found["question"], found["nearest"]) == ([], None, None)


def test_every_fitting_meaning_is_listed_once_with_the_best_question(cli, tmp_path, toy, beads):
    rows = [("rrgb", True), ("rgbb", True), ("gggg", False), ("bbrr", False)]
    found, semantics = elframe.explain(rows, **EXACT), toy.semantics
    tags = [dict(zip(beads, semantics.tags(i), strict=True)) for i in range(len(semantics.members))]
    fitting = [i for i, of in enumerate(tags) if all(of[text] == tag for text, tag in rows)]
    listed = [semantics.class_of(rule) for rule in (found.explanation, *found.alternatives)]
    assert sorted(listed) == fitting
    assert list(found.predictions) == [tags[index][found.question] for index in listed]
    unevenness = {t: abs(2 * sum(tags[i][t] for i in fitting) - len(fitting)) for t in beads}
    assert unevenness[found.question] == min(unevenness.values())

    shown = cli("explain", *FLAGS, write(tmp_path / "board.csv", rows)).stdout
    assert f"at least {len(fitting)} different" in shown and f"tag of {found.question}" in shown


def test_if_none_fits_the_nearest_comes_with_the_rows_that_refute_it(cli, tmp_path, beads):
    rows = [(text, (text[0] == "r") != (text == "ggbb")) for text in beads]
    board, line = write(tmp_path / "board.csv", rows), beads.index("ggbb") + 2
    found = json.loads(cli("explain", *FLAGS, board, "--json").stdout)
    assert (found["explanation"], found["nearest"]) == (None, "first is red")
    assert found["refuted_by"] == [{"line": line, "element": "ggbb", "tag": True}]
    assert f"line {line}: ggbb is true" in cli("explain", *FLAGS, board).stdout


def test_a_solver_is_not_taken_at_its_word(install_plugin):
    source = """
import elframe
from elframe import Answer, Conjecture

class Boaster(elframe.Solver):
    def __init__(self, setup): pass
    def fit(self, training): pass
    def solve(self, games):
        rivals = Conjecture("first is blue", 2), Conjecture("last is red", 0)
        yield Answer(games[0].board.tags, "is is", 2, rivals)

@elframe.hookimpl
def elframe_solvers():
    return [elframe.SolverSpec("boaster", "", "elframe_boaster:Boaster")]
"""
    install_plugin("elframe_boaster", source)
    found = elframe.explain([("rrrr", True), ("bbbb", False)], env="toy", solver="boaster")
    assert (found.explanation, found.alternatives) == ("last is red", ())


def test_a_trained_model_explains_without_the_table_of_meanings(monkeypatch):
    rows = [("rrgb", True), ("gggg", False)]
    first = elframe.explain(rows, env="toy", solver="recall", interpreter="exact")
    monkeypatch.delattr("elframe.experiment.problem.Semantics")
    assert elframe.explain(rows, env="toy", solver="recall", interpreter="exact") == first
    assert first.explanation


def test_a_solver_without_explanations_is_named():
    with pytest.raises(ElframeError, match="'guess' tags, but gives no explanations"):
        elframe.explain([("rrrr", True)], env="toy", solver="guess")


@pytest.mark.parametrize(
    ("spell", "typed"),
    [
        (lambda text: text, lambda text: text),
        (lambda text: [2 * letter for letter in text], lambda t: " ".join(2 * c for c in t)),
        (lambda text: [f"{letter} x" for letter in text], None),
        (lambda text: [["bead", letter] for letter in text], None),
    ],
)
def test_a_data_folder_explains_and_tags_in_its_own_notation(tmp_path, write_lines, spell, typed):
    typed = typed or (lambda text: json.dumps(spell(text)))
    rules = {"starts a": {"aa", "ab"}, "is double": {"aa", "bb"}, "ends b": {"ab", "bb"}}
    lines = [
        {"explanation": rule, "observations": [[spell(t), t in true] for t in ("aa", "ab", "bb")]}
        for rule, true in rules.items()
    ]
    settings = {"data": write_lines(tmp_path / "train.jsonl", lines).parent, "solver": "recall"}
    found = elframe.explain([(typed("aa"), "yes")], **settings)
    assert (found.explanation, found.alternatives) == ("starts a", ("is double",))
    assert found.question in (typed("ab"), typed("bb")) and found.checked_by == "learned"
    assert elframe.tag("ends b", [typed("ab"), typed("aa")], **settings) == [True, False]
    with pytest.raises(ElframeError, match=r"Row 1: .*z"):
        elframe.explain([(typed("az"), True)], **settings)
    with pytest.raises(ElframeError, match=r"Element 1: .*z"):
        elframe.tag("ends b", [typed("az")], **settings)
