"""The sweep that the experiments share, and how they show their results."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path

from matplotlib.figure import Figure

import elframe
from elframe import Config, Model, Run
from elframe_cli.progress import watch

Size = tuple[int, int]
"""Training rules, and observations of each."""

RULES, OBSERVATIONS = (1438, 500), (10_000, 1000, 100)
SIZES = [(rules, observations) for rules in RULES for observations in OBSERVATIONS]
LARGEST, USUAL = SIZES[:2]
EXACT, DREAMLESS = "crn:interpreter=exact", "crn:dreaming=false"
IMAGES = Path(__file__).resolve().parents[2] / "docs" / "images"


def sweep(solvers: Sequence[str], size: Size | None = None) -> dict[tuple[str, Size], Run]:
    """Each solver's run at one size or at all.

    Whatever is not in the cache yet is trained on one thread, so that its scores repeat.
    """
    rules, observations = size or (RULES, OBSERVATIONS)
    comparison = elframe.compare(
        env="odeen",
        solver=solvers,
        rules=rules,
        observations=observations,
        jobs=min(4, os.cpu_count() or 1),
        threads=1,
        progress=watch(),
    )
    if comparison.failures:
        raise SystemExit(f"Some runs failed: {comparison.failures}")
    return {(row.label, row.size): row.runs[0] for row in comparison.rows}


def model(size: Size, **settings: object) -> Model:
    rules, observations = size
    return Model(
        Config.of(env="odeen", rules=rules, observations=observations, **settings), watch()
    )


def name(size: Size) -> str:
    return f"{size[0]} × {size[1]}".replace("0000", "0K").replace("1000", "1K")


def beside(ours: float | None, theirs: float | None) -> str:
    """Our figure, and the paper's in brackets."""
    figures = ["–" if ours is None else f"{ours:.3f}", "" if theirs is None else f"({theirs:.3f})"]
    return " ".join(figures).strip()


def table(header: Sequence[object], rows: Iterable[Sequence[object]]) -> None:
    print()
    for cells in (header, ["---"] * len(header), *rows):
        print(f"| {' | '.join(map(str, cells))} |", flush=True)


def keep(figure: Figure, file: str) -> None:
    for axes in figure.axes:
        axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(IMAGES / file, dpi=110)
    print(f"\nWrote docs/images/{file}.")
