"""The general generator: it retrieves the dreams that fit a board, and evolves near misses."""

from collections.abc import Mapping, Sequence
from weakref import WeakKeyDictionary

import torch

from elframe import Conjecture, ConjectureGenerator, Observations
from elframe.arrays import Floats

from ..data.boards import thin
from ..data.elements import EncodedElements
from ..induction.clauses import Sentence
from ..interpreter.network import InterpreterNetwork
from ..networks.spec import ModelSpec
from .dream_table import DreamTable
from .evolution import CHILDREN, Population, Trigrams
from .retrieval import Retriever, unpad

_FIRST_LOOK = 16
_RETRIEVED = 100  # Whatever the budget, evolution starts from this many.
_OFFERED = 16  # Of a generation, the few that are worth the run's own criticism.
_WELL_FORMED = 30_000  # The likeliest dreams, whose trigrams are trusted.


class GeneralGenerator(ConjectureGenerator):
    """Screens candidates with the interpreter of its dreams, which its cost counts."""

    def __init__(self, spec: ModelSpec, table: DreamTable, interpreter: InterpreterNetwork) -> None:
        self._spec, self._table, self._interpreter = spec, table, interpreter
        self._vocabulary, self._retriever = spec.syntax.vocabulary, Retriever(table, interpreter)
        dreams = unpad(table.sentences[:_WELL_FORMED])
        self._trigrams = Trigrams(spec.syntax, dreams)
        self._retrieved: WeakKeyDictionary[Observations, list[Sentence]] = WeakKeyDictionary()
        self._populations: WeakKeyDictionary[Observations, Population] = WeakKeyDictionary()

    def stages(self, budget: int) -> Sequence[int]:
        first = min(_FIRST_LOOK, budget)
        return sorted({first, max(first, budget // 3)})

    def cost(self, count: int) -> Mapping[str, float]:
        return {"generator": count, "screened": len(self._table.landmarks) * (count <= _FIRST_LOOK)}

    def revision_cost(self, count: int) -> Mapping[str, float]:
        return {"generator": count, "screened": CHILDREN}

    @torch.inference_mode()
    def propose(self, boards: Sequence[Observations], count: int) -> list[Sequence[str]]:
        for board in boards:
            self._populations.pop(board, None)
        return [self._texts(self._retrieve(board, count)) for board in boards]

    @torch.inference_mode()
    def revise(self, board: Observations, refuted: Sequence[Conjecture]) -> Sequence[str]:
        if not len(board):
            return ()
        if (population := self._populations.get(board)) is None:
            parts = self._interpreter, self._table.prior, self._trigrams
            population = self._populations[board] = Population(*parts, *self._encode(board))
            population.add(self._retrieve(board, _RETRIEVED))
        return self._texts(population.breed()[:_OFFERED])

    @torch.inference_mode()
    def log_prior(self, explanations: Sequence[str]) -> Floats:
        sentences = list(map(self._vocabulary.encode, explanations))
        return self._table.prior.log_prior(sentences).cpu().numpy()

    def _retrieve(self, board: Observations, count: int) -> list[Sentence]:
        if len(self._retrieved.get(board, ())) < count:
            found = self._retriever.search(*self._encode(board), max(count, _RETRIEVED))
            self._retrieved[board] = found
        return self._retrieved[board][:count]

    def _encode(self, board: Observations) -> tuple[EncodedElements, torch.Tensor]:
        board = thin(board)
        tags = torch.tensor(board.tags, device=self._spec.device) * 2.0 - 1
        return self._spec.encode(board.elements), tags

    def _texts(self, sentences: Sequence[Sentence]) -> list[str]:
        return list(map(self._vocabulary.decode, sentences))
