"""`elframe peano`, as a user runs it."""

import json
import subprocess
import sys

import pytest

from elframe_peano.commands import peano

COMMUTES, TOTAL = "forall x y . x + y = y + x", "forall x y . x > y or y > x"
HUGE = f"{10**20} + 1 > {10**20}"


def test_text(cli):
    lines = cli("peano", "judge", COMMUTES, TOTAL, "∃x. x\r+ x = 4", HUGE).stdout
    assert [" ".join(line.split()) for line in lines.split("\n")] == [
        f"true {COMMUTES}",
        f"false {TOTAL}",
        "counterexample: x = 0, y = 0",
        "true ∃x. x + x = 4",
        "for example: x = 2",
        f"unknown {HUGE}",
        "because its numbers outgrow the precision of the model",
        "",
    ]
    assert "\r" not in lines


@pytest.mark.parametrize(
    ("model", "first"),
    [
        ("parametric", "true"),
        ("prototype", "unknown"),
        ("adversarial", "unrefuted"),
        ("worlds", "unrefuted"),
        ("sampling", "unrefuted"),
    ],
)
def test_json_from_a_file(cli, tmp_path, model, first):
    (path := tmp_path / "facts.txt").write_bytes(f"\ufeff{COMMUTES}\r\n\r\n{TOTAL}\r\n".encode())
    a, b = json.loads(cli("peano", "judge", "--file", path, "--model", model, "--json").stdout)
    assert (a["sentence"], a["verdict"], a["counterexample"]) == (COMMUTES, first, None)
    assert b["verdict"] == "false"
    assert b["counterexample"]["x"] == b["counterexample"]["y"]


def test_the_users_axioms(cli, tmp_path):
    path = tmp_path / "mine.axioms"
    path.write_text("forall y . 0 + y = S(y)\nforall x y . S(x) + y = S(x + y)\n")
    assert cli("peano", "judge", "--axioms", path, "forall x . x + 0 = x").stdout.startswith(
        "false"
    )
    path.write_text("1 > 0\nnot 1 > 0\n")
    refusal = cli("peano", "judge", "--axioms", path, "1 > 0", status=1).stderr
    assert "contradictory" in refusal
    assert "mine.axioms, line 2" in refusal


def test_bad_input(cli):
    result = cli("peano", "judge", "1 > 0", "x > 0", status=1)
    assert "Sentence 2: 'x' is a free variable" in result.stderr
    assert not result.stdout
    assert "Give a sentence" in cli("peano", "judge", status=2).stderr


def test_draw(cli, tmp_path):
    cli("peano", "draw", image := tmp_path / "models.png")
    assert image.read_bytes().startswith(b"\x89PNG")
    assert "must end in" in cli("peano", "draw", tmp_path / "models.txt", status=1).stderr


def test_draw_leaves_out_what_the_axioms_do_not_teach(cli, tmp_path):
    (axioms := tmp_path / "order.axioms").write_text("forall x . S(x) > x\nforall x . not x > x")
    cli("peano", "draw", image := tmp_path / "models.svg", "--axioms", axioms)
    drawn = image.read_text(encoding="utf-8")
    assert "The axioms say nothing about +" in drawn
    assert "in steps from 0" not in drawn
    assert "The half-space" in drawn


@pytest.mark.parametrize("suffix", [".png", ".svg", ".pdf"])
def test_a_full_disk_keeps_the_old_picture(cli, tmp_path, suffix):
    resource = pytest.importorskip("resource")
    cli("peano", "draw", image := tmp_path / f"models{suffix}")
    old, limits = image.read_bytes(), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (4096, limits[1]))
    try:
        refusal = cli("peano", "draw", image, "--seed", 1, status=1).stderr
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert f"Cannot write {image}" in refusal
    assert image.read_bytes() == old
    assert list(tmp_path.iterdir()) == [image]


OPTIONS = [
    (name, option.opts[0])
    for name, command in peano.commands.items()
    for option in command.params
    if option.param_type_name == "option"
]
# Sound verdicts do not depend on the seed or the dimension, but where the precision ends does.
PROBES = [f"{n + 1} > {n}" for n in (int(1e13 * 1.01**step) for step in range(400))]


@pytest.fixture
def values(tmp_path):
    """For each option, the ways to give it, of which one must change the outcome."""
    (facts := tmp_path / "facts.txt").write_text("1 > 0")
    (axioms := tmp_path / "reversed.axioms").write_text("forall x . x > S(x)\nforall x . not x > x")
    return {
        "--file": [[facts]],
        "--model": [["sampling"]],
        "--axioms": [[axioms]],
        "--dimension": [[2], [3], [8]],
        "--seed": [[1], [2], [3]],
        "--json": [[]],
    }


@pytest.mark.parametrize(("command", "option"), OPTIONS)
def test_every_option_has_an_effect(cli, tmp_path, values, command, option):
    def outcome(*options):
        if command == "judge":
            return cli("peano", command, *PROBES, *options).stdout
        cli("peano", command, image := tmp_path / "models.png", *options)
        return image.read_bytes()

    usual = outcome()
    assert any(outcome(option, *value) != usual for value in values[option])


@pytest.mark.parametrize(("command", "option"), OPTIONS)
def test_a_repeated_option_counts_twice_or_is_refused(cli, tmp_path, values, command, option):
    twice = 2 * [option, *values[option][0]]
    if option == "--file":
        assert cli("peano", command, *twice).stdout.count("true") == 2
    elif option != "--json":
        refusal = cli("peano", command, tmp_path / "models.png", *twice, status=2).stderr
        assert f"{option} was given 2 times" in refusal


def test_the_prototype_model_refuses_a_dimension(cli):
    arguments = "peano", "judge", "1 > 0", "--model", "prototype", "--dimension", 4
    assert "takes no dimension" in cli(*arguments, status=1).stderr


def test_judging_loads_neither_a_prover_nor_a_plotter():
    code = (
        "import sys, elframe_peano.commands; print({'z3', 'torch', 'matplotlib'} & {*sys.modules})"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
