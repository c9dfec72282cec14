"""Whether a user's tags are those that their explanations give."""

from collections.abc import Sequence

import numpy as np

from elframe.errors import ElframeError
from elframe.interfaces import Interpreter
from elframe.records import Benchmark, Observations, Phenomenon, TrainingSet


def check_training(training: TrainingSet, interpreter: Interpreter) -> list[str]:
    """Notes on tags that contradict their explanations, unless most do, which is refused."""
    return _weigh("training tags", training.phenomena, interpreter)


def check_key(benchmark: Benchmark, interpreter: Interpreter) -> list[str]:
    """As `check_training`, for the boards. Answers are the truth, so none may be wrong."""
    boards, faulty = [], []
    for game in benchmark.games:
        if (solution := benchmark.key.get(game.id)) and (rule := solution.explanation):
            boards.append(Phenomenon(rule, game.board))
            if wrong := _wrong(rule, Observations(game.queries, solution.tags), interpreter):
                faulty.append(f"{game.id}, {rule!r} gives {wrong:,} of {len(game.queries):,}")
    if faulty:
        raise ElframeError(
            f"The key contradicts its own explanations in {len(faulty):,} of {len(boards):,} "
            f"games. In the game {faulty[0]} queries another tag than the key's answers. Correct "
            "the key, or check --env and its options."
        )
    return _weigh("tags on boards", boards, interpreter)


def _weigh(noun: str, phenomena: Sequence[Phenomenon], interpreter: Interpreter) -> list[str]:
    wrong = [_wrong(p.explanation, p.observations, interpreter) for p in phenomena]
    if not any(wrong):
        return []
    worst, total = phenomena[wrong.index(max(wrong))], sum(len(p.observations) for p in phenomena)
    finding = (
        f"{sum(wrong):,} of {total:,} {noun} ({sum(wrong) / total:.1%}) contradict their "
        f"explanations, such as {max(wrong):,} of {len(worst.observations):,} for "
        f"{worst.explanation!r}."
    )
    if 2 * sum(wrong) > total:
        raise ElframeError(
            f"{finding} That is too many for noise. Check that true and false are not swapped, "
            "and --env and its options."
        )
    return [finding]


def _wrong(explanation: str, seen: Observations, interpreter: Interpreter) -> int:
    if not len(seen):
        return 0
    return int(np.count_nonzero(interpreter.tag([explanation], seen.elements)[0] != seen.tags))
