"""Data folders: reading users' files, and exporting ours."""

import json

import pytest

import elframe
from elframe import Config, ElframeError, Problem
from elframe.interactive.games import Interview

TRAIN = [
    {"explanation": "has a", "observations": [["ab", True], ["b", False]]},
    {"explanation": "has b", "observations": [["bbb", True], ["", False]]},
]
TEST = [
    {"id": "one", "observations": [["a", True]], "queries": ["aa", "b"]},
    {"id": 2, "observations": [["a", False], ["b", True], ["bb", True]], "queries": ["c"]},
]
KEY = [{"id": "2", "answers": [False]}, {"id": "one", "answers": [True, True]}]


@pytest.fixture
def folder(tmp_path, write_lines):
    for name, records in {"train": TRAIN, "test": TEST, "key": KEY}.items():
        write_lines(tmp_path / "data" / f"{name}.jsonl", records)
    return tmp_path / "data"


def read(folder, **settings):
    return Problem(Config(data=folder, **settings)).benchmark


def content(benchmark):
    games = [elframe.Game(game.board, game.queries).id for game in benchmark.games]
    return benchmark.training.fingerprint, games


def test_a_folder_is_scored_by_id_with_the_metrics_that_it_allows(folder):
    run = elframe.run(data=folder, solver="guess")
    assert [score.values["t_acc"] for score in run.scores] == [1, 0]
    assert (run.metrics["t_acc"], run.metrics["nrs"], run.metrics["r_acc"]) == (2 / 3, None, None)
    assert run.summary["notes"] == ["Games with tokens unseen in training in their elements: 1."]


def test_the_key_and_then_the_ids_are_optional(folder, write_lines):
    (folder / "key.jsonl").unlink()
    write_lines(folder / "test.jsonl", [{k: game[k] for k in game if k != "id"} for game in TEST])
    run = elframe.run(data=folder, solver="guess")
    assert {name for name, value in run.metrics.items() if value is not None} == {"answered"}
    assert [score.id for score in run.scores] == content(read(folder))[1]


def test_every_spelling_reads_alike_and_lines_merge(folder, write_lines):
    clean = content(read(folder))
    lines = [
        {"explanation": ["has", "a"], "observations": [[["a", "b"], 1]]},
        {"explanation": " has  b", "observations": [[[["b"], ["b"], ["b"]], "Yes"], [[], "FALSE"]]},
        {"explanation": "has\ta", "observations": [["b", 0.0]], "comment": "ignored"},
    ]
    text = "\ufeff" + "\r\n\r\n".join(map(json.dumps, lines))
    (folder / "train.jsonl").write_bytes(text.encode())
    assert content(read(folder)) == clean


def test_white_space_in_a_token_does_not_split_it(folder, write_lines):
    explanations = [["a", " ", "b"], ["a b", "\t", 7]]
    write_lines(folder / "train.jsonl", [TRAIN[0] | {"explanation": e} for e in explanations])
    assert read(folder).training.explanations == ["a ␣ b", "a␣b \\t 7"]


def test_contradictions_in_training_are_kept_and_named(folder, write_lines):
    write_lines(folder / "train.jsonl", [*TRAIN, TRAIN[1] | {"observations": [["bbb", False]]}])
    assert read(folder).training.sizes == [2, 3]
    assert "give an element both tags: 1, such as 'has b'" in read(folder).notes[-1]


def test_accents_read_alike_in_both_of_unicodes_forms(folder, write_lines):
    for letter in ("\u00e9", "e\u0301"):
        line = {"explanation": f"has {letter}", "observations": [[letter, 1], [[letter], 1]]}
        write_lines(folder / "train.jsonl", [line])
        training = read(folder).training
        assert training.explanations == ["has \u00e9"]
        assert training.observations.elements.alphabet == (("\u00e9",),)
        assert elframe.tag(f"has {letter}", [letter], data=folder, solver="recall") == [True]


def test_null_in_the_key_is_the_same_as_nothing(folder, write_lines):
    nulls = dict.fromkeys(("explanation", "kind", "held_out"))
    write_lines(
        folder / "key.jsonl", [KEY[0] | nulls, KEY[1] | {"held_out": True, "explanation": ""}]
    )
    assert [solution.held_out for solution in read(folder).key.values()] == [False, True]


def test_explanations_that_are_mostly_single_tokens_are_pointed_out(folder, write_lines):
    lines = [TRAIN[0] | {"explanation": pattern} for pattern in ("a*b", "(ab)+", "a b?")]
    write_lines(folder / "train.jsonl", lines)
    assert read(folder).notes[-1].startswith("2 of 3 explanations are a single token")


def test_likely_slips_are_pointed_out(folder, write_lines):
    slip = {"explanation": "Has a", "observations": [["12 7", True]]}
    write_lines(folder / "train.jsonl", [*TRAIN, slip])
    *_, words, spaces = read(folder).notes
    assert words.endswith("such as Has and has.")
    assert spaces.startswith("White space counts as a token")


def test_a_changed_file_is_read_again(folder, write_lines):
    assert read(folder).training.sizes == [2, 2]
    write_lines(folder / "train.jsonl", TRAIN + TRAIN[:1])
    assert read(folder).training.sizes == [4, 2]
    small = read(folder, rules=1, observations=3, games=1)
    assert (small.training.sizes, len(small.games)) == ([3], 1)
    with pytest.raises(ElframeError, match="'has b': `observations` must be from 1 to 2"):
        read(folder, observations=3)


@pytest.mark.parametrize(
    ("name", "line", "message"),
    [
        ("train", '{"explanation": "a b",', "Expected one JSON object on each line"),
        ("train", "[]", "Expected one JSON object on each line, not []"),
        ("train", "[" * 100_000, "Expected one JSON object on each line"),
        ("train", {"rule": "a b"}, '"explanation" is missing. The object has "rule"'),
        ("train", TRAIN[0] | {"explanation": " "}, "The explanation is empty"),
        ("train", TRAIN[0] | {"explanation": ["a b", "a␣b"]}, "would both be written"),
        ("train", TRAIN[0] | {"observations": []}, '"observations" is empty'),
        ("train", TRAIN[0] | {"observations": ["ab"]}, 'a pair [element, tag], not "ab"'),
        ("train", TRAIN[0] | {"observations": [["a", 2]]}, "A tag is true/false, yes/no or 1/0"),
        ("train", TRAIN[0] | {"observations": [["a", None]]}, "1/0, not null"),
        ("train", TRAIN[0] | {"observations": [[12, True]]}, "a string or a list, not 12"),
        ("train", TRAIN[0] | {"observations": [[[1], 1], [[True], 1]]}, "an integer, not true"),
        ("test", TEST[0], "The id 'one' is repeated"),
        ("test", {"observations": [["a", 1]], "queries": ["a"]}, '"id" is missing'),
        ("test", TEST[0] | {"id": 3, "queries": "ab"}, '"queries" must be a list'),
        ("test", TEST[0] | {"id": 3, "observations": [["a", 1], [["a"], 0]]}, "1 and 2 give one"),
        ("key", {"id": "three", "answers": []}, "No game has the id 'three'"),
        ("key", KEY[0], "The id '2' is repeated"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_line_is_named(folder, name, line, message):
    with (path := folder / f"{name}.jsonl").open("a") as file:
        file.write("\n" + (line if isinstance(line, str) else json.dumps(line)))
    with pytest.raises(ElframeError) as caught:
        read(folder)
    assert str(caught.value).startswith(f"{path}, line 4: ")
    assert message in str(caught.value)


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("train", b"", "no training data"),
        ("train", json.dumps(TRAIN[0]).encode("utf-16"), "not UTF-8"),
        ("train", json.dumps(TRAIN[0] | {"explanation": "a*b"}).encode(), r'as in "a \* b"'),
        ("key", json.dumps(KEY[0] | {"answers": [1, 1]}).encode(), "2 tags for 1 queries"),
        ("test", b"", "has no games"),
        ("test", None, "Cannot read .*test.jsonl"),
    ],
)
def test_a_bad_file_is_named(folder, name, data, message):
    path = folder / f"{name}.jsonl"
    path.unlink() if data is None else path.write_bytes(data)
    with pytest.raises(ElframeError, match=message):
        read(folder)


def test_predictions_never_replace_the_data(folder, read_lines):
    with pytest.raises(ElframeError, match="part of the data"):
        elframe.run(data=folder, solver="guess", predictions=folder / "key.jsonl")
    assert read_lines(folder / "key.jsonl") == KEY


def test_an_export_runs_as_its_environment_does(tmp_path, read_lines):
    elframe.export(tmp_path, env="toy", games=15)
    direct = elframe.run(env="toy", solver="recall", games=15)
    alone = elframe.run(data=tmp_path, solver="recall")
    assert alone.summary["fingerprints"] == direct.summary["fingerprints"]
    assert alone.metrics["t_acc"] == direct.metrics["t_acc"]
    assert elframe.run(data=tmp_path, env="toy", solver="recall").scores == direct.scores
    assert set(read_lines(tmp_path / "test.jsonl")[0]["queries"][0]) <= set("rgb")


def test_a_scrambled_export_keeps_the_ids_and_no_token(tmp_path):
    elframe.export(tmp_path, env="toy", games=5, scramble=True)
    direct = elframe.run(env="toy", solver="recall", games=5)
    exported = elframe.run(data=tmp_path, solver="recall")
    assert [score.id for score in exported.scores] == [score.id for score in direct.scores]
    assert exported.metrics["t_acc"] == direct.metrics["t_acc"]
    text = "".join(file.read_text() for file in tmp_path.iterdir())
    assert not any(word in text for word in ("first", "isnt", "green", '"r"'))


def test_fields_and_disorder_survive_an_export(folder, tmp_path, write_lines):
    fields = [[[["a", "x"], ["a", "y"]], True], [[[10, "x"]], False]]
    write_lines(folder / "train.jsonl", [TRAIN[0] | {"observations": fields}])
    write_lines(folder / "universe.json", [{"ordered": False}])
    elframe.export(tmp_path / "copy", data=folder)
    assert content(read(tmp_path / "copy")) == content(read(folder))
    assert not read(tmp_path / "copy").training.ordered


def test_export_overwrites_nothing(folder, read_lines):
    (folder / "train.jsonl").unlink()
    with pytest.raises(ElframeError, match=r"already holds test\.jsonl, key\.jsonl"):
        elframe.export(folder, env="toy")
    assert read_lines(folder / "key.jsonl") == KEY


def test_an_environment_checks_the_folder(folder):
    with pytest.raises(ElframeError, match=r"train\.jsonl, line 1: Unknown word 'has'"):
        read(folder, env="toy")


@pytest.fixture
def published(toy, tmp_path, write_lines):
    spell, everything = toy.environment.universe.format, toy.semantics.elements

    def write(name, entries):
        dataset = [
            {
                "rule": rule,
                "table": list(map(spell, board.elements)),
                "table_labels": board.tags.astype(int).tolist(),
                "labels": toy.environment.interpreter.tag([rule], everything)[0]
                .astype(int)
                .tolist(),
            }
            for rule, board in entries
        ]
        write_lines(
            tmp_path / name, [{"dataset": dataset, "structures": [*map(spell, everything)]}]
        )

    training = [(p.explanation, p.observations[:5]) for p in toy.training.phenomena]
    games = [(toy.benchmark.key[game.id].explanation, game.board) for game in toy.benchmark.games]
    write("train-30.json", training[:30])
    write("train-8.json", training[30:38])
    write("test.json", games[:6])
    write("val.json", games[6:10])
    return tmp_path


def test_the_authors_format_gets_every_metric_with_its_environment(toy, published):
    run = elframe.run(data=published, env="toy", solver="search", interpreter="exact")
    assert (run.metrics["r_acc"], run.metrics["nrs"], run.metrics["t_acc"]) == (1, 1, 1)
    assert run.summary["training"] == {"rules": 30, "observations": 81}
    assert [score.queries for score in run.scores] == [61] * 6
    other = read(published, rules=8, observations=10, split="validation")
    assert other.training.explanations == toy.training.explanations[30:38]
    assert (other.training.sizes, len(other.games)) == ([10] * 8, 4)


def test_a_bad_entry_of_the_authors_format_is_named(published):
    record = json.loads((path := published / "test.json").read_text())
    record["dataset"][1]["labels"].pop()
    path.write_text(json.dumps(record))
    with pytest.raises(ElframeError, match='entry 2 of "dataset": There are 80 labels for 81'):
        read(published)


def test_twin_games_without_ids_get_different_ones(folder, write_lines, tmp_path):
    (folder / "key.jsonl").unlink()
    write_lines(folder / "test.jsonl", [TEST[0] | {"id": None}] * 3)
    elframe.run(data=folder, solver="guess", predictions=tmp_path / "answers.jsonl")
    assert len(elframe.score(tmp_path / "answers.jsonl", name="again", data=folder).scores) == 3


def test_where_order_does_not_matter_an_element_contradicts_its_own_shuffle(folder, write_lines):
    clash = [["ab", True], ["ba", False]]
    write_lines(folder / "train.jsonl", [*TRAIN, {"explanation": "has c", "observations": clash}])
    assert "both tags" not in str(read(folder).notes)
    write_lines(folder / "universe.json", [{"ordered": False}])
    assert "both tags: 1, such as 'has c'" in str(read(folder).notes)
    model = elframe.Model(Config(data=folder, solver="recall"))
    with pytest.raises(ElframeError, match="opposite tags"):
        model.explain(clash)
    interview, parse = Interview(model), model.problem.universe.parse
    interview.tell(parse("ab"), True)
    with pytest.raises(ElframeError, match="already has its tag"):
        interview.tell(parse("ba"), False)
    write_lines(folder / "test.jsonl", [TEST[0] | {"observations": clash}, TEST[1]])
    with pytest.raises(ElframeError, match="Observations 1 and 2 give one element opposite tags"):
        read(folder)


@pytest.mark.parametrize(
    ("parse", "spell"),
    [("text[::-1]", "text[::-1]"), ("text[1:]", "'#' + text")],
    ids=["misread", "refused"],
)
def test_an_export_reads_back_however_the_universe_spells(install_plugin, tmp_path, parse, spell):
    source = f"""
import attrs, elframe, elframe_toy
class Odd(elframe.Sequences):
    def parse(self, text):
        return super().parse({parse})
    def format(self, element):
        text = super().format(element)
        return {spell}
def build(options):
    beads = elframe_toy.BEADS
    return attrs.evolve(elframe_toy.build(), universe=Odd(beads, 4, attributes=beads))
@elframe.hookimpl
def elframe_environments():
    return [elframe.EnvironmentSpec("odd", "", "odd:build")]
"""
    install_plugin("odd", source)
    elframe.export(tmp_path, env="odd")
    assert content(read(tmp_path, env="odd")) == content(Problem(Config(env="odd")).benchmark)
