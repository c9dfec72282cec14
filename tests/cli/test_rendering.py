"""What tables, boards and charts look like once they are printed, compiled or drawn."""

import csv
import json
import os
import re
import shutil
import subprocess
import sys
from itertools import combinations

import click
import pytest
from matplotlib.figure import Figure
from rich.console import Console

import elframe
from elframe.evaluation.metrics import METRICS
from elframe_cli.render import latex
from elframe_cli.render.charts import charts
from elframe_cli.render.formats import FORMATS
from elframe_cli.render.sheets import Sheet
from elframe_cli.render.terminal import Board
from elframe_cli.render.text import amount

LABELS = [
    "λ-net",
    "Gödel’s Ωmega ≥ 2 µs",
    "模型 Модель 🙂",
    "mine,interpreter=exact,strict=true,effort=0.02,conjectures=1000",
    "W" * 60,
    "[x] *y* \\z{ $_^~#%&<|>\"`'",
]


@pytest.fixture
def scored(toy, tmp_path, write_lines, read_lines):
    """`scored(name)` is a perfect run of ten games of ten kinds. One has its rule in the key."""
    elframe.export(data := tmp_path / "data", env="toy", games=10)
    key = read_lines(data / "key.jsonl")
    answers = [{"id": k["id"], "tags": k["answers"], "explanation": k["explanation"]} for k in key]
    for number, line in enumerate(key):
        line["kind"] = f"a kind of rule with {'quite ' * number}a long name"
        if number:
            del line["explanation"]
    write_lines(data / "key.jsonl", key)

    def scored(name, unknown=0):
        lines = [{"id": line["id"], "tags": None} for line in answers[:unknown]] + answers[unknown:]
        path = write_lines(tmp_path / "answers.jsonl", lines)
        return elframe.score(path, env="toy", data=data, name=name)

    return scored


def test_a_metric_says_how_many_games_it_rests_on(cli, scored):
    run = scored("mine")
    shown = cli("runs", "show", run.id).stdout
    assert re.search(r"R-Acc +1.000 \[0.025, 1.000\] +1 *\n", shown)
    assert re.search(r"T-Acc +1.000 \[0.692, 1.000\] +10 *\n", shown)
    compared = cli("compare", "--run", run.id).stdout
    assert re.findall(r"\] n=\d+", compared) == ["] n=1"]
    [row] = csv.DictReader(cli("compare", "--run", run.id, "--format", "csv").stdout.splitlines())
    assert (row["r_acc_games"], row["t_acc_games"]) == ("1", "10")


def test_games_with_no_answer_lower_tag_accuracy(cli, scored):
    run = scored("shy", unknown=4)
    [row] = json.loads(cli("compare", "--run", run.id, "--json").stdout)["rows"]
    for metrics in (run.metrics, row["metrics"]):
        assert (metrics["t_acc"], metrics["balanced_acc"]) == pytest.approx((0.6, 0.6))


@pytest.mark.parametrize(
    ("value", "text"),
    [(0, "0"), (0.0085, "0.0085"), (1.234e-5, "0.0000123"), (99.99, "100"), (1234.5, "1,234")],
)
def test_an_amount_keeps_three_figures(value, text):
    assert amount(value) == text


@pytest.mark.parametrize("style", FORMATS)
def test_each_cost_has_a_column(scored, style, capsys):
    run = scored("paid")
    run.record.cost.update(tokens=1500.0, usd=0.0085)
    FORMATS[style](elframe.Comparison([run]), ())
    assert re.search(r"tokens\W+(cost_)?usd.*1,?500(\.0)?\W+0\.0085", capsys.readouterr().out, re.S)


@pytest.fixture
def typeset(tmp_path):
    """`typeset(source)` requires that it compiles in a plain article, and stays on the page."""
    if not shutil.which("pdflatex"):
        pytest.skip("pdflatex is not installed")

    def typeset(source):
        document = f"\\documentclass{{article}}\\begin{{document}}\n{source}\n\\end{{document}}"
        (tmp_path / "tables.tex").write_text(document, encoding="ascii")
        command = ["pdflatex", "-interaction=nonstopmode", "-draftmode", "tables.tex"]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, timeout=120)
        log = (tmp_path / "tables.log").read_text(encoding="latin-1")
        assert not re.findall(r"(?m)^(?:!|Overfull|Missing character).*", log)
        assert done.returncode == 0

    return typeset


@pytest.mark.parametrize("metrics", [(), tuple(METRICS)])
def test_latex_compiles_and_fits_with_any_labels(scored, typeset, metrics, capsys):
    runs = [scored(label, unknown) for unknown, label in enumerate(LABELS)]
    FORMATS["latex"](elframe.Comparison(runs), metrics)
    source = capsys.readouterr().out
    assert r"$\lambda$-net" in source
    typeset(source)


def test_no_letter_breaks_latex_or_is_wider_than_it_is_taken_for(typeset):
    codes = [*range(0x20, 0x180), *range(0x370, 0x3D0), *range(0x2010, 0x2030), 0x2192, 0x221E]
    rows = [[chr(code) * 30, (chr(code) + " ") * 12, chr(code) * 9] for code in codes]
    typeset("\n".join(latex.tabulars(Sheet("", ["Solver", "Two", "Three"], rows))))


def test_no_labels_of_the_bar_chart_overlap(scored, monkeypatch):
    figures = []
    monkeypatch.setattr(Figure, "savefig", lambda figure, *_, **__: figures.append(figure))
    charts(elframe.Comparison([scored("one"), scored("other", 3)]).rows)
    [axes] = figures[-1].axes
    figures[-1].draw_without_rendering()
    assert len(axes.get_yticklabels()) >= 10
    texts = [*axes.get_yticklabels(), *axes.get_xticklabels(), axes.xaxis.label, axes.get_legend()]
    boxes = [text.get_window_extent() for text in texts]
    assert not any(one.overlaps(other) for one, other in combinations(boxes, 2))


def drawn(colours, texts="▲▲", **settings):
    rows = [
        ([(texts[place], colour), ("·", None)], not place) for place, colour in enumerate(colours)
    ]
    console = Console(
        **{"force_terminal": True, "color_system": "256", "no_color": False} | settings
    )
    with console.capture() as capture:
        console.print(Board([*rows, ([], False)]))
    return " ".join(click.unstyle(capture.get()).split())


def test_colours_that_cannot_be_seen_are_spelt():
    assert drawn(["red", "blue"]) == "✓ ▲· ✗ ▲· ✗ []"
    for settings in ({"no_color": True}, {"force_terminal": False, "color_system": None}):
        assert drawn(["red", "blue"], **settings) == (
            "✓ r▲ · ✗ b▲ · ✗ [] Colours: b = blue, r = red"
        )
    assert drawn(["brown", "blue"]).startswith("✓ br▲ · ✗ bl▲ ·")
    assert drawn(["red", "blue"], ["▲r", "▲b"], no_color=True) == "✓ ▲r· ✗ ▲b· ✗ []"


def test_redirected_output_is_utf8_whatever_the_code_page(scored):
    command = [sys.executable, "-c", "from elframe_cli.main import main; main()", "compare"]
    command += ["--run", scored("λ-net").id, "--format", "markdown"]
    windows = os.environ | {"PYTHONIOENCODING": "cp1252"}
    printed = subprocess.run(command, capture_output=True, env=windows, check=True).stdout.decode()
    assert "λ-net" in printed and "×" in printed
