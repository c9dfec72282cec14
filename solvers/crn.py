"""The critical rationalist network."""

from pathlib import Path

from elframe import TrainingSet
from elframe.search.loop import SearchLoop

from .empiricists import empiricist_part
from .generator import LearnedGenerator
from .interpreter import LearnedInterpreter
from .invention import Inventor
from .learned import Learned
from .paper import reader_part
from .rationalists import Rationalist
from .reading import learn_reader
from .shorthand import Shorthand
from .speaking import learn_speaker
from .study import Study
from .training import forecast, train

FIRST_LOOK = 16


class Crn(Rationalist):
    """Conjectures come from a learned generator."""

    def fit(self, training: TrainingSet) -> None:
        study = Study(training, self.setup)
        self._adopt(_learn_as_the_paper(study) if study.paper else _learn(study))

    def save(self, folder: Path) -> None:
        self._learned.save(folder)

    def load(self, folder: Path) -> None:
        self._adopt(Learned.load(folder, self.setup.device))

    def _adopt(self, learned: Learned) -> None:
        self._learned, blueprint, budget = learned, learned.blueprint, self.setup.conjectures
        syntax = blueprint.syntax
        if speaker := learned.speaker:
            parts = speaker.encoder, speaker.decoder, speaker.shorthand
            generator = LearnedGenerator(blueprint, *parts, Inventor(syntax))
            # Most games end with the first look, and the last third of the budget is for revisions.
            first = min(FIRST_LOOK, budget)
            stages = sorted({first, max(first, budget * 2 // 3)})
        else:
            tagger = learned.tagger
            assert tagger is not None and tagger.decoder is not None
            generator = LearnedGenerator(
                blueprint, tagger.encoder, tagger.decoder, Shorthand(syntax)
            )
            stages = [budget]
        self._equip(SearchLoop(generator, self._critic(learned.interpreter), stages, budget))
        # A good question halves the rules, of which training shows only a small share.
        self._convincing = len(syntax.sentences).bit_length() + 5


def _learn(study: Study) -> Learned:
    dreaming = study.setup.options.dreaming
    # Dreams are tagged by the learned interpreter even where another one does the criticism.
    reader = learn_reader(study) if dreaming or not study.setup.interpreter else None
    dreamer = LearnedInterpreter(study, reader) if reader and dreaming else None
    return Learned(study, reader, learn_speaker(study, dreamer))


def _learn_as_the_paper(study: Study) -> Learned:
    """The generator is the conscious empiricist's rule decoder."""
    empiricist, reading = empiricist_part(study, conscious=True), not study.setup.interpreter
    forecast(study, empiricist, *([reader_part(study)] if reading else []))
    tagger = train(study, empiricist)
    return Learned(study, learn_reader(study) if reading else None, tagger=tagger)
