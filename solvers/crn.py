"""The critical rationalist network."""

from elframe import TrainingSet

from .empiricists import empiricist_part
from .generator import LearnedGenerator
from .inquiry import Investigator
from .interpreter import learn_interpreter
from .paper import reader_part
from .rationalists import Rationalist
from .shorthand import Shorthand
from .speaking import learn_generator
from .study import Study
from .training import forecast, train

FIRST_LOOK = 16


class Crn(Rationalist):
    """Conjectures come from a learned generator."""

    def _equip(self, training: TrainingSet) -> Investigator:
        study, setup = Study(training, self.setup), self.setup
        # A good question halves the rules, of which training shows only a small share.
        self._convincing = len(training.phenomena).bit_length() + 5
        if study.paper:
            return _as_in_the_paper(study)
        # Dreams are tagged by the learned interpreter even where another one does the criticism.
        dreamer = learn_interpreter(study) if setup.options.dreaming else None
        interpreter = setup.interpreter or dreamer or learn_interpreter(study)
        # Most games end with the first look, and the last third of the budget is for revisions.
        first = min(FIRST_LOOK, setup.conjectures)
        stages = sorted({first, max(first, setup.conjectures * 2 // 3)})
        return Investigator(learn_generator(study, dreamer), interpreter, stages, setup.conjectures)


def _as_in_the_paper(study: Study) -> Investigator:
    """One beam search, by the conscious empiricist's rule decoder."""
    setup, speaker = study.setup, empiricist_part(study, conscious=True)
    forecast(study, speaker, *([] if setup.interpreter else [reader_part(study)]))
    network = train(study, speaker)
    assert network.decoder is not None
    generator = LearnedGenerator(study, network.encoder, network.decoder, Shorthand(study.syntax))
    interpreter = setup.interpreter or learn_interpreter(study)
    return Investigator(generator, interpreter, [setup.conjectures], setup.conjectures)
