import pytest
import torch

from elframe import ElframeError
from elframe_solvers.interpreter.selection import train_interpreter
from elframe_solvers.networks.devices import choose_device, seeded


@pytest.mark.parametrize("name", ["gpu", "cuda:99", "meta"])
def test_an_unusable_device_is_named(name):
    with pytest.raises(ElframeError, match=name):
        choose_device(name)


def test_auto_falls_back_from_a_card_that_cannot_run_a_kernel(monkeypatch):
    class Dropped:
        def __matmul__(self, other):
            raise RuntimeError("CUDA error: no kernel image is available\nMore lines")

    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch, "ones", lambda *shape, device: Dropped())
    with pytest.warns(UserWarning, match="on the CPU.*no kernel image"):
        assert choose_device("auto") == torch.device("cpu")
    with pytest.raises(ElframeError, match="no kernel image"):
        choose_device("cuda")


def test_training_on_the_cpu_seeds_no_gpu(make_context, monkeypatch):
    for name in ("manual_seed", "manual_seed_all", "set_rng_state"):
        monkeypatch.setattr(torch.cuda, name, lambda *_: pytest.fail("A GPU was seeded."))
    train_interpreter(make_context(effort=0.002, device="cpu"))


def test_only_the_gpu_in_use_is_seeded_and_it_gets_its_state_back(monkeypatch):
    first, second, generator = torch.device("cuda:0"), torch.device("cuda:1"), torch.Generator
    states = {first: "first", second: "second"}
    monkeypatch.setattr(torch, "Generator", lambda device: generator())
    monkeypatch.setattr(torch.cuda, "get_rng_state", states.get)
    monkeypatch.setattr(torch.cuda, "set_rng_state", lambda state, on: states.update({on: state}))
    with seeded(7, second):
        assert states[first] == "first"
        assert torch.equal(states[second], generator().manual_seed(7).get_state())
    assert states == {first: "first", second: "second"}
