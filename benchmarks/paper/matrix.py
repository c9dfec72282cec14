"""Figures 5 and 6: the weights and the principal components of every rule's tags."""

import numpy as np
from common import keep
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter

from elframe import Config, Problem, bits
from elframe.arrays import Floats
from elframe.hashing import stream
from elframe.semantics import Semantics

MARKED = "at_least 1 pyramid pointing_down touching pyramid pointing_down"
_DIRECTIONS, _PASSES, _CHUNK = 16, 8, 64


def matrix() -> None:
    semantics = Problem(Config(env="odeen")).semantics
    sizes, structures = np.array(list(map(len, semantics.members))), len(semantics.elements)
    of_rules = np.repeat(semantics.weights, sizes)
    # A class's row stands for all its rules.
    of_structures = sum(
        size * bits.count_columns(bits.widen(semantics.by_class[sizes == size]), structures)
        for size in np.unique(sizes)
    )
    always, never = np.sum(of_rules == structures), np.sum(of_rules == 0)
    print(f"\nOf the rules, {always} hold of every structure and {never} of none.")
    print(f"A structure satisfies {of_structures.min():,} to {of_structures.max():,} rules.")

    figure = Figure(figsize=(9, 6.4), layout="constrained")
    (rules_top, structures_top), (rules_below, structures_below) = figure.subplots(2, 2)
    for axes, weights, these, those in (
        (rules_top, of_rules, "Rules", "Structures that satisfy it"),
        (structures_top, of_structures, "Structures", "Rules that it satisfies"),
    ):
        axes.plot(np.sort(weights)[::-1])
        axes.set(xlabel=f"{these}, heaviest first", ylabel=those, ylim=(0, None))
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_major_formatter(EngFormatter(sep=""))

    # Each kind of point is centred on its own mean.
    scale = np.sqrt(sizes)
    mean_rule, shares = of_structures / sizes.sum(), semantics.weights / structures
    scaled, _, spreads = _components(semantics, scale, np.ones(len(sizes)), mean_rule)
    dots = rules_below.scatter(*(scaled / scale[:, None]).T, c=shares, s=2, linewidths=0)
    figure.colorbar(dots, label="Share of structures that satisfy it")
    _label(rules_below, "Rules", spreads / (sizes.sum() * mean_rule @ (1 - mean_rule)))

    _, points, spreads = _components(semantics, scale, shares, np.ones(structures))
    # In random order, so that neither colour hides the other.
    order = stream("dots").permutation(structures)
    colours = np.where(semantics.tags(semantics.class_of(MARKED)), "red", "C0")
    structures_below.scatter(*points[order].T, c=colours[order], s=1, linewidths=0)
    _label(structures_below, "Structures", spreads / (structures * sizes @ (shares * (1 - shares))))
    keep(figure, "semantic-matrix.png")


def _components(
    semantics: Semantics, scale: Floats, row_means: Floats, column_means: Floats
) -> tuple[Floats, Floats, Floats]:
    """The rows and the columns of `scale * (tags - outer(means))` on its two main axes, and the
    squared singular values. It is subspace iteration, as the whole matrix would take 5 GB.
    """
    scale, row_means, column_means = (
        a.astype(np.float32) for a in (scale, row_means, column_means)
    )
    columns = stream("components").randn(len(column_means), _DIRECTIONS).astype(np.float32)
    rows = np.empty((len(scale), _DIRECTIONS), dtype=np.float32)
    for _ in range(_PASSES):
        basis, columns = np.linalg.qr(columns)[0], np.zeros_like(columns)
        offset = column_means @ basis
        for start in range(0, len(scale), _CHUNK):
            some = slice(start, start + _CHUNK)
            tags = bits.unpack(semantics.by_class[some], len(basis)).astype(np.float32)
            rows[some] = scale[some, None] * (tags @ basis - np.outer(row_means[some], offset))
            columns += tags.T @ (scale[some, None] * rows[some])
        columns -= np.outer(column_means, (scale * row_means) @ rows)
    left, values, right = np.linalg.svd(rows, full_matrices=False)
    return (left * values)[:, :2], (basis @ right.T * values)[:, :2], values[:2] ** 2


def _label(axes: Axes, title: str, shares: Floats) -> None:
    first, second = (
        f"Component {n}: {share:.0%} of the variance" for n, share in enumerate(shares, 1)
    )
    axes.set(title=title, xlabel=first, ylabel=second)
    print(f"{title}: {first}. {second}.")
