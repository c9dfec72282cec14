"""Teaching the interpreter, and choosing the kind of evaluator that suits the language."""

from functools import partial

import torch
import torch.nn.functional as F
from torch import Tensor

from elframe.files import atomic_write

from .counter import Counter
from .lessons import Lesson, Part, Schedule
from .matcher import Matcher
from .reader import Reader
from .study import Study
from .training import seeded, train

EVALUATORS = {"counter": Counter, "matcher": Matcher}
TRIAL = Schedule(steps=120, rate=0.01, decay=0.05, rounds=2)
SCHEDULES = {
    "counter": Schedule(steps=3000, rate=0.01, decay=0.05, gain=0.02, enough=0.02),
    "matcher": Schedule(steps=2100, rate=0.005, decay=0.05, gain=0.02, enough=0.02),
}
RULES, OBSERVATIONS, CANDIDATES = 48, 32, 256
CAP = 1.0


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
        weights = self.errors[candidates].float().clamp(max=CAP) + 0.02
        rows = candidates.gather(1, torch.multinomial(weights, OBSERVATIONS, replacement=True))

        logits = self.reader(self._parsed.at(rules), self._study.things.at(rows))
        tags = self._study.tags[rows].float()
        errors = (logits.detach().sigmoid() - tags).abs()
        self.errors[rows] = errors.half()
        self.rule_errors[rules] = (self.rule_errors[rules] + errors.mean(dim=1)) / 2
        return F.binary_cross_entropy_with_logits(logits, tags)


def learn_reader(study: Study) -> Reader:
    kind = _choose_evaluator(study) if study.training.ordered else "counter"
    return train(study, _part(study, "interpreter", kind, SCHEDULES[kind]))


def _choose_evaluator(study: Study) -> str:
    """The kind that does better after a few steps. The gap opens early, and is wide."""
    with study.bench("evaluator") as folder:
        choice = folder / "choice"
        if not choice.exists():
            best = min(EVALUATORS, key=partial(_try_evaluator, study))
            with atomic_write(choice) as file:
                file.write(best.encode())
        return choice.read_text(encoding="utf-8")


def _try_evaluator(study: Study, kind: str) -> float:
    reader = train(study, _part(study, f"trial {kind}", kind, TRIAL))
    with seeded(study, "trial"):
        rules = study.draw_rules(512)
        rows = study.draw(rules, OBSERVATIONS, evenness=1.0)
    logits = reader(reader.parse(study.syntax.sentences).at(rules), study.things.at(rows))
    error = float(((logits > 0) != study.tags[rows]).float().mean())
    print("trial", kind, error)
    return error


def _part(study: Study, name: str, kind: str, schedule: Schedule) -> Part[Reader]:
    def build() -> Reader:
        return Reader(study.syntax, EVALUATORS[kind](study.syntax, study.alphabet))

    return Part(name, build, partial(Reading, study, schedule))
