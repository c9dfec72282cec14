"""The learned conjecture generator."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from elframe import Conjecture, ConjectureGenerator, ElframeError, Observations, Setup, TrainingSet
from elframe.arrays import Floats

from ..empiricists.objective import train_tagger
from ..empiricists.taggers import Tagger, build_tagger
from ..interpreter.learned import DREAMER, LearnedInterpreter
from ..interpreter.specs import EVALUATORS
from ..plugin import GeneratorOptions
from ..training.context import TrainingContext
from ..training.learner import NetworkLearner
from ..training.trained import Trained
from .decoding import DecodingGenerator
from .dream_table import DreamTable, dream_table
from .general import GeneralGenerator
from .network import GeneratorNetwork
from .objectives import train_generator

Network = DreamTable | GeneratorNetwork | Tagger


class LearnedGenerator(NetworkLearner[Network], ConjectureGenerator):
    """Trains whichever generator suits the preset and the language, and then speaks through it.

    The setup's options are `GeneratorOptions`.
    """

    def __init__(self, setup: Setup) -> None:
        builders = {"generator": GeneratorNetwork, "dreams": DreamTable, "tagger": build_tagger}
        super().__init__(setup, builders)  # type: ignore[arg-type]
        self._dreamer: LearnedInterpreter | None = None
        self._inner: ConjectureGenerator | None = None
        if not (self._recipe.own_generator or setup.options.dreaming or setup.loads):
            raise ElframeError(
                f"The {setup.preset} preset never dreams, so the option dreaming=false would "
                "change nothing. Leave it out."
            )

    def save(self, folder: Path) -> None:
        """The interpreter of its dreams goes along, to screen with and for later runs to use."""
        super().save(folder)
        if self._dreamer:
            self._dreamer.save(folder / DREAMER)

    def load(self, folder: Path) -> None:
        if (folder / DREAMER).is_dir():
            self._dreamer = LearnedInterpreter(self._setup)
            self._dreamer.load(folder)
        super().load(folder)

    def _train(self, training: TrainingSet) -> Trained[Network]:
        if not self._recipe.own_generator:
            return train_tagger(training, self._setup, conscious=True)
        context = TrainingContext(training, self._setup, GeneratorOptions)
        if not context.options.dreaming:
            return train_generator(context, None)
        # Whichever interpreter criticises, dreams rest on the training data alone.
        dreamer = self._dreamer = LearnedInterpreter(self._setup)
        dreamer.fit(training)
        before = dreamer.report()
        if EVALUATORS[before.choices["evaluator"]].decodes and context.spec.syntax.is_flat:
            return train_generator(context, dreamer)
        table, settings = dream_table(context, dreamer.network)
        losses = {**before.losses, **context.losses}
        return Trained(context.spec, table, "dreams", settings, losses, before.choices)

    def _adopt(self, trained: Trained[Network]) -> None:
        if isinstance(trained.network, DreamTable):
            assert self._dreamer is not None
            self._inner = GeneralGenerator(trained.spec, trained.network, self._dreamer.network)
        else:
            self._inner = DecodingGenerator(trained.spec, trained.network)
        super()._adopt(trained)
        # A good question halves the rules, of which training shows only a small share.
        self.convincing_board = len(trained.spec.syntax.sentences).bit_length() + 5

    def propose(self, boards: Sequence[Observations], count: int) -> list[Sequence[str]]:
        return self._generator.propose(boards, count)

    def revise(self, board: Observations, refuted: Sequence[Conjecture]) -> Sequence[str]:
        return self._generator.revise(board, refuted)

    def log_prior(self, explanations: Sequence[str]) -> Floats | None:
        return self._generator.log_prior(explanations)

    def stages(self, budget: int) -> Sequence[int]:
        return self._generator.stages(budget)

    def cost(self, count: int) -> Mapping[str, float]:
        return self._generator.cost(count)

    def revision_cost(self, count: int) -> Mapping[str, float]:
        return self._generator.revision_cost(count)

    @property
    def _generator(self) -> ConjectureGenerator:
        if self._inner is None:
            raise ElframeError("This LearnedGenerator is untrained. Call fit or load first.")
        return self._inner
