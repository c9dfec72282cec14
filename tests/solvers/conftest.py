import pytest

from elframe import Setup
from elframe.cache.entries import Cache
from elframe_solvers.plugin import CrnOptions
from elframe_solvers.study import Study


@pytest.fixture
def make_setup(tmp_path):
    """`make_setup(effort, folder, **settings)`: setups with one folder share their cache."""

    def make(effort=0.05, folder="cache", **settings):
        workshop = Cache(tmp_path / folder)
        return Setup(options=CrnOptions(effort=effort), workshop=workshop, **settings)

    return make


@pytest.fixture
def study(toy, make_setup):
    return Study(toy.training, make_setup())
