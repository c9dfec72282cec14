"""The paper's baselines: the radical empiricist, and the conscious one that also names a rule."""

from collections.abc import Iterator, Sequence

import torch

from elframe import Answer, Game, Setup, Solver, TrainingSet
from elframe.arrays import Bools

from ..data.elements import EncodedElements
from ..training.learner import NetworkLearner
from ..training.trained import Trained
from .objective import train_tagger
from .taggers import Tagger, build_tagger

_GAMES, _QUERIES = 32, 2048  # Answered, and tagged, at a time.


class RadicalEmpiricist(NetworkLearner[Tagger], Solver):
    """Ignores the explanations altogether."""

    conscious = False

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup, {"tagger": build_tagger})

    def _train(self, training: TrainingSet) -> Trained[Tagger]:
        return train_tagger(training, self._setup, self.conscious)

    def solve(self, games: Sequence[Game]) -> Iterator[Answer]:
        for start in range(0, len(games), _GAMES):
            batch = games[start : start + _GAMES]
            for game, rule in zip(batch, self._guess_rules(batch), strict=True):
                cost = {"tagger": len(game.queries)}
                if rule:
                    cost["generator"] = self._beams
                yield Answer(self._tag(game), rule, cost=cost)

    @property
    def _beams(self) -> int:
        return self._setup.options.beams or self._recipe.tagger.beams

    def _tag(self, game: Game) -> Bools:
        board = self.spec.stack([game.board])
        queries = self.spec.encode(game.queries)
        parts = [
            EncodedElements(codes[None], queries.symbols) for codes in queries.codes.split(_QUERIES)
        ]
        logits = torch.cat([self.network(board, part)[0][0] for part in parts])
        return (logits > 0).cpu().numpy()

    def _guess_rules(self, games: Sequence[Game]) -> Sequence[str | None]:
        if self.network.decoder is None:
            return [None] * len(games)
        memory = self.network.encoder(self.spec.stack([game.board for game in games]))
        beams = self.network.decoder.search(memory, self._beams)
        return [self.spec.syntax.vocabulary.decode(beam[0]) for beam in beams]


class ConsciousEmpiricist(RadicalEmpiricist):
    """Treats the explanations as one more thing to predict."""

    conscious = True
