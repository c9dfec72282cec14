"""Teaching the interpreter, and choosing the kind of evaluator that suits the language."""

from collections.abc import Callable
from functools import partial

import torch
import torch.nn.functional as F
from torch import Tensor

from elframe.files import atomic_write

from .blueprint import Blueprint
from .counter import CountingEvaluator
from .evaluator import Evaluator
from .lessons import Lesson, Part, Schedule
from .matcher import MatchingEvaluator
from .paper import reader_part
from .reader import Reader
from .study import Study
from .training import Diverged, seeded, train

EVALUATORS: dict[str, Callable[[Blueprint], Evaluator]] = {
    "counter": CountingEvaluator,
    "matcher": MatchingEvaluator,
}
TRIALS = {
    "trial": Schedule(steps=100, rate=0.01, decay=0.05, rounds=1),
    "longer trial": Schedule(steps=300, rate=0.007, decay=0.05, rounds=1),
}
_CLEAR_LEAD = 1.5
_MAX_PATTERN = 40
# No `gain` is asked for: the loss is that of the hardest observations, and can lie flat while the
# others are being learned.
SCHEDULES = {
    "counter": Schedule(steps=3000, rate=0.01, decay=0.05, enough=0.03),
    "matcher": Schedule(steps=2100, rate=0.005, decay=0.05, enough=0.03),
}
RULES, OBSERVATIONS, CANDIDATES = 48, 32, 256


class Reading(Lesson):
    """Tagging observations, with the rules and observations that went wrong drawn more often."""

    rule_errors: Tensor
    errors: Tensor

    def __init__(self, study: Study, schedule: Schedule, reader: Reader) -> None:
        super().__init__()
        self.reader, self.schedule, self._study = reader, schedule, study
        self._parsed = reader.parse(study.syntax.sentences)
        self.register_buffer("rule_errors", torch.ones(len(study.syntax.sentences)))
        self.register_buffer("errors", torch.full((len(study.tags),), 0.1, dtype=torch.half))

    def loss(self, heat: float) -> Tensor:
        self.reader.evaluator.noise = max(0, 1.25 * heat - 0.25)
        weights = self.rule_errors + self.rule_errors.mean() / 2 + 1e-9
        rules = torch.multinomial(weights, min(RULES, len(weights)))
        candidates = self._study.draw(rules, CANDIDATES, evenness=0.5)
        weights = self.errors[candidates].float() + 0.02
        rows = candidates.gather(1, torch.multinomial(weights, OBSERVATIONS, replacement=True))

        logits = self.reader(self._parsed.at(rules), self._study.things.at(rows))
        tags = self._study.tags[rows].float()
        errors = (logits.detach().sigmoid() - tags).abs()
        # An observation that fails twice running rests a while, as its tag may be a mistake.
        self.errors[rows] = errors.half() * (1 - self.errors[rows])
        self.rule_errors[rules] = (self.rule_errors[rules] + errors.mean(dim=1)) / 2
        return F.binary_cross_entropy_with_logits(logits, tags)


def learn_reader(study: Study) -> Reader:
    if study.paper:
        return train(study, reader_part(study))
    # The matcher reads from left to right, and weighs every pair of a clause's words.
    matchable = study.training.ordered and max(map(len, study.syntax.clauses)) <= _MAX_PATTERN
    kind = _choose_evaluator(study) if matchable else "counter"
    return train(study, _part(study, "interpreter", kind, SCHEDULES[kind]))


def _choose_evaluator(study: Study) -> str:
    """The kind that does better after a few steps, or after some more if it is close."""
    with study.bench("evaluator") as folder:
        choice = folder / "choice"
        if not choice.exists():
            for name, schedule in TRIALS.items():
                errors = {kind: _try(study, name, kind, schedule) for kind in EVALUATORS}
                if max(errors.values()) > _CLEAR_LEAD * min(errors.values()):
                    break
            with atomic_write(choice) as file:
                file.write(min(errors, key=errors.__getitem__).encode())
        return choice.read_text(encoding="utf-8")


def _try(study: Study, name: str, kind: str, schedule: Schedule) -> float:
    """The share of training tags that are read wrongly after a trial, both tags counting alike."""
    try:
        reader = train(study, _part(study, f"{name} {kind}", kind, schedule))
    except Diverged:
        return 1.0
    with seeded(study, "trial"):
        rules = study.draw_rules(512)
        rows = study.draw(rules, OBSERVATIONS, evenness=1.0)
    parsed = reader.parse(study.syntax.sentences)
    batches = zip(rules.split(RULES), rows.split(RULES), strict=True)
    logits = torch.cat([reader(parsed.at(some), study.things.at(its)) for some, its in batches])
    return float(((logits > 0) != study.tags[rows]).float().mean())


def _part(study: Study, name: str, kind: str, schedule: Schedule) -> Part[Reader]:
    def build() -> Reader:
        return Reader(study.syntax, EVALUATORS[kind](study))

    return Part(name, build, partial(Reading, study, schedule))
