"""Flipping tags, as an unreliable observer would. The answer key stays true."""

from attrs import evolve

from elframe.arrays import Bools
from elframe.hashing import stream
from elframe.records import Game, Observations, TrainingSet


def flips(count: int, share: float, *purpose: object) -> Bools:
    """Which of so many tags are wrong. A higher share flips those of a lower one, and more."""
    return stream("noise", *purpose).random_sample(count) < share


def noisy_training(training: TrainingSet, share: float, seed: int) -> TrainingSet:
    whole = _flipped(training.observations, share, seed, "training")
    return TrainingSet.of(training.explanations, training.sizes, whole, training.ordered)


def noisy_game(game: Game, share: float, seed: int) -> Game:
    return evolve(game, board=_flipped(game.board, share, seed, game.id))


def _flipped(observations: Observations, share: float, *purpose: object) -> Observations:
    return evolve(observations, tags=observations.tags ^ flips(len(observations), share, *purpose))
