"""Saving and loading, with a solver that only keeps a list of rules."""

import json
import shutil

import pytest

import elframe
from elframe import Config, ElframeError, Model, Problem
from elframe.experiment.plan import Plan
from elframe.plugins.registry import registry
from elframe.sweep.grid import grid, problems, solvers

SEARCH = {"solver": "search", "interpreter": "exact"}


@pytest.fixture
def model(tmp_path):
    elframe.run(env="toy", seed=3, rules=20, save=tmp_path / "model", **SEARCH)
    return tmp_path / "model"


@pytest.fixture
def games(tmp_path, write_lines):
    """`games(rule, keyed)` writes a folder with one game and no training data."""

    def write(rule, keyed=True):
        problem = Problem(Config(env="toy"))
        rows = list(map(problem.universe.format, problem.semantics.elements))
        tags = elframe.tag(rule, rows, env="toy")
        game = {"id": "g", "observations": list(zip(rows, tags, strict=True))[::2], "queries": rows}
        write_lines(tmp_path / "games/test.jsonl", [game])
        key = {"id": "g", "answers": tags, "explanation": rule if keyed else None}
        return write_lines(tmp_path / "games/key.jsonl", [key]).parent

    return write


def trained_rule(model):
    rules = json.loads((model / "training.json").read_text())["explanations"]
    return next(rule for rule in rules if " or " in rule)


def test_a_loaded_model_plays_its_own_benchmark_unless_told_otherwise(model):
    [saved], loaded = elframe.list_runs(), elframe.run(load=model, interpreter="exact")
    for key in ("env", "solver", "seed", "training", "fingerprints", "metrics"):
        assert loaded.summary[key] == saved.summary[key]
    assert loaded.summary["label"] == f"search:load={model},interpreter=exact"
    assert elframe.run(load=model, interpreter="exact", split="validation", games=2).scores


def test_a_sweep_reuses_a_loaded_models_run_wherever_the_folder_lies(model, tmp_path):
    run = elframe.run(load=model, interpreter="exact")
    moved = model.rename(tmp_path / "moved")
    table = elframe.compare(solver=f"search:load={moved},interpreter=exact", seed=3, seeds=2)
    assert [found.id for found in table.rows[0].runs] == [run.id]


def test_a_sweep_puts_a_loaded_model_to_the_games_of_its_rivals(model):
    table = elframe.compare(env="toy", solver=f"search:load={model},interpreter=exact")
    assert "was trained on the classes" in str(table.failures)
    with pytest.raises(ElframeError, match="does not travel"):
        elframe.compare(solver=f"search:load={model}", scheduler="unused")


def test_another_seeds_games_are_refused_if_training_had_their_classes(model):
    with pytest.raises(ElframeError, match=r"was trained on the classes of \d+ of these"):
        elframe.run(load=model, interpreter="exact", seed=4)
    assert len(elframe.list_runs()) == 1


@pytest.mark.parametrize("keyed", [True, False])
def test_a_trained_class_is_refused_in_other_words_or_in_none(model, games, keyed):
    left, right = trained_rule(model).split(" or ")
    with pytest.raises(ElframeError, match="was trained on the classes of 1 of these 1 games"):
        elframe.run(load=model, interpreter="exact", data=games(f"{right} or {left}", keyed))


@pytest.mark.parametrize("keyed", [True, False])
def test_a_new_class_is_scored_with_no_training_data_in_the_folder(model, games, keyed):
    rule = next(iter(Problem(Config(env="toy", seed=3)).benchmark.key.values())).explanation
    run = elframe.run(load=model, interpreter="exact", data=games(rule, keyed))
    assert run.metrics["t_acc"] == 1


def test_with_no_environment_a_trained_explanation_is_refused(tmp_path, games):
    elframe.export(tmp_path / "data", env="toy")
    Model(Config(data=tmp_path / "data", solver="recall")).save(tmp_path / "model")
    with pytest.raises(ElframeError, match="was trained on the classes of 1 "):
        elframe.run(load=tmp_path / "model", data=games(trained_rule(tmp_path / "model")))
    with pytest.raises(ElframeError, match="no games for this model"):
        elframe.run(load=tmp_path / "model")


def test_a_run_says_whose_games_it_played(tmp_path):
    elframe.export(tmp_path / "data", env="toy")
    Model(Config(data=tmp_path / "data", solver="search", env="toy")).save(tmp_path / "model")
    notes = elframe.run(load=tmp_path / "model", interpreter="exact").summary["notes"]
    assert "these games are not that one's" in notes[-1]


def test_a_tilde_is_the_users_home_in_every_path(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    elframe.export("~/data", env="toy")
    elframe.run(env="toy", data="~/data", save="~/model", predictions="~/answers.jsonl", **SEARCH)
    assert elframe.score("~/answers.jsonl", name="again", env="toy").metrics["r_acc"] == 1
    (tmp_path / "board.csv").write_text("element,tag\nrrrr,yes\ngggg,no")
    assert elframe.load("~/model", interpreter="exact").explain("~/board.csv").explanation
    assert not (tmp_path / "~").exists()
    with pytest.raises(ElframeError, match="path is empty"):
        elframe.run(env="toy", save="", **SEARCH)


@pytest.mark.parametrize(
    "board",
    [
        {"rrrr": True, "gggg": "no"},
        [{"element": "rrrr", "tag": 1, "remark": ""}, {"element": "gggg", "tag": 0}],
        {"element": ["rrrr", "gggg"], "tag": [True, False]},
    ],
)
def test_a_board_is_the_same_in_any_form(board):
    pairs = [("rrrr", True), ("gggg", False)]
    assert elframe.explain(board, env="toy", **SEARCH) == elframe.explain(
        pairs, env="toy", **SEARCH
    )


def test_tag_and_explain_save_the_model_that_they_train(tmp_path, cli, toy):
    rule = toy.training.explanations[0]
    cli("tag", "--env", "toy", "--solver", "recall", "--save", tmp_path / "tag", rule, "rgbb")
    elframe.explain({"rrrr": True}, env="toy", solver="recall", save=tmp_path / "explain")
    for name in ("tag", "explain"):
        assert rule in elframe.load(tmp_path / name).problem.training_summary.explanations


@pytest.mark.parametrize("predictions", ["", "model.json", "solver/answers.jsonl"])
def test_predictions_cannot_take_the_models_place(tmp_path, predictions):
    folder = tmp_path / "model"
    with pytest.raises(ElframeError, match="where `save` puts the model"):
        elframe.run(env="toy", save=folder, predictions=folder / predictions, **SEARCH)


def test_tokens_keep_the_attributes_that_the_model_learned_them_with(tmp_path, games):
    elframe.export(data := tmp_path / "data", env="toy")
    Model(Config(data=data, solver="recall")).save(tmp_path / "described")
    (data / "attributes.json").unlink()
    problem = Problem(Config.of(load=tmp_path / "described", data=data))
    assert ("r", "red") in problem.benchmark.games[0].queries.alphabet

    Model(Config(data=data, solver="recall")).save(tmp_path / "bare")
    with pytest.raises(ElframeError, match=r'attributes \[\], and would misread it with \["blue"'):
        elframe.load(tmp_path / "bare", env="toy")


def test_another_language_is_refused(model):
    with pytest.raises(ElframeError, match="learned another language"):
        elframe.load(model, env="odeen")


def test_a_model_outlives_its_environments_plugin(tmp_path, install_plugin, monkeypatch):
    source = (
        "import elframe\n@elframe.hookimpl\ndef elframe_environments():\n"
        "    return [elframe.EnvironmentSpec('brief', '', 'elframe_toy:build', options=Options)]\n"
        "from elframe_toy import ToyOptions as Options"
    )
    install_plugin("elframe_brief", source)
    Model(Config(env="brief", solver="recall")).save(tmp_path / "model")
    shutil.rmtree(next(tmp_path.parent.glob("site*/elframe_brief-1.0.dist-info")))
    registry.cache_clear()
    problem = elframe.load(tmp_path / "model").problem
    assert problem.environment is None
    assert problem.parser.typed("rgbb")[0] == ("r", "red")
    with pytest.raises(ElframeError, match="Install and name its environment 'brief'"):
        elframe.run(load=tmp_path / "model")


@pytest.mark.parametrize(
    ("settings", "complaint"),
    [
        ({"solver": "recall"}, "`solver` set to search, and not recall"),
        ({"preset": "paper"}, "`preset` set to fast, and not paper"),
        ({"scramble": True}, "`scramble` set to false, and not true"),
        ({"rules": 21}, "`rules` set to 20, and not 21"),
        ({"save": "again"}, "saved already"),
    ],
)
def test_settings_that_would_need_another_training_are_refused(model, settings, complaint):
    with pytest.raises(ElframeError, match=complaint):
        elframe.run(load=model, interpreter="exact", **settings)


@pytest.mark.parametrize("name", ["model.json", "training.json", "solver/rules.json"])
@pytest.mark.parametrize("harm", ["remove", "cut", "change"])
def test_a_damaged_model_is_refused_with_the_files_name(model, name, harm):
    content = (model / name).read_bytes()
    (model / name).unlink()
    if harm != "remove":
        changed = content.replace(b"red", b"rod").replace(b'"seed": 3', b'"seed": 4')
        (model / name).write_bytes(content[:-9] if harm == "cut" else changed)
    with pytest.raises(ElframeError, match=name):
        elframe.load(model)


def test_a_copy_with_other_line_ends_and_stray_files_loads(model):
    for path in model.rglob("*.json"):
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    (model / "solver/.DS_Store").write_bytes(b"\0")
    assert elframe.run(load=model, interpreter="exact").metrics["r_acc"] == 1


def test_a_later_format_is_named(model):
    manifest = json.loads((model / "model.json").read_text())
    (model / "model.json").write_text(json.dumps(manifest | {"format": 3}))
    with pytest.raises(
        ElframeError, match="of format 3, and this version of elframe reads formats up to 2"
    ):
        elframe.load(model)


def test_nothing_is_overwritten(model, cli):
    before = {path: path.read_bytes() for path in model.rglob("*.json")}
    arguments = "run", "--env", "toy", "--solver", "search", "--interpreter", "exact"
    assert "already holds" in cli(*arguments, "--save", model, status=1).stderr
    overwriting = "--load", model, "--predictions", model / "training.json"
    assert "would overwrite" in cli(*arguments, *overwriting, status=1).stderr
    assert {path: path.read_bytes() for path in model.rglob("*.json")} == before


def test_a_solver_that_cannot_be_saved_is_refused_before_it_is_fitted(tmp_path):
    with pytest.raises(ElframeError, match="'guess' cannot be saved"):
        elframe.run(env="toy", solver="guess", options={"solver.crash": True}, save=tmp_path)


def test_an_interrupted_run_leaves_no_model_and_can_be_repeated(tmp_path, toy_plugin, monkeypatch):
    def interrupt(solver, games):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(toy_plugin.Search, "solve", interrupt)
        elframe.run(env="toy", save=tmp_path, **SEARCH)
    assert not list(tmp_path.iterdir())
    elframe.run(env="toy", save=tmp_path, predictions=tmp_path / "answers.jsonl", **SEARCH)
    assert elframe.load(tmp_path).config.solver == "search"


def test_a_loaded_model_owns_up_to_the_interpreter_that_it_was_trained_with(model):
    given = ["rule list", "exact interpreter in training"]
    assert elframe.load(model).assembly.given() == given
    given = elframe.load(model, interpreter="exact").assembly.given()
    assert given == ["rule list", "exact interpreter"]


def test_a_sweep_puts_a_loaded_model_to_the_variant_that_it_names(tmp_path):
    elframe.run(env="toy", options={"env.length": 5}, games=1, save=tmp_path, **SEARCH)
    for envs, expected in {(): "toy:length=5", ("toy",): "toy", ("odeen",): "odeen"}.items():
        [cell] = grid(problems(envs, []), solvers(f"search:load={tmp_path}"), 1, {}, {})
        assert Plan.of(cell).problem_label == expected


def test_runs_of_one_model_share_a_row_wherever_it_lay(model, tmp_path):
    first = elframe.run(load=model, interpreter="exact", games=2)
    second = elframe.run(load=model.rename(tmp_path / "moved"), interpreter="exact", games=2)
    assert len(elframe.compare(runs=[first, second]).rows) == 1
