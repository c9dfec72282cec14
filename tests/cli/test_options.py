"""Every option of every command has an effect, or is refused."""

import re
import shlex
import shutil
from pathlib import Path

import click
import pytest
from click.testing import CliRunner

import elframe
from elframe.cache.entries import Cache
from elframe.exchange import scoring
from elframe.experiment import assembly, problem
from elframe.experiment.running import evaluate
from elframe.interactive.games import Interview
from elframe.plugins.components import Component
from elframe.sweep import executor
from elframe_cli.main import main

SMALL = "--env toy --rules 12 --observations 20"
EXACT = "--env toy --solver exhaustive --interpreter exact"
USES = {
    "list": [""],
    "run": [
        f"{SMALL} --games 2 --solver recall",
        f"{EXACT} --games 2 --active 2",
        "--data data --solver guess",
        "--load model --games 2 --interpreter exact",
    ],
    "compare": [f"{SMALL} --games 2 --solver recall", "--run {run}"],
    "score": ["answers.jsonl --name mine --data data"],
    "export": ["out --env toy --rules 12 --observations 20 --games 2", "out --data data"],
    "tag": [
        "'first is red' rggg --env toy",
        "{rule} rggg --data data --solver recall",
        "'first is red' rggg --load model --interpreter exact",
    ],
    "explain": [
        f"board.csv {SMALL} --solver recall",
        f"board.csv {EXACT}",
        "board.csv --load model --interpreter exact",
    ],
    "play": ["--env toy --seed 0", f"--reverse {EXACT}"],
    "new": ["mine"],
    "check": ["toy"],
    "runs": [""],
    "runs list": [""],
    "runs show": ["{run}"],
    "runs diagnose": ["{run}"],
    "runs remove": ["{run}"],
    "cache": [""],
    "cache prune": [""],
}
"""For each command, ways to use it. Each option is tried on top of each."""
TESTED_ELSEWHERE = ("peano judge", "peano draw")
"""Their options need inputs of their own, and are gone through in the plugin's tests."""
VALUES = {
    "--env": ["toy"],
    "--data": ["data"],
    "--load": ["model"],
    "--solver": ["search"],
    "--generator": ["enumeration"],
    "--interpreter": ["borrowed"],
    "--name": ["other"],
    "--rules": [9],
    "--observations": [9],
    "--games": [1],
    "--board": [12],
    "--noise": [0.2],
    "--seed": [5],
    "--benchmark-seed": [5],
    "--split": ["validation"],
    "--conjectures": [1],
    "--active": [1],
    "--questions": ["random"],
    "--preset": ["paper"],
    "--device": ["bogus"],
    "--option": ["env.length=5", "solver.nonsense=1"],
    "--predictions": ["predicted.jsonl"],
    "--save": ["saved"],
    "--seeds": [2],
    "--run": ["{other}"],
    "--jobs": [3],
    "--threads": [3],
    "--scheduler": ["nonsense://"],
    "--metric": ["answered"],
    "--format": ["csv"],
    "--report": ["report.html"],
    "--kind": ["either"],
    "--key-dir": ["key"],
    "--game": ["{game}"],
    "--days": [0],
}
"""For each option that takes a value, some to try."""
IMPLIED = {
    "model": ["--env", "toy"],
    "answers.jsonl": ["--env", "toy"],
    "exhaustive": ["--generator", "enumeration"],
}
"""What a word implies may be said again."""
SHOWN = ("--json", "--format", "--metric", "--name", "--run")
"""These only change what is shown. No other counts as heeded because a label repeats it."""


def commands(group=main, parent=None, path=()):
    context = click.Context(group, parent)
    for name in group.list_commands(context):
        command = group.get_command(context, name)
        yield " ".join((*path, name)), command
        if isinstance(command, click.Group):
            yield from commands(command, context, (*path, name))


def options_of(command):
    return {max(o.opts, key=len): o for o in command.params if isinstance(o, click.Option)}


COMMANDS = {name: command for name, command in commands() if options_of(command)}


@pytest.fixture(scope="module")
def desk(toy_plugin, tmp_path_factory):
    """A folder with an input of each kind, and a home with two runs."""
    folder = tmp_path_factory.mktemp("desk")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ELFRAME_HOME", str(folder / "home"))
        patch.chdir(folder)
        small = {"env": "toy", "rules": 12, "observations": 20, "games": 2}
        elframe.export("data", **small, seed=3)
        rule = elframe.Problem(elframe.Config(data="data")).training.explanations[0]
        runs = [
            elframe.run(data="data", solver="guess", predictions="answers.jsonl"),
            elframe.run(**small, solver="recall", interpreter="exact", save="model"),
        ]
    (folder / "board.csv").write_text("element,tag\nrggg,yes\nrbbr,yes\ngrrr,no\nbgrr,no\n")
    return folder, {
        "run": runs[0].id,
        "other": runs[1].id,
        "rule": rule,
        "game": runs[0].scores[0].id,
    }


@pytest.fixture
def observe(desk, tmp_path, monkeypatch):
    """`observe(words)` gives what a command does and what it shows, or None if it is refused."""
    folder, ids = desk
    heard = []

    def overhear(owner, name, tell):
        real = getattr(owner, name)

        def spy(*arguments, **settings):
            heard.append(tell(*arguments))
            return real(*arguments, **settings)

        monkeypatch.setattr(owner, name, spy)

    def built(component, *arguments):
        if component.name == "learned":
            raise click.Abort  # No use has networks, so to bring one in is effect enough.
        setups = [one for one in arguments if isinstance(one, elframe.Setup)]
        seeded = component.spec.module == "elframe_toy"
        return component.name, [(s.conjectures, s.strict, seeded and s.seed) for s in setups]

    def run_in_place(cells, shares, mend, progress):
        heard.append((shares, mend))
        for key, plan in cells.items():
            yield key, lambda plan=plan: evaluate(elframe.Model(plan.config))

    monkeypatch.setattr(executor, "run_locally", run_in_place)
    monkeypatch.setattr("os.fsync", lambda descriptor: None)
    monkeypatch.setattr("elframe_cli.report.write_report", lambda _, path, metrics: path.touch())
    overhear(assembly, "hide_training", lambda data, names: (data.fingerprint, names.hide("red")))
    overhear(Component, "build", built)
    # These matter only for leaked data, a second batch of answers, or an interrupted run.
    overhear(problem, "admit_seen", lambda seen, games, allowed: allowed)
    overhear(scoring, "earlier_batch", lambda *_: "looked for earlier answers")
    overhear(Cache, "bench", lambda self, name, *key: name == "answers" and key[-1])
    overhear(Interview, "question", lambda self: len(self.rows))

    def observe(words):
        shutil.rmtree(here := tmp_path / "desk", ignore_errors=True)
        monkeypatch.chdir(shutil.copytree(folder, here))
        monkeypatch.setenv("ELFRAME_HOME", str(here / "home"))
        heard.clear()
        words = [str(word).format(**ids) for word in words]
        typed = "rggg\ngrrr\ny\nn\ny\nquit\n"
        result = CliRunner().invoke(main, words, input=typed, catch_exceptions=False)
        if result.exit_code:
            return None
        runs = [run for run in elframe.list_runs() if run.id not in ids.values()]
        shown = re.sub(r"\b[0-9a-f]{8}\b|\d[\d.e-]* ?s\b|Seconds.*", "", result.stdout)
        made = {
            path: path.read_bytes() if path.suffix == ".jsonl" else None
            for path in Path().rglob("*")
            if path.parts[0] != "home"
        }
        return ([one for one in heard if one], made, list(map(substance, runs)) or shown), shown

    return observe


def substance(run):
    record = run.record
    return run.scores, run.games, record.fingerprints, record.training, record.cost, record.seed


def test_every_command_is_gone_through():
    assert COMMANDS.keys() == {*USES, *TESTED_ELSEWHERE}


@pytest.mark.parametrize(("name", "use"), [(name, use) for name in USES for use in USES[name]])
def test_every_option_has_an_effect_or_is_refused(observe, name, use):
    words = [*name.split(), *shlex.split(use)]
    usual = observe(words)
    assert usual is not None
    tries = [
        [flag, *value]
        for flag, option in options_of(COMMANDS[name]).items()
        for value in ([[]] if option.is_flag else [[value] for value in VALUES[flag]])
        if flag not in words and [flag, *value] not in map(IMPLIED.get, words)
    ]
    ignored = []
    for more in tries:
        outcome, aspect = observe([*words, *more]), int(more[0] in SHOWN)
        if outcome is not None and outcome[aspect] == usual[aspect]:
            ignored.append(more)
    assert ignored == []


@pytest.mark.parametrize("name", COMMANDS)
def test_a_repeated_option_is_refused_unless_each_value_counts(cli, name):
    for flag, option in options_of(COMMANDS[name]).items():
        if option.multiple:
            assert name == "compare" or flag in ("--option", "--file")
        else:
            twice = 2 * ([flag] if option.is_flag else [flag, "1"])
            assert f"{flag} was given 2 times" in cli(*name.split(), *twice, status=2).stderr


def test_a_plugins_commands_refuse_repeats_too(cli, install_plugin):
    source = """
import click, elframe
group = click.Group(chain=True, params=[click.Option(["-v"], count=True)])
@group.command()
@click.option("-n", "--number")
def say(number):
    print(number)
@elframe.hookimpl
def elframe_commands():
    return [elframe.CommandSpec("chained", "", "chained:group")]
"""
    install_plugin("chained", source)
    assert cli("chained", "-vv", "say", "-n1", "say", "-n2").stdout == "1\n2\n"
    refusal = cli("chained", "say", "-n1", "say", "-n2", "--number=3", status=2).stderr
    assert "--number was given 2 times" in refusal


@pytest.mark.parametrize("command", ["run", "compare"])
def test_a_generated_benchmark_has_no_seen_games_to_allow(cli, command):
    words = command, "--env", "toy", "--solver", "guess", "--allow-seen"
    assert "--allow-seen" in cli(*words, status=1).stderr


@pytest.mark.parametrize("option", ["solver.dreaming=false", "generator.effort=2"])
def test_tag_refuses_the_options_of_a_part_that_it_does_not_ask(cli, option):
    words = "tag", "first is red", "rggg", "--env", "toy", "--interpreter", "learned"
    assert "would change nothing" in cli(*words, "-o", option, status=1).stderr
