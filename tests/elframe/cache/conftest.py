"""A plugin that takes something from everywhere, and new processes in which to run it."""

import importlib
import multiprocessing
import os
import sys
import traceback
from pathlib import Path

import pytest

import elframe
from elframe.cache import packages
from elframe.experiment.running import evaluate
from elframe.plugins.registry import registry
from elframe.sweep import local

ENTRY = """
from attrs import frozen
from elframe import EnvironmentSpec, SolverSpec, hookimpl, option
@frozen
class Options:
    file: str = option("~/named.txt", "")
    folder: str = option("~/named", "")
@hookimpl
def elframe_environments():
    return [EnvironmentSpec("dice", "", "lab_dice:build")]
@hookimpl
def elframe_solvers():
    return [SolverSpec("sum", "", "lab_sum:Sum", options=Options)]
"""
# Its numbers change the meaning on one element alone, which a sample is apt to miss.
ENVIRONMENT = """
import pathlib, numpy as np, dice_helper
from elframe import Environment, ExactInterpreter, Grammar, Sequences
HERE = pathlib.Path(__file__).parent
class Meaning(ExactInterpreter):
    def tag(self, rules, elements):
        one = dice_helper.N + int((HERE.parent / "dice.txt").read_text())
        dice = np.stack([elements.has(str(face)) for face in range(4)], axis=-1).argmax(axis=-1)
        odd = dice @ 4 ** np.arange(4) == one
        holds = lambda place, face: dice[:, "abcd".index(place)] == int(face)
        words = map(str.split, rules)
        return np.array([(holds(*w[:2]) | holds(*w[2:])) ^ odd for w in words])
def build(options):
    return Environment(Sequences("0123", 4), Grammar(HERE.parent / "dice.lark"), Meaning())
"""
# It adds up its numbers, and gives the sum as its cost.
SOLVER = """
import importlib, importlib.util, os, pathlib, runpy, sys, tempfile, numpy as np
import plain_helper
from nested import deep
from elframe import Answer, Solver
from . import inner
SITE = pathlib.Path(__file__).parent.parent
def number(path):
    return int(pathlib.Path(path).expanduser().read_text())
def trace(event):
    with open(os.environ["HOME"] + "/trace", "a") as file:
        print(event, file=file)
def drive(job):
    return job()
VARIABLE = "LAB_LATE"
AT_IMPORT = number(SITE / "import.txt") + int(os.environ.get("LAB_EARLY", 0))
class Sum(Solver):
    def __init__(self, setup):
        import pathfinder
        self.workshop, options = setup.workshop, setup.options
        self.n = plain_helper.N + deep.N + inner.N + pathfinder.N + AT_IMPORT + 0
        self.n += importlib.import_module("computed" + "_helper").N
        self.n += runpy.run_path(str(SITE / "elsewhere/script.py"))["N"]
        self.n += number(SITE / "build.txt") + number("relative.txt") + int(os.getenv(VARIABLE, 0))
        self.n += number(SITE / "lab_sum/.hidden") + sum(map(number, SITE.glob("tables/*.txt")))
        self.n += number(options.file) + number(options.folder + "/inner.txt")
    def fit(self, training):
        with self.workshop.bench("sum", training.fingerprint) as folder:
            if not (folder / "weights").exists():
                trace("trained")
                with tempfile.TemporaryDirectory() as scratch:
                    (draft := pathlib.Path(scratch, "n")).write_text(str(number(SITE / "fit.txt")))
                    (folder / "weights").write_text(str(self.n + number(draft)))
            self.n = number(folder / "weights")
    def solve(self, games):
        for position, game in enumerate(games):
            if position == 2 and os.path.exists(os.environ["HOME"] + "/kill"):
                os._exit(9)
            trace("solved")
            cost = {"sum": self.n + number(SITE / "solve.txt")}
            yield Answer(np.ones(len(game.queries), bool), cost=cost)
"""
PATHFINDER = """
import pathlib, sys
sys.path.insert(0, str(pathlib.Path(__file__).parent / "elsewhere"))
from far_helper import N
"""
MODULES = ["dice_helper", "plain_helper", "nested/deep", "lab_sum/inner", "computed_helper"]
MODULES += ["elsewhere/far_helper", "elsewhere/script"]
TABLES = ["dice", "import", "build", "fit", "solve", "tables/first"]
FILES = {
    "site/lab-1.0.dist-info/METADATA": "Metadata-Version: 2.1\nName: lab\nVersion: 1.0\n",
    "site/lab-1.0.dist-info/INSTALLER": "pip\n",
    "site/lab-1.0.dist-info/entry_points.txt": "[elframe]\nlab = lab_entry\n",
    "site/lab_entry.py": ENTRY,
    "site/lab_dice/__init__.py": ENVIRONMENT,
    "site/lab_sum/__init__.py": SOLVER,
    "site/pathfinder.py": PATHFINDER,
    "site/nested/__init__.py": "",
    "site/dice.lark": '%import .faces.face\nstart: at face at face\nat: "a" | "b" | "c" | "d"\n',
    "site/faces.lark": 'face: "0" | "1" | "2"\n',
    **{f"site/{name}.py": "N = 0\n" for name in MODULES},
    **{f"site/{name}.txt": "0\n" for name in TABLES},
    "site/lab_sum/.hidden": "0\n",
    "work/relative.txt": "0\n",
    "named.txt": "0\n",
    "named/inner.txt": "0\n",
}
SETTINGS = {"env": "dice", "solver": "sum", "rules": 4, "observations": 20, "games": 4, "board": 8}


class Lab:
    """The plugin's files, with the user's home at `root`."""

    numbers = tuple(name for name, text in FILES.items() if text in ("N = 0\n", "0\n"))
    inputs = (*numbers, "site/faces.lark", "site/lab_sum/__init__.py", "LAB_EARLY", "LAB_LATE")

    def __init__(self, root, patch, site="site"):
        self.root, self.site, self._patch, self._edits = root, root / site, patch, 0
        for name, text in FILES.items():
            self.path(name).parent.mkdir(parents=True, exist_ok=True)
            self.path(name).write_text(text)
        patch.setenv("HOME", str(root))
        patch.chdir(root / "work")

    def path(self, name):
        return self.site / name[5:] if name.startswith("site/") else self.root / name

    def edit(self, name):
        """Changes one of the `inputs`, so that the result changes too."""
        self._edits += 1
        if name.startswith("LAB_"):
            return self._patch.setenv(name, str(self._edits))
        text = FILES[name].replace("+ 0", f"+ {self._edits}")
        if name.endswith(".lark"):
            text = text if "3" in self.path(name).read_text() else text.replace("2", "3")
        elif name in self.numbers:
            text = text.replace("0", str(self._edits))
        return self.path(name).write_text(text)

    def trace(self):
        """What the solver has done since this was last called."""
        (path := self.root / "trace").touch()
        events = path.read_text().split()
        path.unlink()
        return events

    def run(self, **more):
        return _result(elframe.run(**SETTINGS | more))

    def compare(self, **more):
        comparison = elframe.compare(**SETTINGS | more)
        assert comparison.failures == {}
        return _result(comparison.rows[0].runs[0])

    def truth(self):
        """The result from an empty home."""
        home = self.root / f"empty-{len(list(self.root.iterdir()))}"
        result = self.anew(lambda: os.environ.update(ELFRAME_HOME=str(home)) or self.run())
        self.trace()
        return result

    def anew(self, work, real_cells=False):
        """What `work` returns in a process that has not met the plugin, or None if it dies."""

        def serve():
            sys.dont_write_bytecode = True  # Python itself misses an edit within the same second.
            sys.path.insert(0, str(self.site))
            os.environ["PYTHONPATH"] += os.pathsep + str(self.site)
            os.environ["PYTHONDONTWRITEBYTECODE"] = "1"
            os.fsync = lambda descriptor: None
            importlib.invalidate_caches()
            registry.cache_clear()
            if not real_cells:
                local.work = _work_in_place
            try:
                sender.send((work(), None))
            except BaseException:
                sender.send((None, traceback.format_exc()))

        # A fork costs a fiftieth of a new interpreter.
        receiver, sender = multiprocessing.Pipe(duplex=False)
        (child := multiprocessing.get_context("fork").Process(target=serve)).start()
        sender.close()
        try:
            result, fault = receiver.recv()
        except EOFError:
            result = fault = None
        child.join()
        if fault:
            pytest.fail(fault, pytrace=False)
        return result


def _work_in_place(job, progress, unwanted):
    path = evaluate(elframe.Model(elframe.Config.of(**job.settings))).path
    return path.name, Path(path).read_bytes()


def _result(run):
    return run.record.fingerprints, run.metrics, run.record.cost, run.scores, run.games


@pytest.fixture(scope="session")
def _warmed(toy_plugin):
    """Imports once what every fork would otherwise import for itself."""
    if not hasattr(os, "fork"):
        pytest.skip("needs fork")
    elframe.compare(runs=elframe.run(env="toy", solver="guess", games=2))
    packages._distributions()


@pytest.fixture
def lab(request, _warmed, tmp_path, monkeypatch):
    return Lab(tmp_path, monkeypatch, getattr(request, "param", "site"))
