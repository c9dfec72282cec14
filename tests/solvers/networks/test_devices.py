import pytest

from elframe import ElframeError
from elframe_solvers.networks.devices import choose_device


@pytest.mark.parametrize("name", ["gpu", "cuda:99", "meta"])
def test_an_unusable_device_is_named(name):
    with pytest.raises(ElframeError, match=name):
        choose_device(name)
