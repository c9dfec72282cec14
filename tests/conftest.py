"""Fixtures for every test. The toy plugin of `plugins/` is installed throughout."""

import importlib
import json
import os
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import settings

from elframe import Config, Problem, Progress
from elframe.plugins.registry import registry
from elframe_cli.main import main

settings.register_profile("repeatable", derandomize=True, deadline=None, database=None)
settings.load_profile("repeatable")


def pytest_configure(config):
    # Parallel workers inherit this, and would otherwise fight over the cores.
    if config.getoption("numprocesses", None):
        os.environ.setdefault("OMP_NUM_THREADS", "1")


def _install(folder, package, patch):
    """Makes a module an entry point, as pip would, for this process and those that it starts."""
    metadata = folder / f"{package}-1.0.dist-info"
    metadata.mkdir()
    (metadata / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {package}\nVersion: 1.0\n")
    (metadata / "entry_points.txt").write_text(f"[elframe]\n{package} = {package}\n")
    patch.syspath_prepend(folder)
    patch.setenv("PYTHONPATH", str(folder), prepend=os.pathsep)
    registry.cache_clear()


@pytest.fixture(scope="session", autouse=True)
def toy_plugin(tmp_path_factory):
    """The module `elframe_toy`: the environment `toy`; the solvers `search`, `recall`, `guess`."""
    folder = tmp_path_factory.mktemp("site")
    source = Path(__file__).parent / "plugins" / "elframe_toy.py"
    (folder / source.name).write_bytes(source.read_bytes())
    with pytest.MonkeyPatch.context() as patch:
        # For fixtures that outlive a test, which must not reach the user's folder either.
        patch.setenv("ELFRAME_HOME", str(tmp_path_factory.mktemp("home")))
        _install(folder, "elframe_toy", patch)
        yield importlib.import_module("elframe_toy")


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """An empty `ELFRAME_HOME` for each test."""
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("ELFRAME_HOME", str(folder))
    return folder


@pytest.fixture
def install_plugin(tmp_path_factory, monkeypatch):
    """`install_plugin(package, source)` installs a one-module plugin until the test ends."""
    packages = []

    def install(package, source):
        folder = tmp_path_factory.mktemp("site")
        (folder / f"{package}.py").write_text(source, encoding="utf-8")
        _install(folder, package, monkeypatch)
        packages.append(package)

    yield install
    for package in packages:
        sys.modules.pop(package, None)
    registry.cache_clear()


@pytest.fixture
def parts(install_plugin):
    """The module `toy_parts`, whose generators and interpreter are installed for this test."""
    install_plugin("toy_parts", (Path(__file__).parent / "plugins" / "toy_parts.py").read_text())
    return importlib.import_module("toy_parts")


@pytest.fixture(scope="session")
def toy(toy_plugin):
    """The toy environment's `Problem`, with its `environment`, `semantics` and `benchmark`."""
    return Problem(Config(env="toy"))


@pytest.fixture
def cli():
    """`cli("run", "--env", "toy")` gives click's result, whose exit status must be `status`."""

    def invoke(*arguments, status=0, **settings):
        words = list(map(str, arguments))
        result = CliRunner().invoke(main, words, catch_exceptions=False, **settings)
        assert result.exit_code == status, result.output
        return result

    return invoke


@pytest.fixture
def write_lines():
    """`write_lines(path, records)` writes JSON Lines, and returns the path."""

    def write(path, records):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("".join(json.dumps(record) + "\n" for record in records))
        return path

    return write


@pytest.fixture
def read_lines():
    return lambda path: [json.loads(line) for line in path.read_text().splitlines()]


@pytest.fixture
def listener():
    """A `Progress` that keeps its `notes`."""

    class Listener(Progress):
        def __init__(self):
            self.notes = []

        def note(self, message):
            self.notes.append(message)

    return Listener()
