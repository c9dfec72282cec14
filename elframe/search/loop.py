"""The conjecture-and-criticism loop."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice

from attrs import define, field, frozen

from elframe.errors import ElframeError
from elframe.interfaces import ConjectureGenerator, Interpreter
from elframe.records import Conjecture, Observations

from .criticism import Verdicts, criticise

_REVISIONS = 25  # Conjectures in a round of revision.


@define(eq=False)
class Search:
    """How the search for one board's explanation stands."""

    board: Observations
    tried: list[str] = field(factory=list)
    cost: dict[str, float] = field(factory=lambda: defaultdict(int))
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

    def place(self, conjecture: str) -> int:
        """How many were tried before one of the `ranking`."""
        return next(place for _, place in self._standings if self.tried[place] == conjecture)

    def charge(self, cost: Mapping[str, float]) -> None:
        for name, amount in cost.items():
            self.cost[name] += amount

    def record(self, conjectures: Sequence[str], verdicts: Verdicts) -> None:
        places = (verdicts.positions + len(self.tried)).tolist()
        self._standings += zip((-verdicts.hits).tolist(), places, strict=True)
        self._standings.sort()
        self.tried += conjectures
        self.charge({"conjectures": len(conjectures), "interpreter": verdicts.calls})

    def untried(self, conjectures: Iterable[str], most: int) -> Sequence[str]:
        if isinstance(conjectures, list) and not self.tried and len(conjectures) <= most:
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
    budget: int
    """The most conjectures that meet one board, unless the generator's last stage has more."""

    def search(self, boards: Sequence[Observations]) -> list[Search]:
        searches = [Search(board) for board in boards]
        for count in self.generator.stages(self.budget):
            if unsolved := [search for search in searches if not search.solved]:
                self._propose(unsolved, count)
        for search in searches:
            while not search.solved and self._revise(search):
                pass
        return searches

    def propose_all(self, board: Observations) -> Search:
        """The last stage's conjectures, however many of them fit."""
        search = Search(board)
        self._propose([search], self.generator.stages(self.budget)[-1])
        return search

    def exhaust(self, search: Search) -> Search:
        """Spends the rest of the budget on revisions, even if a conjecture fits."""
        while self._revise(search):
            pass
        return search

    def _propose(self, searches: list[Search], count: int) -> None:
        proposals = list(self.generator.propose([search.board for search in searches], count))
        if len(proposals) != len(searches) or any(isinstance(one, str) for one in proposals):
            raise ElframeError("`propose` must return one list of explanations for each board.")
        for search in searches:
            search.charge(self.generator.cost(count))
        self._try(
            (search, search.untried(proposed, max(count, self.budget) - len(search.tried)))
            for search, proposed in zip(searches, proposals, strict=True)
        )

    def _revise(self, search: Search) -> bool:
        if (room := min(_REVISIONS, self.budget - len(search.tried))) <= 0:
            return False
        if offered := list(self.generator.revise(search.board, search.ranking)):
            search.charge(self.generator.revision_cost(len(offered)))
        revised = search.untried(offered, room)
        self._try([(search, revised)])
        return bool(revised)

    def _try(self, offers: Iterable[tuple[Search, Sequence[str]]]) -> None:
        offers = [(search, conjectures) for search, conjectures in offers if conjectures]
        cases = [(conjectures, search.board) for search, conjectures in offers]
        verdicts = criticise(self.interpreter, cases)
        for (search, conjectures), verdict in zip(offers, verdicts, strict=True):
            search.record(conjectures, verdict)
