"""`compare`, `runs` and `score` in every format, and the report in a real browser."""

import csv
import html
import json
import os
import re
import shutil
import subprocess

import click
import numpy as np
import pytest
from markdown_it import MarkdownIt

import elframe
from elframe_cli.render.charts import charts, found_within
from elframe_cli.report import write_report

HOSTILE = r"=1+1 </script><script>document.title='run'</script> [red]x[/red] [a](b) \input{x}$_$|&"
ESCAPE = "\x1b[2J"


@pytest.fixture
def hostile(toy, tmp_path, write_lines, cli):
    """The id of a run whose name, first found rule and kinds are all `HOSTILE`."""
    elframe.export(data := tmp_path / "data", env="toy", games=4)
    key = [json.loads(line) for line in (data / "key.jsonl").read_text().splitlines()]
    write_lines(data / "key.jsonl", [line | {"kind": HOSTILE} for line in key])
    lines = [{"id": k["id"], "tags": k["answers"], "explanation": k["explanation"]} for k in key]
    lines[0]["explanation"] = HOSTILE + ESCAPE
    path = write_lines(tmp_path / "answers.jsonl", lines)
    printed = cli("score", path, "--env", "toy", "--data", data, "--name", HOSTILE, "--json")
    return json.loads(printed.stdout)["id"]


@pytest.fixture
def runs():
    """Two solvers at two sizes, as `compare` is asked for them."""
    for rules in (10, 100):
        for solver in ("search", "recall"):
            elframe.run(env="toy", solver=solver, interpreter="exact", rules=rules, games=25)
    sweep = "--env toy --solver search --solver recall --interpreter exact --games 25"
    return ["compare", *sweep.split(), "--rules", 10, "--rules", 100]


def test_compare_prints_scores_costs_and_tests(cli, runs):
    result = cli(*runs)
    assert "4 of 4 runs are stored already" in result.stderr
    for expected in (
        "1.000 [0.863, 1.000]",
        "rule list, exact",
        "conjectures  interpreter",
        "25:0",
        "differs",
    ):
        assert expected in result.stdout
    summary = json.loads(cli(*runs, "--json").stdout)
    assert [row["metrics"]["r_acc"] for row in summary["rows"]] == [1, 0, 1, 0]
    assert len(summary["tests"]) == 6
    rows = list(csv.DictReader(cli(*runs, "--format", "csv").stdout.splitlines()))
    assert [float(row["t_acc"]) for row in rows] == [r["metrics"]["t_acc"] for r in summary["rows"]]
    assert "NRS unique" in cli(*runs, "--metric", "nrs_unique", "--format", "markdown").stdout


def test_a_narrow_terminal_breaks_no_cell(cli, runs):
    narrow = {"FORCE_COLOR": "1", "TERM": "xterm", "COLUMNS": "70"}
    shown = click.unstyle(cli(*runs, env=narrow).stdout)
    assert shown.count("1.000 [0.863, 1.000]") == 6
    assert max(len(line) for line in shown.splitlines() if "[" in line) <= 70


def test_a_failed_cell_fails_the_command_after_the_table(cli):
    result = cli("compare", "--env", "toy", "--solver", "guess", "--rules", 5000, status=1)
    assert "Failed: guess on toy, 5000 rules, seed 0: --rules must be" in result.stdout


def test_stored_runs_are_listed_shown_and_removed(cli, hostile):
    assert [run["id"] for run in json.loads(cli("runs", "--json").stdout)] == [hostile]
    assert json.loads(cli("runs", "show", hostile[:4], "--json").stdout)["metrics"]["r_acc"] == 0.75
    assert hostile in cli("runs", "remove", hostile).stdout
    assert cli("runs", "list").stdout == "No runs are stored yet.\n"


def test_text_stays_text_in_a_terminal(cli, hostile):
    for arguments in (["runs"], ["runs", "show", hostile], ["compare", "--run", hostile]):
        assert HOSTILE in cli(*arguments).stdout
    assert f"Found: {HOSTILE}\\x1b[2J" in cli("runs", "show", hostile).stdout


def test_text_stays_text_in_files(cli, hostile):
    def printed(style):
        return cli("compare", "--run", hostile, "--format", style).stdout

    [row] = csv.DictReader(printed("csv").splitlines())
    assert row["solver"] == "'" + HOSTILE
    page = MarkdownIt().enable("table").render(printed("markdown"))
    assert HOSTILE in map(html.unescape, re.findall("<td>([^<]*)</td>", page))
    latex = printed("latex").replace(r"\allowbreak{}", "")
    assert r"\textbackslash{}input\{x\}\$\_\$\textbar{}\&" in latex
    assert r"\input" not in printed("latex")


def test_the_curve_counts_the_games_won_within_each_budget():
    run = elframe.run(env="toy", solver="search", interpreter="exact", games=5)
    ranks = sorted(score.rank for score in run.scores)
    [row] = elframe.Comparison([run]).rows
    assert found_within(row, np.array([0, ranks[1], ranks[-1]])).tolist() == [0, 0.4, 1]


@pytest.fixture
def browse(tmp_path):
    """`browse(page, script)` gives what the script returns once Chromium has loaded the page."""
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if chromium is None:
        pytest.skip("Chromium is not installed")
    flags = "headless disable-gpu disable-quic no-first-run disable-background-networking"
    flags += f" disable-component-update disable-sync dump-dom{' no-sandbox' * (os.geteuid() == 0)}"

    def browse(page, script):
        probe = f"document.body.textContent = JSON.stringify((() => {{{script}}})())"
        copy = tmp_path / "probed.html"
        copy.write_text(f"{page.read_text()}<script>onload = () => {{{probe}}}</script>")
        command = [chromium, *(f"--{flag}" for flag in flags.split())]
        command += [f"--user-data-dir={tmp_path / 'profile'}", copy.as_uri()]
        dom = subprocess.run(command, capture_output=True, text=True, timeout=120).stdout
        return json.loads(html.unescape(re.search("<body>(.*)</body>", dom, re.DOTALL)[1]))

    return browse


def test_the_report_works_in_a_browser(cli, runs, hostile, browse, tmp_path):
    cli(*runs, "--run", hostile, "--report", page := tmp_path / "report.html")
    assert not re.search(r'(src|href)="(?!data:)', page.read_text())
    seen = browse(
        page,
        """
        const all = (query) => [...document.querySelectorAll(query)];
        const choose = (index) => {
          byId("run").selectedIndex = index;
          byId("run").dispatchEvent(new Event("input", {bubbles: true}));
        };
        const seen = {title: document.title, shown: [all("article").length]};
        seen.charts = all("img").filter((image) => image.naturalWidth).map((image) => image.alt);
        seen.colours = [...new Set(all(".element span").map((piece) => piece.style.color))].sort();
        seen.elements = all("article:first-child .element").length;
        byId("more").click();
        seen.shown.push(all("article").length);
        byId("failures").click();
        seen.shown.push(all("article").length);
        choose(1);
        seen.parts = all("article:first-child dt").map((name) => name.textContent);
        choose(4);
        seen.failures = all("article").map((game) => game.textContent);
        seen.cells = all("td").map((cell) => cell.textContent);
        return seen;
        """,
    )
    assert seen["title"] == "elframe: toy, toy data/"
    assert [caption[:24] for caption in seen["charts"]] == [
        "R-Acc against the number",
        "R-Acc against training s",
        *["R-Acc by kind of rule"] * 2,
    ]
    assert (seen["colours"], seen["elements"]) == (["blue", "green", "red"], 20)
    assert seen["shown"] == [20, 25, 0]
    assert seen["parts"] == ["Tagged true", "Tagged false", "True rule", "Found", "Refuted"]
    [failure] = seen["failures"]
    assert f"Found{HOSTILE}" in failure
    assert HOSTILE in seen["cells"]


def test_the_report_draws_the_board_that_each_active_run_built(tmp_path):
    settings = {"env": "toy", "solver": "guess", "games": 2, "questions": "random"}
    comparison = elframe.Comparison([elframe.run(**settings, active=most) for most in (1, 5)])
    write_report(comparison, page := tmp_path / "report.html")
    data = json.loads(re.search('application/json">(.*?)</script>', page.read_text())[1])
    sizes = [[len(data["boards"][game["board"]]) for game in run["games"]] for run in data["runs"]]
    assert sizes == [[3, 3], [7, 7]]


def test_a_chart_never_shows_the_majority_tag_as_a_solvers_score(toy, tmp_path, write_lines):
    elframe.export(data := tmp_path / "data", env="toy", games=1)
    (data / "export.json").unlink()  # So that nothing says what the rules mean.
    path = write_lines(tmp_path / "none.jsonl", [{"id": toy.benchmark.games[0].id, "tags": None}])
    rows = elframe.Comparison([elframe.score(path, data=data, name="silent")]).rows
    assert [chart.caption for chart in charts(rows)] == ["T-Acc by kind of rule"]


def test_scores_on_the_validation_games_say_so(cli):
    arguments = "--env", "toy", "--solver", "guess", "--games", 2
    assert "validation" not in cli("run", *arguments).stdout
    for command in ("run", "compare"):
        assert "the validation games" in cli(command, *arguments, "--split", "validation").stdout


def test_compare_takes_the_options_of_active_games(cli):
    arguments = "--env", "toy", "--solver", "guess", "--games", 2, "--active", 3
    cli("run", *arguments, "--questions", "random")
    [row] = json.loads(cli("compare", *arguments, "--questions", "random", "--json").stdout)["rows"]
    assert row["cost"]["questions"] == 3
