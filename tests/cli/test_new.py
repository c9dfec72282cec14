import errno
import json
import runpy
import tomllib
from importlib import import_module
from pathlib import Path

import pytest

import elframe


def test_a_new_plugin_is_a_sound_environment(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "pip install -e ./card-tricks" in cli("new", "card-tricks").stdout
    project = tomllib.loads(Path("card-tricks/pyproject.toml").read_text())["project"]
    assert project["entry-points"] == {"elframe": {"card-tricks": "elframe_card_tricks.plugin"}}
    monkeypatch.syspath_prepend("card-tricks")
    [spec] = import_module("elframe_card_tricks.plugin").elframe_environments()
    dice = spec.load()(spec.options())
    assert spec.name == "card-tricks" and elframe.check(dice, most_rules=1000).passed
    throws = elframe.Elements.of(map(dice.universe.parse, ["31466", "52215"]))
    rules = ["median is 4", "first matches last and lowest is odd", "middle beats first"]
    assert dice.interpreter.tag(rules, throws).tolist() == [[1, 0], [0, 1], [1, 0]]


@pytest.mark.parametrize("kind", ["solver", "generator"])
def test_a_new_solver_or_generator_passes_its_own_tests(cli, tmp_path, monkeypatch, kind):
    monkeypatch.chdir(tmp_path)
    name = f"my_{kind}"
    assert f"elframe check --{kind} {name}" in cli("new", f"--{kind}", name).stdout
    monkeypatch.syspath_prepend(name)
    [spec] = getattr(import_module(f"elframe_{name}.plugin"), f"elframe_{kind}s")()
    assert spec.name == name and spec.load()
    tests = runpy.run_path(f"{name}/tests/test_{kind}.py")
    assert [test() for name, test in tests.items() if name.startswith("test_")] == [None] * 2


def test_a_full_disk_leaves_nothing_that_blocks_the_retry(cli, tmp_path, monkeypatch):
    def fail(*arguments, **settings):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(Path, "touch", fail)
        assert "Make room" in cli("new", tmp_path / "dice", status=1).stderr
    cli("new", tmp_path / "dice")


def test_existing_work_is_never_overwritten(cli, tmp_path):
    mine = Path(json.loads(cli("new", tmp_path / "dice", "--json").stdout)["files"][1])
    mine.write_text("mine")
    assert "already exists" in cli("new", tmp_path / "dice", status=1).stderr
    assert mine.read_text() == "mine"


@pytest.mark.parametrize(
    ("name", "complaint"),
    [
        ("my game", "cannot name"),
        ("2048", "cannot name"),
        ("odeen", "is taken"),
        ("cli", "is taken"),
    ],
)
def test_a_name_that_would_not_work_is_refused(cli, tmp_path, name, complaint):
    assert complaint in cli("new", tmp_path / name, status=1).stderr
    assert not (tmp_path / name).exists()
