"""`elframe peano`, as a user runs it."""

import json
import subprocess
import sys

import pytest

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


def test_judging_loads_neither_a_prover_nor_a_plotter():
    code = (
        "import sys, elframe_peano.commands; print({'z3', 'torch', 'matplotlib'} & {*sys.modules})"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
