"""A pattern's automaton: Thompson's construction, made deterministic as strings come to need it.

A character costs one look-up, or at worst one pass over the pattern, so nothing backtracks.
"""

from collections.abc import Iterable

from .characters import CharSet
from .syntax import Alternation, Chars, Concatenation, Pattern, Repetition

State = frozenset[int]
"""The nodes that a string can have reached. With none, no longer string matches either."""

_ACCEPT = 0
_KEPT_NODES = 2**18  # Over all remembered moves, of which there can be exponentially many.


class Automaton:
    def __init__(self, pattern: Pattern) -> None:
        self._reads: list[CharSet | None] = [0]
        """What each node reads, or None if it is passed without reading."""
        self._leads_to: list[list[int]] = [[]]
        self._moves: dict[tuple[State, str], State] = {}
        self._kept = 0
        self.start = self._closure([self._compile(pattern, _ACCEPT)])

    def matches(self, text: str) -> bool:
        state = self.start
        for character in text:
            if not (state := self.move(state, character)):
                return False
        return self.accepts(state)

    def accepts(self, state: State) -> bool:
        return _ACCEPT in state

    def classes(self, state: State) -> set[CharSet]:
        """The sets of characters that the state tells apart from the rest."""
        return {self._reads[node] or 0 for node in state}

    def move(self, state: State, character: str) -> State:
        if (reached := self._moves.get((state, character))) is None:
            bit = 1 << ord(character)
            reading = (node for node in state if (self._reads[node] or 0) & bit)
            reached = self._closure(self._leads_to[node][0] for node in reading)
            if self._kept > _KEPT_NODES:
                self._moves, self._kept = {}, 0
            self._moves[state, character] = reached
            self._kept += len(reached) + 1
        return reached

    def _closure(self, nodes: Iterable[int]) -> State:
        seen, waiting = set(), list(nodes)
        while waiting:
            if (node := waiting.pop()) not in seen:
                seen.add(node)
                if self._reads[node] is None:
                    waiting += self._leads_to[node]
        return frozenset(node for node in seen if self._reads[node] is not None)

    def _compile(self, pattern: Pattern, then: int) -> int:
        """A node from which a match of the pattern leads to `then`."""
        match pattern:
            case Chars(characters):
                return self._add(characters, [then])
            case Concatenation(parts):
                for part in reversed(parts):
                    then = self._compile(part, then)
                return then
            case Alternation(branches):
                return self._add(None, [self._compile(branch, then) for branch in branches])
            case Repetition(body, least, most):
                if most is None:
                    node = self._add(None, [then])
                    self._leads_to[node].append(self._compile(body, node))
                else:
                    node = then
                    for _ in range(most - least):
                        node = self._add(None, [self._compile(body, node), then])
                for _ in range(least):
                    node = self._compile(body, node)
                return node

    def _add(self, reads: CharSet | None, leads_to: list[int]) -> int:
        self._reads.append(reads)
        self._leads_to.append(leads_to)
        return len(self._reads) - 1
