"""What a user's games ask twice, or have told already. To score it would flatter a solver."""

from collections.abc import Hashable, Iterator

import numpy as np
from attrs import field, frozen

from elframe.arrays import Bools
from elframe.benchmark.sketch import hashes, with_tags
from elframe.records import Benchmark


@frozen(eq=False)
class Repeats:
    """A solver still answers all of it, so that its predictions match the file."""

    copies: dict[str, str] = field(factory=dict)
    """For the id of each game that repeats an earlier one, that one's id."""
    fresh: dict[str, Bools] = field(factory=dict)
    """Which queries count, for each game that has one on its board, or has one twice."""

    @classmethod
    def of(cls, benchmark: Benchmark, ordered: bool) -> "Repeats":
        found, first = cls(), dict[Hashable, str]()
        if not (games := [game for game in benchmark.games if game.id in benchmark.key]):
            return found
        hashed = hashes([part for g in games for part in (g.board.elements, g.queries)], ordered)
        for game, shown, asked in zip(games, hashed[::2], hashed[1::2], strict=True):
            solution, fresh = benchmark.key[game.id], np.zeros(len(shown) + len(asked), dtype=bool)
            fresh[np.unique(np.concatenate([shown, asked]), return_index=True)[1]] = True
            board = with_tags(shown, game.board.tags).tobytes()
            secrets = with_tags(asked, solution.tags).tobytes(), solution.explanation
            marks = [(board, secret) for secret in secrets if secret]
            if earlier := [first[mark] for mark in marks if mark in first]:
                found.copies[game.id] = earlier[0]
                continue
            first |= dict.fromkeys(marks, game.id)
            if not fresh[len(shown) :].all():
                found.fresh[game.id] = fresh[len(shown) :]
        return found

    def notes(self) -> Iterator[str]:
        if self.copies:
            copy, original = next(iter(self.copies.items()))
            yield (
                f"Games that are copies of another, and are not scored again: "
                f"{len(self.copies):,}, such as {copy} of {original}."
            )
        if self.fresh:
            count = sum(np.count_nonzero(~fresh) for fresh in self.fresh.values())
            yield (
                f"Queries that are on their own board or are asked twice, and are not scored: "
                f"{count:,}, such as in the game {next(iter(self.fresh))}."
            )
