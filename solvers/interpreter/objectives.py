"""What the interpreter learns from: the tags of the training observations."""

import torch
import torch.nn.functional as F
from torch import Tensor

from ..data.dataset import Dataset
from ..recipes import Schedule
from ..training.objective import Objective
from .clause_network import ClauseNetwork
from .network import InterpreterNetwork

_CANDIDATES = 8  # For each observation that is drawn.


class HardExampleObjective(Objective):
    """Tagging observations, with the rules and observations that went wrong drawn more often."""

    rule_errors: Tensor
    errors: Tensor

    def __init__(self, dataset: Dataset, schedule: Schedule, network: InterpreterNetwork) -> None:
        super().__init__()
        self.network, self.schedule, self._dataset = network, schedule, dataset
        self._parsed = network.parse(dataset.syntax.sentences)
        self.register_buffer("rule_errors", torch.ones(len(dataset.syntax.sentences)))
        self.register_buffer("errors", torch.full((len(dataset.tags),), 0.1, dtype=torch.half))

    def loss(self, annealing: float) -> Tensor:
        self.network.anneal(annealing)
        weights = self.rule_errors + self.rule_errors.mean() / 2 + 1e-9
        rules = torch.multinomial(weights, min(self.schedule.batch, len(weights)))
        count = self.schedule.observations
        candidates = self._dataset.draw(rules, _CANDIDATES * count, evenness=0.5)
        weights = self.errors[candidates].float() + 0.02
        rows = candidates.gather(1, torch.multinomial(weights, count, replacement=True))

        logits = self.network(self._parsed.at(rules), self._dataset.elements.at(rows))
        tags = self._dataset.tags[rows].float()
        errors = (logits.detach().sigmoid() - tags).abs()
        # An observation that fails twice running rests a while, as its tag may be a mistake.
        self.errors[rows] = errors.half() * (1 - self.errors[rows])
        self.rule_errors[rules] = (self.rule_errors[rules] + errors.mean(dim=1)) / 2
        return F.binary_cross_entropy_with_logits(logits, tags)


class UniformObjective(Objective):
    """Tagging one observation each of many rules, every one of which is a single clause."""

    def __init__(self, dataset: Dataset, schedule: Schedule, network: ClauseNetwork) -> None:
        super().__init__()
        self.evaluator, self.schedule, self._dataset = network.evaluator, schedule, dataset
        self._word_ids = self.evaluator.tokenise(dataset.syntax.sentences).to(dataset.device)

    def loss(self, annealing: float) -> Tensor:
        rules = self._dataset.draw_rules(self.schedule.batch, held_out=not self.training)
        rows = self._dataset.draw(rules, 1)
        programs = self.evaluator.encode(self._word_ids[rules])
        logits = self.evaluator(programs, self._dataset.elements.at(rows))
        return F.binary_cross_entropy_with_logits(logits, self._dataset.tags[rows].float())
