"""Prints the tables of docs/mental-models.md: `python benchmarks/peano/models.py`."""

import os
import time
from collections.abc import Callable, Iterable, Sequence
from statistics import mean
from tempfile import TemporaryDirectory
from typing import NamedTuple, TypeVar

import numpy as np
from oracle import is_true
from sentences import TEXTBOOK, near_miss, needle

import elframe
from elframe.hashing import Random, stream
from elframe_peano.collinearity import train_collinearity, triples
from elframe_peano.logic.random_sentences import forall_exists_sentence, universal_sentence
from elframe_peano.logic.syntax import Formula
from elframe_peano.logic.verdicts import Judge
from elframe_peano.models import MODELS, make_judge
from elframe_peano.parametric.training import train
from elframe_peano.parser import parse
from elframe_peano.prototype.groups import affine, euclidean
from elframe_peano.prototype.training import train_order

T = TypeVar("T")
SEEDS = range(10)
FAMILIES = {
    "random": (universal_sentence, 1500),
    "needle": (needle, 1000),
    "near miss": (near_miss, 1000),
    "∀∃": (forall_exists_sentence, 1500),
}


class Labelled(NamedTuple):
    formula: Formula
    true: bool
    seconds: float


class Outcome(NamedTuple):
    decided: bool
    wrong: bool
    missed: bool  # A false sentence left `unrefuted`.
    seconds: float


def timed(work: Callable[..., T], *arguments: object, **options: object) -> tuple[T, float]:
    start = time.process_time()
    return work(*arguments, **options), time.process_time() - start


def table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print(f"\n{title}\n")
    for row in (header, ["---"] * len(header), *rows):
        print(f"| {' | '.join(map(str, row))} |", flush=True)


def arithmetic(dimension: int) -> list[object]:
    """Every pair below 32, and 100,000 at every scale to 1e12, each against its neighbours."""
    random = stream("benchmark", "arithmetic")
    small, large = np.indices((32, 32)).reshape(2, -1), 1e12 ** random.rand(2, 100_000)
    x, y = np.hstack([small, large, np.full((2, 1), 1e12)]).astype(np.int64)
    near = np.array([-1, 0, 1])[:, None]
    checks = [
        ("x + y = z", z := abs(x + y + near), x + y == z),
        ("x + y > z", z, x + y > z),
        ("x > z", z := abs(x + near), x > z),
        ("x > y", z, x > y),
    ]
    trained = [timed(train, dimension=dimension, seed=seed) for seed in SEEDS]
    perfect = sum(
        all(
            (model.holds(parse(text, "xyz"), {"x": x, "y": y, "z": z}) == expected).all()
            for text, z, expected in checks
        )
        for model, _ in trained
    )
    residual = max(model.residual for model, _ in trained)
    slowest = max(seconds for _, seconds in trained)
    return [dimension, f"{perfect} of {len(SEEDS)}", f"{residual:.0e}", f"{slowest:.2f} s"]


def balanced(generate: Callable[[Random], str], count: int) -> tuple[list[Labelled], int]:
    """Different sentences, half of them false, and how many more z3 gave up on."""
    random, seen, unlabelled = stream("benchmark", generate.__name__), set(), 0
    found: dict[bool, list[Labelled]] = {True: [], False: []}
    while min(map(len, found.values())) < count // 2:
        if (text := generate(random)) in seen:
            continue
        seen.add(text)
        true, seconds = timed(is_true, formula := parse(text))
        if true is None:
            unlabelled += 1
        else:
            found[true].append(Labelled(formula, true, seconds))
    return [*found[True][: count // 2], *found[False][: count // 2]], unlabelled


def outcome(judge: Judge, sentence: Labelled) -> Outcome:
    result, seconds = timed(judge.judge, sentence.formula)
    decided = result.verdict in ("true", "false")
    wrong = decided and (result.verdict == "true") != sentence.true
    return Outcome(decided, wrong, result.verdict == "unrefuted" and not sentence.true, seconds)


def share(outcomes: Sequence[Outcome]) -> str:
    return f"{mean(each.decided for each in outcomes):.1%}"


def quantifying() -> None:
    drawn = {name: balanced(*family) for name, family in FAMILIES.items()}
    rows = []
    for name in MODELS:
        judge, setup = timed(make_judge, name)
        by_family = [[outcome(judge, each) for each in family] for family, _ in drawn.values()]
        every = [each for family in by_family for each in family]
        universal = [each for family in by_family[:-1] for each in family]
        rows.append(
            [
                f"`{name}`",
                sum(each.wrong for each in every),
                sum(each.missed for each in every),
                share(universal),
                share(by_family[-1]),
                f"{1000 * mean(each.seconds for each in universal):.2f}",
                f"{1000 * mean(each.seconds for each in every):.2f}",
                f"{1000 * max(each.seconds for each in every):.0f}",
                f"{setup:.2f} s",
            ]
        )

    header = ["Model", "Wrong", "False, yet `unrefuted`", "∀ decided", "∀∃ decided"]
    header += ["Mean ms, ∀", "Mean ms, all", "Most ms", "Training"]
    labelled = [each for family, _ in drawn.values() for each in family]
    table(f"{len(labelled):,} generated sentences, half of them false", header, rows)
    print(
        f"\nz3 took {1000 * mean(each.seconds for each in labelled):.2f} ms a sentence, and gave "
        f"up on {sum(unlabelled for _, unlabelled in drawn.values())} more, which are left out."
    )


def textbook() -> None:
    # A pair's first sentence is the true one, and z3 must agree wherever it can tell.
    facts = [Labelled(parse(text), text == pair[0], 0.0) for pair in TEXTBOOK for text in pair]
    checked = [is_true(fact.formula) for fact in facts]
    assert all(label in (fact.true, None) for fact, label in zip(facts, checked, strict=True))

    rows = []
    for name in MODELS:
        judge = make_judge(name)
        outcomes = [outcome(judge, fact) for fact in facts]
        rows.append([f"`{name}`", sum(each.wrong for each in outcomes), share(outcomes)])
    title = f"{len(facts)} textbook sentences, {len(facts) - checked.count(None)} checked by z3"
    table(title, ["Model", "Wrong", "Decided"], rows)


def order(constants: int) -> list[object]:
    x, y = np.indices((constants, constants), sparse=True)
    trained = [timed(train_order, constants=constants, seed=seed) for seed in SEEDS]
    perfect = sum(
        all(
            (model.holds(parse(text, "xy"), {"x": x, "y": y}) == expected).all()
            for text, expected in (("x > y", x > y), ("x = y", x == y))
        )
        for model, _ in trained
    )
    slowest = max(seconds for _, seconds in trained)
    return [f"{constants:,}", f"{perfect} of {len(SEEDS)}", f"{slowest:.2f} s"]


def collinearity() -> Iterable[list[object]]:
    points, tags = triples(10_000, stream("benchmark", "triples"))
    for group, count in ((affine, 6), (affine, 3), (euclidean, 6)):
        models = [train_collinearity(group, prototypes=count, seed=seed) for seed in SEEDS]
        right = [int((model.holds(points) == tags).sum()) for model in models]
        perfect = f"{right.count(len(tags))} of {len(SEEDS)}"
        yield [f"`{group.__name__}`", count, perfect, f"{min(right):,}"]


def games() -> Iterable[list[object]]:
    """Exhaustive search, which answers only where a rule that it can read fits the whole board."""
    for name in ("exact", "parametric", "prototype"):
        result = elframe.run(env="peano", solver="exhaustive", interpreter=name, strict=True)
        scores = [f"{result.metrics[metric]:.3f}" for metric in ("answered", "r_acc", "nrs")]
        yield [f"`{name}`", *scores, f"{result.summary['seconds']['solve']:.1f} s"]


def main() -> None:
    header = ["d", "Seeds with no error", "Largest residual", "Slowest training"]
    table("+ and > up to 1e12", header, map(arithmetic, (2, 4, 8)))
    quantifying()
    textbook()
    header = ["Constants", "Seeds with every pair right", "Slowest training"]
    table("Order by prototypes", header, map(order, (10, 100, 1000)))
    header = ["Group", "Prototypes", "Seeds with all 10,000 right", "Right on the worst seed"]
    table("Collinearity by prototypes", header, collinearity())
    with TemporaryDirectory() as home:
        os.environ["ELFRAME_HOME"] = home
        header = ["Interpreter", "Answered", "R-Acc", "NRS", "Solving"]
        table("`exhaustive --strict` on the test games", header, games())


if __name__ == "__main__":
    main()
