"""Teaching the interpreter, and choosing the kind of evaluator that suits the language."""

from collections.abc import Callable

import torch
import torch.nn.functional as F
from torch import Tensor

from .counter import Counter
from .evaluator import Evaluator
from .matcher import Matcher
from .reader import Parsed, Reader
from .study import Study
from .syntax import Syntax
from .training import Lesson, Schedule, train
from .vocabulary import Alphabet

RULES, OBSERVATIONS, CANDIDATES = 48, 32, 256
KIND = Counter
SCHEDULE = Schedule(1500, 0.01, 0.05)
CAP = 1.0


class Reading(Lesson):
    """Tagging observations, with the rules and observations that went wrong drawn more often."""

    rule_errors: Tensor
    errors: Tensor

    def __init__(self, study: Study, reader: Reader, schedule: Schedule) -> None:
        super().__init__()
        self.reader, self.schedule, self._study = reader, schedule, study
        self._parsed = reader.parse(study.syntax.sentences)
        self.register_buffer("rule_errors", torch.ones(len(study.syntax.sentences)))
        self.register_buffer("errors", torch.full((len(study.tags),), 0.1, dtype=torch.half))

    def loss(self, progress: float) -> Tensor:
        self.reader.evaluator.noise = min(1, max(0, 3 * (0.9 - progress)))
        weights = self.rule_errors + self.rule_errors.mean() / 2 + 1e-9
        rules = torch.multinomial(weights, min(RULES, len(weights)))
        candidates = self._study.draw(rules, CANDIDATES, evenness=0.5)
        chosen = torch.multinomial(self.errors[candidates].float().clamp(max=CAP) + 0.02, OBSERVATIONS, True)
        rows = candidates.gather(1, chosen)

        logits, tags = self.logits(rules, rows), self._study.tags[rows].float()
        errors = (logits.detach().sigmoid() - tags).abs()
        self.errors[rows] = errors.half()
        self.rule_errors[rules] = (self.rule_errors[rules] + errors.mean(dim=1)) / 2
        return F.binary_cross_entropy_with_logits(logits, tags)

    def logits(self, rules: Tensor, rows: Tensor) -> Tensor:
        spellings, slots, templates = self._parsed
        parsed = Parsed(spellings, slots[rules], templates[rules])
        return self.reader.forward(parsed, self._study.things.at(rows))


def learn_reader(study: Study) -> Reader:
    return train(study, "interpreter", lambda: Reader(study.syntax, KIND(study.syntax, study.alphabet)), lambda reader: Reading(study, reader, SCHEDULE))
