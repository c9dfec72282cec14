"""One call of `fit`: its data, its random numbers, and the cache of what it trains."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path
from time import monotonic
from typing import Generic, TypeVar

import attrs
import torch
from torch import Tensor

from elframe import Setup, TrainingSet
from elframe.hashing import derive_seed
from elframe.jsonl import read_object, write_object

from ..data.dataset import Dataset
from ..networks.devices import choose_device, seeded
from ..networks.spec import ModelSpec
from ..networks.weights import read_weights, write_weights
from ..plugin import Options
from ..recipes import RECIPES
from .objective import Job, Network
from .trainer import Curve, Trainer

Chosen = TypeVar("Chosen", bound=Options, covariant=True)

_CHECKPOINT, _OUTCOME = "checkpoint.pt", "outcome.json"


class TrainingContext(Generic[Chosen]):
    """Training sees only the setup's options that `kind` has, and all of those key the cache.

    So no option can change a network without changing its key, and one that training does not
    see, such as the width of a beam, costs no new training.
    """

    def __init__(self, training: TrainingSet, setup: Setup, kind: type[Chosen]) -> None:
        names = attrs.fields_dict(kind)
        self.options = kind(**{name: getattr(setup.options, name) for name in names})
        self.recipe, self.seed, self.progress = RECIPES[setup.preset], setup.seed, setup.progress
        self.dataset = dataset = Dataset(training, self.recipe, choose_device(setup.device))
        self.spec = ModelSpec(dataset.syntax, dataset.alphabet, self.recipe.sizes, dataset.device)
        self.losses: dict[str, Curve] = {}
        """Of every training so far, whether it ran now or came from the cache."""
        self._workshop, self._fingerprint = setup.workshop, training.fingerprint

    def train(self, job: Job[Network]) -> Network:
        """The trained network, from the cache if it is there."""
        with self._entry(job.name) as folder, self.seeded(job.name), torch.enable_grad():
            network = job.build().to(self.spec.device)
            self._once(folder, lambda: self._run(job, network, folder))
            network.load_state_dict(read_weights(folder))
            (folder / _CHECKPOINT).unlink(missing_ok=True)
        return network.eval().requires_grad_(False)

    def keep(self, name: str, make: Callable[[], dict[str, Tensor]]) -> dict[str, Tensor]:
        """Tensors that take long to make, from the cache if they are there."""
        with self._entry(name) as folder, self.seeded(name):
            self._once(folder, lambda: write_weights(make(), folder))
            return read_weights(folder)

    def choose(self, name: str, trial: Callable[[], str]) -> str:
        """What a trial picks, from the cache if it is there."""
        with self._entry(name) as folder:
            return str(self._once(folder, trial))

    def seeded(self, name: str) -> AbstractContextManager[None]:
        """A block with the random numbers that belong to this name."""
        return seeded(derive_seed(self.seed, name), self.spec.device)

    def _entry(self, name: str) -> AbstractContextManager[Path]:
        settings = self.seed, attrs.asdict(self.recipe), attrs.asdict(self.options)
        arithmetic = self.spec.device.type, torch.get_num_threads(), torch.__version__
        return self._workshop.bench(name, self._fingerprint, settings, arithmetic)

    def _once(self, folder: Path, work: Callable[[], object]) -> object:
        """The work's result, which is kept with the loss curves of all that it trained."""
        if not (folder / _OUTCOME).exists():
            earlier, result = set(self.losses), work()
            losses = {name: curve for name, curve in self.losses.items() if name not in earlier}
            write_object(folder / _OUTCOME, {"result": result, "losses": losses})
        outcome = read_object(folder / _OUTCOME)
        self.losses |= outcome["losses"]
        return outcome["result"]

    def _run(self, job: Job[Network], network: Network, folder: Path) -> None:
        if self.recipe.forecasts:
            self._forecast(job, folder / _CHECKPOINT)
        trainer = self._trainer(job, network)
        trainer.complete(folder / _CHECKPOINT, self.progress)
        write_weights(network.state_dict(), folder)
        self.losses[job.name] = trainer.curve()

    def _forecast(self, job: Job[Network], checkpoint: Path) -> None:
        """Says how long the job will take, from a step of a throwaway network."""
        with self.seeded(job.name):
            trainer = self._trainer(job, job.build().to(self.spec.device))
            trainer.resume(checkpoint)
            left = trainer.left
            trainer.step()  # The first one also warms the libraries up.
            start = monotonic()
            trainer.step()
        seconds = (monotonic() - start) * left
        length = f"{seconds / 3600:.1f} hours" if seconds > 3600 else f"{seconds / 60:.1f} minutes"
        self.progress.note(
            f"Training the {job.name} will take about {length} here, unless it stops early. "
            "It can be interrupted, and resumes."
        )

    def _trainer(self, job: Job[Network], network: Network) -> Trainer:
        objective = job.objective(network)
        return Trainer(job.name, objective, self.seed, self.options.effort, self.spec.device)
