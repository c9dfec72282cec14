"""Times every command and its Python function, with peak memory, at three sizes.

    python benchmarks/speed
    python benchmarks/speed --env odeen --only explain --keep scratch/

Each case is one process. It is timed as a whole, start-up included, and so is the function that its
command calls. The baselines follow, from the same run.
"""

# Only the standard library: a child's peak memory starts from that of its parent.
import argparse
import json
import os
import shutil
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

from cases import Case, general_cases, problem_cases

HERE = Path(__file__).resolve().parent


def script(name: str, *arguments: object, home: Path, **details: object) -> str:
    command = [sys.executable, HERE / name, *map(str, arguments)]
    variables = os.environ | {"ELFRAME_HOME": str(home)}
    done = subprocess.run(command, env=variables, text=True, capture_output=True, **details)
    if done.returncode:
        raise SystemExit(f"{name} {' '.join(command[2:])} failed:\n{done.stderr}")
    return done.stdout


def measure(case: Case, folder: Path) -> str:
    """A row of the table."""
    for name in case.writes:
        shutil.rmtree(folder / name, ignore_errors=True)
    report, start = folder / "timed.json", perf_counter()
    arguments = report, ",".join(case.functions), *case.arguments
    output = script("timed.py", *arguments, home=folder / case.home, cwd=folder, input=case.typed)
    seconds, facts = perf_counter() - start, json.loads(report.read_text(encoding="utf-8"))
    function = f"{facts['seconds']:.3f}" if case.functions else ""
    cells = [case.name, case.size, f"{seconds:.2f}", function, f"{facts['megabytes']:,.0f}"]
    return f"| {' | '.join([*cells, _remark(output)])} |"


def _remark(output: str) -> str:
    """What a run scored, and how long each of its games took."""
    run = json.loads(output) if output.startswith("{") else {}
    if not run.get("seconds", {}).get("solve"):
        return ""
    scores = {name: run["metrics"][name] for name in ("r_acc", "nrs", "nrs_with_ties", "t_acc")}
    known = [f"{name} {score:.3f}" for name, score in scores.items() if score is not None]
    each = 1000 * run["seconds"]["solve"] / run["games"]
    return ", ".join([f"fit {run['seconds']['fit']:.0f} s", f"a game {each:.1f} ms", *known])


def table(title: str, cases: Iterable[Case], folder: Path, only: str) -> None:
    print(f"\n## {title}\n\n| Command | Size | Whole (s) | Function (s) | Peak (MB) | |")
    print("|---" * 6 + "|")
    for case in cases:
        if only in f"{case.name} {case.size}":
            print(measure(case, folder), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--env", action="append", help="By default, every one that is installed")
    parser.add_argument("--only", default="", help="Only the rows with this text in them")
    parser.add_argument("--keep", type=Path, help="Work in this folder, and reuse what is there")
    chosen = parser.parse_args()
    with TemporaryDirectory() as scratch:
        root = (chosen.keep or Path(scratch)).resolve()
        (general := root / "general").mkdir(parents=True, exist_ok=True)
        plugins = json.loads(
            script("timed.py", general / "timed.json", "", "list", "--json", home=root)
        )
        script("inputs.py", home=root, cwd=general)
        table("No environment", general_cases(), general, chosen.only)
        for env in chosen.env or [entry["name"] for entry in plugins["environments"]]:
            (folder := root / env).mkdir(exist_ok=True)
            facts = json.loads(script("inputs.py", env, home=folder / "inputs", cwd=folder))
            table(env, problem_cases(env, facts), folder, chosen.only)
        if chosen.only in "baselines" and (root / "odeen" / "model").exists():
            for name in ("networks.py", "plain.py"):
                print("\n" + script(name, home=root / "odeen" / "home", cwd=root / "odeen"), end="")


if __name__ == "__main__":
    main()
