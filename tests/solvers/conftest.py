import pytest

from elframe import Elements, Setup
from elframe.cache.entries import Cache
from elframe_solvers.plugin import GeneratorOptions
from elframe_solvers.training.context import TrainingContext
from elframe_solvers.training.trainer import Trainer


@pytest.fixture
def make_setup(tmp_path):
    """`make_setup(effort, folder, options, **settings)`: those with one folder share a cache."""

    def make(effort=0.05, folder="cache", options=(), **settings):
        chosen = GeneratorOptions(effort=effort, **dict(options))
        return Setup(options=chosen, workshop=Cache(tmp_path / folder), **settings)

    return make


@pytest.fixture
def make_context(toy, make_setup):
    """`make_context(training, **settings)`, with the toy's training set unless one is given."""

    def make(training=None, **settings):
        return TrainingContext(training or toy.training, make_setup(**settings), GeneratorOptions)

    return make


@pytest.fixture
def spec(make_context):
    return make_context().spec


@pytest.fixture
def rows():
    """`rows("rg", "b?")`: elements of the toy environment, where `?` is a bead that it lacks."""
    colours = {"r": "red", "g": "green", "b": "blue", "?": "purple"}
    return lambda *texts: Elements.of(tuple((b, colours[b]) for b in text) for text in texts)


@pytest.fixture
def trainings(monkeypatch):
    """The name of each training that has run, as against coming from the cache."""
    names, complete = [], Trainer.complete

    def listed(trainer, *arguments):
        names.append(trainer.name)
        complete(trainer, *arguments)

    monkeypatch.setattr(Trainer, "complete", listed)
    return names


@pytest.fixture(scope="session")
def shared_home(tmp_path_factory):
    return tmp_path_factory.mktemp("trained")


@pytest.fixture
def trained(shared_home, monkeypatch):
    """Settings whose trained parts the tests share."""
    monkeypatch.setenv("ELFRAME_HOME", str(shared_home))
    return {"env": "toy", "options": {"solver.effort": 0.1}}
