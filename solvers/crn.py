"""The critical rationalist network."""

from elframe import TrainingSet

from .generator import learn_generator
from .inquiry import Investigator
from .interpreter import learn_interpreter
from .rationalists import Rationalist
from .study import Study


class Crn(Rationalist):
    def _equip(self, training: TrainingSet) -> Investigator:
        study, budget = Study(training, self.setup), self.setup.conjectures
        learned = learn_interpreter(study)
        generator = learn_generator(study, lambda: learned)
        stages = [min(16, budget), max(min(16, budget), budget * 2 // 3)]
        return Investigator(generator, self.setup.interpreter or learned, stages, budget)
