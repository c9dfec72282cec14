"""Training the conjecture generator, from dreams or from the training rules alone."""

from functools import partial
from itertools import islice

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from elframe import FitReport

from ..data.dataset import Dataset
from ..induction.sampler import SentenceSampler
from ..interpreter.learned import LearnedInterpreter
from ..networks.features import Features
from ..plugin import GeneratorOptions
from ..recipes import Schedule
from ..training.context import TrainingContext
from ..training.objective import Job, Objective
from ..training.trained import Trained
from .dreams import Dreams, dream
from .network import GeneratorNetwork

_TARGETS = 1024
_SPARSITY = 0.002
_ABBREVIATIONS = 256


class FeatureObjective(Objective):
    """Finding features of elements from which a throwaway layer can tell the tags of dreams.

    Boards alone would teach the same far more slowly, as each says so little about any element.
    """

    schedule = Schedule(steps=300, batch=256, rate=0.01, decay=0.02, gain=0.05)

    def __init__(self, dreams: Dreams, features: Features) -> None:
        super().__init__()
        self.features = features
        self.readout = nn.Linear(features.properties.out_features, _TARGETS)
        self._pool, self._tags = dreams.pool, dreams.tags[dreams.choose(_TARGETS)].T.contiguous()

    def loss(self, annealing: float) -> Tensor:
        rows = torch.randint(len(self._tags), (self.schedule.batch,), device=self._tags.device)
        logits = 4 * self.readout(self.features(self._pool.at(rows)) - 0.5)
        # With few weights to a dream, each feature has to mean something by itself.
        weight = self.readout.weight.abs().sum() / _TARGETS
        return (
            F.binary_cross_entropy_with_logits(logits, self._tags[rows].float())
            + _SPARSITY * weight
        )


class DreamObjective(Objective):
    """Saying the dream behind a board. The features are learned already, and stay as they are."""

    schedule = Schedule(steps=1080, batch=384, rate=0.004, decay=0.02, gain=0.02)

    def __init__(self, dreams: Dreams, network: GeneratorNetwork) -> None:
        super().__init__()
        self.network, self._dreams = network, dreams
        self._features = network.encoder.features(dreams.pool)
        self._sentences = network.tokenizer.encode(dreams.sentences).to(self._features.device)

    def loss(self, annealing: float) -> Tensor:
        dreams = self._dreams.choose(self.schedule.batch)
        rows, tags = self._dreams.draw_boards(dreams)
        memory = self.network.encoder.summarise(self._features[rows], tags)
        return self.network.decoder.loss(memory, self._sentences[dreams])


class RuleObjective(Objective):
    """Saying the training rule behind a board. There are too few to train on for long."""

    schedule = Schedule(steps=1200, batch=32, rate=0.003, decay=0.2)

    def __init__(self, dataset: Dataset, network: GeneratorNetwork) -> None:
        super().__init__()
        self.network, self._dataset = network, dataset
        self._sentences = network.tokenizer.encode(dataset.syntax.sentences).to(dataset.device)

    def loss(self, annealing: float) -> Tensor:
        rules = self._dataset.draw_rules(self.schedule.batch)
        memory = self.network.encoder(self._dataset.draw_boards(rules)[0])
        return self.network.decoder.loss(F.dropout(memory, 0.2), self._sentences[rules])


def train_generator(
    context: TrainingContext[GeneratorOptions], dreamer: LearnedInterpreter | None
) -> Trained[GeneratorNetwork]:
    """The generator's network, which has dreamed with this interpreter if there is one."""
    sampler = SentenceSampler(context.spec.syntax)
    settings = {"abbreviations": list(islice(sampler.joinable, _ABBREVIATIONS))}

    def objective(network: GeneratorNetwork) -> Objective:
        if dreamer is None:
            return RuleObjective(context.dataset, network)
        dreams, features = dream(context, sampler, dreamer.network), network.encoder.features
        context.train(Job("features", lambda: features, partial(FeatureObjective, dreams)))
        return DreamObjective(dreams, network)

    name = "generator" if dreamer else "dreamless generator"
    network = context.train(
        Job(name, partial(GeneratorNetwork, context.spec, **settings), objective)
    )
    before = dreamer.report() if dreamer else FitReport()
    losses = {**before.losses, **context.losses}
    return Trained(context.spec, network, "generator", settings, losses, before.choices)
