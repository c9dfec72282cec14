"""What the learned interpreter, the learned generator and the empiricists have in common."""

from abc import ABC, abstractmethod
from pathlib import Path
from typing import Generic

import torch

from elframe import ElframeError, FitReport, Setup, TrainingSet
from elframe.interfaces import Learner

from ..networks.devices import choose_device
from ..networks.spec import ModelSpec
from ..recipes import RECIPES
from .objective import Network
from .trained import Builders, Trained, load_trained


class NetworkLearner(Learner, ABC, Generic[Network]):
    """Has one network, once it is fitted or loaded."""

    def __init__(self, setup: Setup, builders: Builders[Network]) -> None:
        self._setup, self._recipe = setup, RECIPES[setup.preset]
        self._builders, self._device = builders, choose_device(setup.device)
        self._trained: Trained[Network] | None = None

    def fit(self, training: TrainingSet) -> None:
        self._adopt(self._train(training))

    def save(self, folder: Path) -> None:
        self._fitted.save(folder)

    def load(self, folder: Path) -> None:
        self._adopt(load_trained(folder, self._builders, self._device))

    def report(self) -> FitReport:
        choices, losses = (t.choices, t.losses) if (t := self._trained) else ({}, {})
        return FitReport(
            device=self._device.type,
            threads=torch.get_num_threads(),
            choices=dict(choices),
            losses={name: [(step, loss) for step, loss in losses[name]] for name in losses},
        )

    @property
    def spec(self) -> ModelSpec:
        return self._fitted.spec

    @property
    def network(self) -> Network:
        return self._fitted.network

    @property
    def _fitted(self) -> Trained[Network]:
        if self._trained is None:
            raise ElframeError(f"This {type(self).__name__} is untrained. Call fit or load first.")
        return self._trained

    @abstractmethod
    def _train(self, training: TrainingSet) -> Trained[Network]: ...

    def _adopt(self, trained: Trained[Network]) -> None:
        """Extend it to set up whatever depends on the network."""
        self._trained = trained
