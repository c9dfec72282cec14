"""The conjecture-and-criticism loop, of which `crn` and `exhaustive` are two settings."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import islice

from attrs import define, field, frozen

from elframe.interfaces import ConjectureGenerator, Interpreter
from elframe.records import Conjecture, Observations

from .criticism import Verdicts, criticise

_REVISIONS = 25  # Conjectures in a round of revision.


@define(eq=False)
class Search:
    """How the search for one board's explanation stands."""

    board: Observations
    tried: list[str] = field(factory=list)
    cost: Counter[str] = field(factory=Counter)
    _standings: list[tuple[int, int]] = field(factory=list)

    @property
    def ranking(self) -> list[Conjecture]:
        """The conjectures that met the whole board: most hits first, then in the order tried."""
        return [Conjecture(self.tried[place], -hits) for hits, place in self._standings]

    @property
    def survivors(self) -> list[Conjecture]:
        return [conjecture for conjecture in self.ranking if conjecture.hits == len(self.board)]

    @property
    def solved(self) -> bool:
        return bool(self._standings) and -self._standings[0][0] == len(self.board)

    def record(self, conjectures: Sequence[str], verdicts: Verdicts) -> None:
        places = (verdicts.positions + len(self.tried)).tolist()
        self._standings += zip((-verdicts.hits).tolist(), places, strict=True)
        self._standings.sort()
        self.tried += conjectures
        self.cost.update(conjectures=len(conjectures), interpreter=verdicts.calls)

    def untried(self, conjectures: Sequence[str], most: int) -> Sequence[str]:
        if not self.tried and len(conjectures) <= most:
            return conjectures
        tried = set(self.tried)
        return list(islice((text for text in conjectures if text not in tried), most))


@frozen
class SearchLoop:
    """Asks the generator for ever more conjectures, then for revisions, within a budget.

    The first conjecture that fits the whole board cannot be beaten, so the search may end there.
    """

    generator: ConjectureGenerator
    interpreter: Interpreter
    stages: Sequence[int]
    """How many conjectures the generator is asked for, time after time."""
    budget: int
    """The most conjectures that meet one board."""

    def investigate(self, boards: Sequence[Observations]) -> list[Search]:
        inquiries = [Search(board) for board in boards]
        for count in self.stages:
            if unsolved := [inquiry for inquiry in inquiries if not inquiry.solved]:
                self._propose(unsolved, count)
        for inquiry in inquiries:
            while not inquiry.solved and self._revise(inquiry):
                pass
        return inquiries

    def survey(self, board: Observations) -> Search:
        """The last stage's conjectures, however many of them fit."""
        inquiry = Search(board)
        self._propose([inquiry], self.stages[-1])
        return inquiry

    def exhaust(self, inquiry: Search) -> Search:
        """Spends the rest of the budget on revisions, even if a conjecture fits."""
        while self._revise(inquiry):
            pass
        return inquiry

    def _propose(self, inquiries: list[Search], count: int) -> None:
        proposals = self.generator.propose([inquiry.board for inquiry in inquiries], count)
        for inquiry in inquiries:
            inquiry.cost.update(self.generator.cost(count))
        self._try(
            (inquiry, inquiry.untried(proposed, self.budget - len(inquiry.tried)))
            for inquiry, proposed in zip(inquiries, proposals, strict=True)
        )

    def _revise(self, inquiry: Search) -> bool:
        if not (room := min(_REVISIONS, self.budget - len(inquiry.tried))):
            return False
        revised = inquiry.untried(self.generator.revise(inquiry.board, inquiry.ranking), room)
        self._try([(inquiry, revised)])
        return bool(revised)

    def _try(self, offers: Iterable[tuple[Search, Sequence[str]]]) -> None:
        offers = [(inquiry, conjectures) for inquiry, conjectures in offers if conjectures]
        cases = [(conjectures, inquiry.board) for inquiry, conjectures in offers]
        verdicts = criticise(self.interpreter, cases)
        for (inquiry, conjectures), verdict in zip(offers, verdicts, strict=True):
            inquiry.record(conjectures, verdict)
