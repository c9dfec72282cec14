"""Training an empiricist's network."""

from functools import partial

import torch.nn.functional as F
from torch import Tensor

from elframe import Setup, TrainingSet

from ..data.dataset import Dataset
from ..data.tokenizer import Tokenizer
from ..plugin import Options
from ..recipes import TaggerRecipe
from ..training.context import TrainingContext
from ..training.objective import Job, Objective
from ..training.trained import Trained
from .taggers import Tagger, build_tagger


class TaggingObjective(Objective):
    """Tagging a rule's other observations from a board of some."""

    def __init__(self, dataset: Dataset, recipe: TaggerRecipe, tagger: Tagger) -> None:
        super().__init__()
        self.tagger, self.schedule = tagger, recipe.schedule
        self._dataset, self._recipe = dataset, recipe
        self._sentences = (
            Tokenizer(dataset.syntax).encode(dataset.syntax.sentences).to(dataset.device)
        )

    def loss(self, annealing: float) -> Tensor:
        dataset, recipe = self._dataset, self._recipe
        rules = dataset.draw_rules(self.schedule.batch, held_out=not self.training)
        rows = dataset.draw(rules, recipe.queries)
        boards, shown = dataset.draw_boards(rules)
        logits, memory = self.tagger(boards, dataset.elements.at(rows))
        # A query that is on the board would only teach copying.
        fresh = (rows[..., None] != shown[:, None]).all(dim=2).float()
        loss = F.binary_cross_entropy_with_logits(logits, dataset.tags[rows].float(), fresh)
        # Validation is by the tags alone.
        if self.tagger.decoder is None or not self.training:
            return loss
        sentences = self._sentences[rules]
        words = sentences.count_nonzero() / len(rules) + 1
        return loss + recipe.rule_weight * self.tagger.decoder.loss(memory, sentences) / words


def train_tagger(training: TrainingSet, setup: Setup, conscious: bool) -> Trained[Tagger]:
    context = TrainingContext(training, setup, Options)
    recipe, name = context.recipe.tagger, f"{'conscious' if conscious else 'radical'} empiricist"
    build = partial(build_tagger, context.spec, recipe.kind, conscious)
    tagger = context.train(Job(name, build, partial(TaggingObjective, context.dataset, recipe)))
    settings = {"kind": recipe.kind, "conscious": conscious}
    return Trained(context.spec, tagger, "tagger", settings, context.losses)
