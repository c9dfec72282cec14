"""The commands as a user meets them."""

import errno
import json
import os
import subprocess
import sys

import pytest

from elframe_cli import progress

TOY = ("--env", "toy", "--games", 6)
GREETER = """
import elframe
@elframe.hookimpl
def elframe_commands():
    return [elframe.CommandSpec("greet", "Say hello", "greeting:command")]
"""


def test_run_prints_scores_a_breakdown_and_games(cli, toy):
    result = cli("run", *TOY, "--solver", "search", "--interpreter", "exact")
    rule = toy.benchmark.key[toy.benchmark.games[0].id].explanation
    for expected in (
        "1.000 [0.541, 1.000]",
        "either",
        "✓ b● r● r● r●",
        f"True:  {rule}",
        "Found: ",
    ):
        assert expected in result.stdout
    assert "Training: 196 rules" in result.stderr


def test_a_terminal_gets_colours(cli):
    colourful = {"FORCE_COLOR": "1", "NO_COLOR": None, "TERM": "xterm"}
    assert "\x1b[31m●" in cli("run", *TOY, "--solver", "guess", env=colourful).stdout


def test_json_is_all_that_standard_output_holds(cli):
    summary = json.loads(
        cli("run", *TOY, "--solver", "guess", "-o", "solver.noise=1", "--json").stdout
    )
    assert (summary["env"], summary["solver"], summary["seed"]) == ("toy", "guess", 0)
    assert (summary["games"], summary["given"], summary["metrics"]["r_acc"]) == (6, [], None)
    assert summary["seconds"]["total"] > summary["seconds"]["fit"] + summary["seconds"]["solve"]
    assert summary["config"]["options"]["solver"]["noise"] == 1
    assert summary["versions"]["elframe_toy"] == "1.0"


def test_tag_takes_elements_as_text_or_json(cli):
    arguments = "tag", "--env", "toy", "first is red", "rggg", '["g", "r", "r", "r"]'
    assert json.loads(cli(*arguments, "--json").stdout) == [True, False]
    assert cli(*arguments).stdout.split()[:2] == ["rggg", "true"]


def test_list_shows_options_and_failures(cli, install_plugin):
    install_plugin("faulty", "1 / 0")
    shown = cli("list").stdout
    for expected in ("-o env.length=4", "Beads in a row", "borrowed", "ZeroDivisionError"):
        assert expected in shown
    assert "toy" in [
        env["name"] for env in json.loads(cli("list", "--json").stdout)["environments"]
    ]


def test_export_names_its_files(cli, tmp_path):
    listed = cli("export", *TOY, tmp_path).stdout.split()
    assert sorted(listed) == sorted(map(str, tmp_path.iterdir()))


def test_a_plugins_command_is_listed_without_being_imported(cli, install_plugin):
    install_plugin("greeter", GREETER)
    assert "Say hello" in cli("--help").stdout
    assert "package greeter failed to load" in cli("greet", status=1).stderr
    install_plugin("greeting", "import click\n@click.command()\ndef command(): print('Hello')")
    assert cli("greet").stdout == "Hello\n"


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["rnu"], 2, "Did you mean 'run'?"),
        (["run", *TOY, "-o", "length"], 2, "env.KEY=VALUE"),
        (["run", *TOY, "-o", "env.length=3"], 1, "'length' must be >= 4"),
        (["run", "--data", "absent", "--solver", "guess"], 1, "absent is not a folder"),
        (["run", *TOY, "--solver", "guess", "--predictions", "."], 1, "not a plain file"),
        (["tag", "--env", "toy", "first is rde", "rggg"], 1, "first is rde\n           ^^^"),
        (["tag", "--env", "toy", "first is red", "rggg", "rgxg"], 1, "Element 2: 'x'"),
        (["run", "--data", "\x1b[2J", "--solver", "guess"], 1, "\\x1b[2J"),
    ],
)
def test_bad_input_gets_a_message(cli, arguments, status, message):
    result = cli(*arguments, status=status)
    assert message in result.stderr
    assert result.stdout == ""


@pytest.mark.parametrize(
    ("fault", "status", "message"),
    [
        (KeyboardInterrupt(), 130, "Interrupted"),
        (OSError(errno.ENOSPC, "Disk full"), 1, "Disk full"),
    ],
)
def test_an_interruption_or_a_full_disk_gets_a_message(cli, monkeypatch, fault, status, message):
    def fail(descriptor):
        raise fault

    monkeypatch.setattr(os, "fsync", fail)
    assert message in cli("run", *TOY, "--solver", "guess", status=status).stderr


def test_quick_commands_import_nothing_heavy():
    code = """
import sys
from elframe_cli.main import main
for line in (["--help"], ["list"], ["tag", "--env", "odeen", "zero red", "a....."]):
    main(line, standalone_mode=False)
print({"torch", "scipy", "rich", "matplotlib", "jinja2", "distributed"} & set(sys.modules))
"""
    printed = subprocess.check_output([sys.executable, "-c", code], text=True)
    assert printed.splitlines()[-2:] == ["a.....  true", "set()"]


def test_a_log_is_told_the_time_left_now_and_then(monkeypatch, capsys):
    clock = [0]
    monkeypatch.setattr(progress, "monotonic", lambda: clock[0])
    with progress.Lines().task("Training", 100, done=50) as advance:
        for clock[0] in range(1, 21):
            advance(1)
    assert capsys.readouterr().err == "Training: 65%, 0:00:35 left\nTraining: done in 0:00:20\n"


def test_bars_nest_and_keep_notes_as_text(monkeypatch, capsys):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    bars = progress.Bars()
    with bars.task("[b]Outer", 2), bars.task("Inner", 2) as advance:
        advance(1)
        bars.note("[red]note")
    shown = capsys.readouterr().err
    assert all(text in shown for text in ("[b]Outer", "Inner", "[red]note", "left"))


def test_what_a_plugin_prints_stays_out_of_the_json(cli, install_plugin):
    source = """
import elframe, elframe_toy
print("imported")
def build(options):
    print("built")
    return elframe_toy.build()
@elframe.hookimpl
def elframe_environments():
    return [elframe.EnvironmentSpec("loud", "", "loud:build")]
"""
    install_plugin("loud", source)
    assert json.loads(cli("list", "--json").stdout)["failed"] == []
    result = cli("tag", "--env", "loud", "first is red", "rggg", "--json")
    assert (json.loads(result.stdout), result.stderr) == ([True], "built\n")
    assert json.loads(cli("run", "--env", "loud", "--solver", "guess", "--json").stdout)["games"]


@pytest.mark.parametrize(
    ("solver", "advice"),
    [
        ("recall", "If the board is right, try more --conjectures, or --solver exhaustive.\n"),
        ("search", ""),
    ],
)
def test_explain_advises_only_what_it_would_accept(cli, tmp_path, solver, advice):
    rows = ["rrrr,yes", "gggg,yes", "bbbb,yes", "rrrg,no", "rrgr,no", "rgrr,no", "grrr,no"]
    (tmp_path / "board.csv").write_text("\n".join(["element,tag", *rows]))
    settings = "--env", "toy", "--solver", solver, "--interpreter", "exact"
    result = cli("explain", *settings, tmp_path / "board.csv")
    assert result.stdout.startswith("No explanation that was tried fits")
    assert "".join(result.stderr.partition("If the board")[1:]) == advice
