"""A figure of what the mental models learned. Every mark in it comes from their weights."""

from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure

from elframe import ElframeError
from elframe.files import atomic_write, check_writable

from .collinearity import train_collinearity
from .learning.least_squares import Array
from .logic.syntax import Greater, Plus
from .parametric.model import ParametricModel
from .parametric.weights import Weights
from .prototype.order import OrderModel
from .prototype.predicates import Predicate

FORMATS = (".png", ".svg", ".pdf")
_NUMERALS = np.arange(9)
_SPAN = np.linspace(-0.5, 8.5, 200)
_TRUE, _FALSE, _PALE = "#1f6fb2", "#c8551b", "#dbe9f6"


def draw_models(network: ParametricModel, order: OrderModel, image: Path, seed: int) -> None:
    if image.suffix.lower() not in FORMATS:
        raise ElframeError(f"The image's name must end in one of {', '.join(FORMATS)}.")
    check_writable(image)
    figure = Figure(figsize=(12, 7.6), layout="constrained")
    top, bottom = figure.subplots(2, 3)
    _number_line(top[0], network.weights)
    for axes, panel, kind, sign in (
        (top[1], _addition, Plus, "+"),
        (top[2], _half_space, Greater, ">"),
        (bottom[0], _transitivity, Greater, ">"),
    ):
        if network.knows(kind):
            panel(axes, network.weights)
        else:
            axes.set(title=f"The axioms say nothing about {sign}", xticks=[], yticks=[])
    _order_prototypes(bottom[1], order.greater)
    _collinear_prototypes(bottom[2], train_collinearity(seed=seed))
    try:
        with atomic_write(image) as file:
            figure.savefig(file, format=image.suffix[1:].lower(), dpi=90)
    except OSError as error:
        raise ElframeError(f"Cannot write {image}: {error.strerror}.") from None


def _number_line(axes: Axes, weights: Weights) -> None:
    points = [weights.zero]
    for _ in _NUMERALS[1:]:
        points.append(weights.successor(points[-1]))
    x, y = np.concatenate(points).T[:2]
    axes.plot(x, y, "o-", color=_TRUE)
    for n in _NUMERALS:
        axes.annotate(str(n), (x[n], y[n]), xytext=(8, -4), textcoords="offset points")
    axes.margins(0.1)
    axes.set(title="0, S(0), S(S(0)), ...", xlabel="coordinate 1", ylabel="coordinate 2")


def _addition(axes: Axes, weights: Weights) -> None:
    sums = weights.along(weights.plus(*_grid(weights, _NUMERALS)) - weights.zero)
    axes.imshow(sums, origin="lower", cmap="Blues", alpha=0.5)
    for (y, x), value in np.ndenumerate(sums):
        axes.text(x, y, f"{value:z.0f}", ha="center", va="center")
    axes.set(title="x + y, in steps from 0", xlabel="x", ylabel="y")


def _half_space(axes: Axes, weights: Weights) -> None:
    _shade(axes, _SPAN, weights.greater(*_grid(weights, _SPAN)))
    holds = weights.greater(*_grid(weights, _NUMERALS)) > 0
    axes.scatter(*np.meshgrid(_NUMERALS, _NUMERALS), c=np.where(holds, _TRUE, _FALSE).ravel(), s=16)
    axes.set(title="The half-space x > y", xlabel="x", ylabel="y")


def _transitivity(axes: Axes, weights: Weights) -> None:
    """The plane y = 4, where the premises' corner lies inside the conclusion's half-space."""
    (x, z), y = _grid(weights, _SPAN), weights.numeral(4)
    premises = np.minimum(weights.greater(x, y), weights.greater(y, z))
    _shade(axes, _SPAN, weights.greater(x, z))
    axes.contourf(_SPAN, _SPAN, premises, [0, np.inf], colors=[_TRUE], alpha=0.6)
    axes.set(title="x > 4 and 4 > z (dark) lies in x > z", xlabel="x", ylabel="z")


def _order_prototypes(axes: Axes, greater: Predicate) -> None:
    span = 1.5 * np.abs(greater.prototypes).max() * np.linspace(-1, 1, 200)
    _shade(axes, span, greater.degree(np.stack(np.meshgrid(span, span), axis=-1)[..., None]) - 0.5)
    for (x, y), response in zip(greater.prototypes[..., 0], greater.responses, strict=True):
        axes.plot(x, y, "*", markersize=16, color=_TRUE if response > 0.5 else _FALSE)
        axes.annotate(f"{response:.2f}", (x, y), xytext=(-30, 8), textcoords="offset points")
    axes.set(title="Prototypes of x > y, with responses", xlabel="x's point", ylabel="y's point")


def _collinear_prototypes(axes: Axes, collinear: Predicate) -> None:
    for index, (triple, response) in enumerate(
        zip(collinear.prototypes, collinear.responses, strict=True)
    ):
        centre = np.array(divmod(index, 2))
        centred = triple - triple.mean(axis=0)
        x, y = (centre + 0.35 * centred / np.abs(centred).max())[[0, 1, 2, 0]].T
        axes.plot(x, y, "o-", color=_TRUE if response > 0.5 else _FALSE)
        axes.text(centre[0], centre[1] - 0.5, f"{response:.2f}", ha="center")
    axes.set(title="Prototypes of collinearity", aspect="equal", xlim=(-0.5, 2.5), ylim=(-1, 2))
    axes.set_axis_off()


def _grid(weights: Weights, span: Array) -> tuple[Array, Array]:
    """Points of the number line, as the columns and the rows of a table."""
    points = weights.numeral(span)
    return points[None, :], points[:, None]


def _shade(axes: Axes, span: Array, levels: Array) -> None:
    extent = (span[0], span[-1], span[0], span[-1])
    colours = ListedColormap(["white", _PALE])
    axes.imshow(levels > 0, origin="lower", extent=extent, cmap=colours, vmin=0, vmax=1)
