"""The paper's baselines: the radical empiricist, and the conscious one that also names a rule."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor

from elframe import Answer, Game, Setup, Solver, TrainingSet
from elframe.arrays import Bools

from . import paper
from .blueprint import Blueprint
from .boards import draw_boards, stack_boards
from .learned import Learned, new_tagger
from .lessons import Lesson, Part, Schedule
from .shorthand import Shorthand
from .study import Study
from .tagger import Tagger
from .training import forecast, train
from .vocabulary import Things

_GAMES, _QUERIES = 32, 2048  # Answered, and tagged, at a time.


class Recipe(NamedTuple):
    schedule: Schedule
    boards: int
    queries: int
    rule_weight: float
    """What the loss on a word of the rule counts, beside that on a tag."""


FAST = Recipe(Schedule(steps=1200, rate=0.005, decay=0.05), boards=24, queries=32, rule_weight=0.1)


class Predicting(Lesson):
    """Tagging a rule's other observations from a board of some."""

    def __init__(self, study: Study, recipe: Recipe, tagger: Tagger) -> None:
        super().__init__()
        self.tagger, self.schedule = tagger, recipe.schedule
        self._study, self._recipe = study, recipe
        self._sentences = Shorthand(study.syntax).encode(study.syntax.sentences).to(study.device)

    def loss(self, heat: float) -> Tensor:
        study, recipe = self._study, self._recipe
        rules = study.draw_rules(recipe.boards, held_out=not self.training)
        rows = study.draw(rules, recipe.queries)
        boards, shown = draw_boards(study, rules)
        logits, memory = self.tagger(boards, study.things.at(rows))
        # A query that is on the board would only teach copying.
        fresh = (rows[..., None] != shown[:, None]).all(dim=2).float()
        loss = F.binary_cross_entropy_with_logits(logits, study.tags[rows].float(), fresh)
        if self.tagger.decoder is None:
            return loss
        sentences = self._sentences[rules]
        words = sentences.count_nonzero() / len(rules) + 1
        return loss + recipe.rule_weight * self.tagger.decoder.loss(memory, sentences) / words


def empiricist_part(study: Study, conscious: bool) -> Part[Tagger]:
    name = f"{'conscious' if conscious else 'radical'} empiricist"
    recipe = Recipe(paper.SCHEDULE, paper.BATCH, 1, paper.RULE_WEIGHT) if study.paper else FAST
    return Part(name, partial(new_tagger, study, conscious), partial(Predicting, study, recipe))


class RadicalEmpiricist(Solver):
    """Ignores the explanations altogether."""

    conscious = False

    def __init__(self, setup: Setup) -> None:
        self._setup = setup

    def fit(self, training: TrainingSet) -> None:
        study = Study(training, self._setup)
        part = empiricist_part(study, self.conscious)
        if study.paper:
            forecast(study, part)
        self._blueprint: Blueprint = study
        self._tagger = train(study, part)

    def save(self, folder: Path) -> None:
        Learned(self._blueprint, tagger=self._tagger).save(folder)

    def load(self, folder: Path) -> None:
        learned = Learned.load(folder, self._setup.device)
        assert learned.tagger is not None
        self._blueprint, self._tagger = learned.blueprint, learned.tagger

    def solve(self, games: Sequence[Game]) -> Iterator[Answer]:
        for start in range(0, len(games), _GAMES):
            batch = games[start : start + _GAMES]
            for game, rule in zip(batch, self._guess_rules(batch), strict=True):
                cost = {"tagger": len(game.queries)}
                if rule:
                    cost["generator"] = self._setup.options.beams
                yield Answer(self._tag(game), rule, cost=cost)

    def _tag(self, game: Game) -> Bools:
        board = stack_boards(self._blueprint, [game.board])
        queries = self._blueprint.encode(game.queries)
        parts = [Things(codes[None], queries.symbols) for codes in queries.codes.split(_QUERIES)]
        logits = torch.cat([self._tagger(board, part)[0][0] for part in parts])
        return (logits > 0).cpu().numpy()

    def _guess_rules(self, games: Sequence[Game]) -> Sequence[str | None]:
        if self._tagger.decoder is None:
            return [None] * len(games)
        memory = self._tagger.encoder(stack_boards(self._blueprint, [game.board for game in games]))
        beams = self._tagger.decoder.search(memory, self._setup.options.beams)
        return [self._blueprint.syntax.vocabulary.decode(beam[0]) for beam in beams]


class ConsciousEmpiricist(RadicalEmpiricist):
    """Treats the explanations as one more thing to predict."""

    conscious = True
