"""How many boards still admit a rival that is no longer than the true rule?

`python benchmarks/rivals.py regular` or `temporal` compares boards that refute only the pool with
those that the benchmark builds. Its searches enumerate every rule up to the true one's length, and
share no code with the builder's.
"""

import sys
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import chain
from math import inf

import numpy as np
from attrs import define

from elframe import Config, Elements, Problem
from elframe.benchmark.boards import build_board
from elframe.benchmark.builder import BOARD
from elframe.hashing import stream
from elframe.semantics import Semantics
from elframe_temporal.operators import BINARY, UNARY, first_steps, propositions

GAMES = 100


@define
class Trial:
    board: np.ndarray
    truth: np.ndarray
    """The true rule's tag for each element of the pool."""
    words: int
    """The length of the true rule."""
    fewest: float = inf
    """The length of the shortest rule that means the same."""
    rival: float = inf
    """The length of the shortest rival that fits the board."""

    def note(self, words: int, wrong: np.ndarray) -> None:
        """Takes in whether each rule of this length that fits the board is wrong elsewhere."""
        if wrong.any():
            self.rival = min(self.rival, words)
        if not wrong.all():
            self.fewest = min(self.fewest, words)


def distinct(rows: np.ndarray, known: set[bytes]) -> np.ndarray:
    """The rows that are not known yet, which they then are."""
    keys = np.ascontiguousarray(rows).view(f"V{rows.shape[1]}")[:, 0].tolist()
    new = [key for key in dict.fromkeys(keys) if key not in known]
    known.update(new)
    return np.frombuffer(b"".join(new), np.uint8).reshape(-1, rows.shape[1])


def formulas(traces: Elements, longest: int) -> Iterator[tuple[int, np.ndarray]]:
    """Lengths and tags, but for formulas with a part that is like another on these traces."""
    operands, known = {1: np.stack(list(propositions(traces).values()))}, set()
    first = first_steps(traces)

    def binaries(length: int) -> Iterator[np.ndarray]:
        for on_left in range(1, length - 1):
            lefts, rights = operands[on_left], operands[length - 1 - on_left]
            for some in np.array_split(lefts, 1 + len(lefts) * len(rights) // 4096):
                for operator in BINARY.values():
                    yield operator(some[:, None], rights).reshape(-1, len(traces))

    yield 1, operands[1] & first != 0
    for length in range(2, longest + 1):
        unary = [operator(operands[length - 1]) for operator in UNARY.values()]
        parts = [distinct(rows, known) for rows in chain(unary, binaries(length - 2))]
        operands[length] = np.concatenate(parts)
        for truths in chain([operands[length]], binaries(length)):
            yield length, truths & first != 0


def temporal_rivals(semantics: Semantics, trials: list[Trial]) -> None:
    """A rival must differ from the true rule on one of 256 further traces."""
    further = stream("further").choice(len(semantics.elements), size=256)
    for trial in trials:
        rows = np.concatenate([trial.board, further])
        truth = trial.truth[rows]
        for words, tags in formulas(semantics.elements[rows], trial.words):
            wrong = tags != truth
            trial.note(words, wrong[~wrong[:, : len(trial.board)].any(axis=1)].any(axis=1))


# A batch of regular languages is `[strings, languages / 8]`, with the strings in shortlex order.
LETTERS, STRINGS = 8, 511
OF_LENGTH = [slice(2**n - 1, 2 ** (n + 1) - 1) for n in range(LETTERS + 1)]
KEPT_WORDS = 8


def concatenate(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    joined = np.zeros(np.broadcast_shapes(left.shape, right.shape), np.uint8)
    for i in range(LETTERS + 1):
        for j in range(LETTERS + 1 - i):
            if left[OF_LENGTH[i]].any() and right[OF_LENGTH[j]].any():
                both = left[OF_LENGTH[i], None] & right[OF_LENGTH[j]]
                joined[OF_LENGTH[i + j]] |= both.reshape(2 ** (i + j), -1)
    return joined


def batch(languages: np.ndarray) -> np.ndarray:
    """From a row of booleans for each. Repeats fill the last byte."""
    return np.packbits(np.resize(languages, (-(-len(languages) // 8) * 8, STRINGS)).T, axis=1)


@cache
def kept(symbol: str, words: int) -> np.ndarray:
    """A short phrase's different languages, as a row of booleans for each."""
    made = [np.unpackbits(some, axis=1).T for some in make(symbol, words)]
    rows = np.packbits(np.concatenate([np.zeros((0, STRINGS), np.uint8), *made]), axis=1)
    return np.unpackbits(distinct(rows, set()), axis=1, count=STRINGS)


@cache
def kept_batches(symbol: str, words: int) -> list[np.ndarray]:
    return [batch(kept(symbol, words))] if len(kept(symbol, words)) else []


def merged(batches: Iterable[np.ndarray]) -> Iterator[np.ndarray]:
    """Small batches joined, since each costs some calls whatever its size."""
    waiting, width = [], 0
    for some in batches:
        waiting.append(some)
        if (width := width + some.shape[1]) > 4096:
            yield np.concatenate(waiting, axis=1)
            waiting, width = [], 0
    if waiting:
        yield np.concatenate(waiting, axis=1)


def languages(symbol: str, words: int) -> Iterable[np.ndarray]:
    return kept_batches(symbol, words) if words <= KEPT_WORDS else merged(make(symbol, words))


def pairs(operator, first: str, second: str, words: int) -> Iterator[np.ndarray]:
    """One language at a time from the shorter side, with whole batches from the longer."""
    for on_left in range(1, words):
        sides = (first, on_left), (second, words - on_left)
        order = 1 if on_left <= words - on_left else -1
        shorter, longer = sides[::order]
        for many in languages(*longer):
            for one in kept(*shorter):
                yield operator(*(255 * one[:, None], many)[::order])


def make(symbol: str, words: int) -> Iterator[np.ndarray]:
    """The grammar of `regular`, again."""
    match symbol:
        case _ if words < 1:
            return
        case "term" if words == 1:
            a, b = np.eye(STRINGS, dtype=np.uint8)[1:3]
            yield batch(np.stack([a, b, a | b]))
        case "term":
            inner = chain(languages("union", words - 3), languages("sequence", words - 3))
            for once in languages("term", 1) if words == 2 else inner:
                repeated = once.copy()
                repeated[0] = 255
                yield repeated
                for _ in range(3):
                    repeated = concatenate(repeated, repeated)
                yield repeated
        case "head":
            yield from chain(languages("term", words), languages("union", words - 2))
        case "tail":
            yield from chain(languages("head", words), languages("sequence", words))
        case "sequence":
            yield from pairs(concatenate, "head", "tail", words)
        case "branch":
            yield from chain(languages("term", words), languages("sequence", words))
        case "union":
            yield from pairs(np.bitwise_or, "branch", "start", words - 1)
        case "start":
            yield from chain(languages("branch", words), languages("union", words))


def regular_rivals(semantics: Semantics, trials: list[Trial]) -> None:
    for words in range(1, max(trial.words for trial in trials) + 1):
        for some in languages("start", words):
            tags = some[1:]  # The universe lacks the empty string.
            for trial in trials:
                if words <= trial.words and words < max(trial.rival, trial.fewest):
                    truth = np.uint8(255) * trial.truth[:, None]
                    fits = ~np.bitwise_or.reduce(tags[trial.board] ^ truth[trial.board])
                    if len(at := np.flatnonzero(fits)):
                        wrong = np.unpackbits(np.bitwise_or.reduce(tags[:, at] ^ truth))
                        trial.note(words, wrong[np.unpackbits(fits[at]) > 0])


def main(name: str) -> None:
    problem = Problem(Config(env=name, games=GAMES))
    semantics, benchmark = problem.semantics, problem.benchmark
    plain, searched = [], []
    for game in benchmark.games:
        rule = benchmark.key[game.id].explanation
        index = semantics.class_of(rule)
        truth, words = semantics.tags(index), len(rule.split())
        plain.append(Trial(build_board(semantics, index, BOARD, stream(rule)), truth, words))
        searched.append(Trial(semantics.locate(game.board.elements), truth, words))
    {"regular": regular_rivals, "temporal": temporal_rivals}[name](semantics, plain + searched)
    for label, trials in (("Refuting the pool alone", plain), ("As they are built", searched)):
        assert all(trial.fewest <= trial.words for trial in trials), "A true rule was not found."
        print(
            f"{label}: of {GAMES} boards, {sum(t.rival <= t.words for t in trials)} admit a rival "
            f"no longer than the key's rule, and {sum(t.rival <= t.fewest for t in trials)} one no "
            "longer than its shortest equivalent."
        )


if __name__ == "__main__":
    main(sys.argv[1])
