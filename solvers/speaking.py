"""Teaching the conjecture generator, from dreams or from the training rules alone."""

from functools import partial
from itertools import islice

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from .blueprint import Blueprint
from .boards import draw_boards
from .decoder import SumDecoder
from .dreams import Dreams, dream
from .encoder import BoardEncoder
from .features import Features
from .interpreter import LearnedInterpreter
from .invention import Inventor
from .lessons import Lesson, Part, Schedule
from .shorthand import Shorthand
from .study import Study
from .training import train

_TARGETS, _ELEMENTS, _DREAMS, _RULES = 1024, 256, 384, 32
_SPARSITY = 0.002
_ABBREVIATIONS = 256


class Speaker(nn.Module):
    def __init__(self, blueprint: Blueprint, shorthand: Shorthand) -> None:
        super().__init__()
        self.encoder, self.shorthand = BoardEncoder(blueprint), shorthand
        self.decoder = SumDecoder(len(shorthand), blueprint.syntax.longest, blueprint.sizes)


class Noticing(Lesson):
    """Finding features of elements from which a throwaway layer can tell the tags of dreams.

    Boards alone would teach the same far more slowly, as each says so little about any element.
    """

    schedule = Schedule(steps=300, rate=0.01, decay=0.02, gain=0.05)

    def __init__(self, dreams: Dreams, features: Features) -> None:
        super().__init__()
        self.features = features
        self.readout = nn.Linear(features.properties.out_features, _TARGETS)
        self._pool, self._tags = dreams.pool, dreams.tags[dreams.choose(_TARGETS)].T.contiguous()

    def loss(self, heat: float) -> Tensor:
        rows = torch.randint(len(self._tags), (_ELEMENTS,), device=self._tags.device)
        logits = 4 * self.readout(self.features(self._pool.at(rows)) - 0.5)
        # With few weights to a dream, each feature has to mean something by itself.
        weight = self.readout.weight.abs().sum() / _TARGETS
        return (
            F.binary_cross_entropy_with_logits(logits, self._tags[rows].float())
            + _SPARSITY * weight
        )


class Dreaming(Lesson):
    """Saying the dream behind a board. The features are learned already, and stay as they are."""

    schedule = Schedule(steps=1080, rate=0.004, decay=0.02, gain=0.02)

    def __init__(self, dreams: Dreams, speaker: Speaker) -> None:
        super().__init__()
        self.speaker, self._dreams = speaker, dreams
        self._features = speaker.encoder.features(dreams.pool)
        self._sentences = speaker.shorthand.encode(dreams.sentences).to(self._features.device)

    def loss(self, heat: float) -> Tensor:
        dreams = self._dreams.choose(_DREAMS)
        rows, tags = self._dreams.draw_boards(dreams)
        memory = self.speaker.encoder.summarise(self._features[rows], tags)
        return self.speaker.decoder.loss(memory, self._sentences[dreams])


class Reciting(Lesson):
    """Saying the training rule behind a board. There are too few to train on for long."""

    schedule = Schedule(steps=1200, rate=0.003, decay=0.2)

    def __init__(self, study: Study, speaker: Speaker) -> None:
        super().__init__()
        self.speaker, self._study = speaker, study
        self._sentences = speaker.shorthand.encode(study.syntax.sentences).to(study.device)

    def loss(self, heat: float) -> Tensor:
        rules = self._study.draw_rules(_RULES)
        memory = self.speaker.encoder(draw_boards(self._study, rules)[0])
        return self.speaker.decoder.loss(F.dropout(memory, 0.2), self._sentences[rules])


def learn_speaker(study: Study, dreamer: LearnedInterpreter | None) -> Speaker:
    """The generator's network, which has dreamed with this interpreter if there is one."""
    inventor = Inventor(study.syntax)
    shorthand = Shorthand(study.syntax, islice(inventor.joinable, _ABBREVIATIONS))
    build = partial(Speaker, study, shorthand)
    if dreamer is None:
        return train(study, Part[Speaker]("dreamless generator", build, partial(Reciting, study)))

    def teach(speaker: Speaker) -> Lesson:
        dreams = dream(study, inventor, dreamer)
        train(study, Part("features", lambda: speaker.encoder.features, partial(Noticing, dreams)))
        return Dreaming(dreams, speaker)

    return train(study, Part("generator", build, teach))
