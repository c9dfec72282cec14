"""Learning curves of people and of a solver, with a panel for each concept."""

from collections.abc import Mapping
from pathlib import Path
from textwrap import fill
from typing import NamedTuple

import numpy as np
from matplotlib.figure import Figure

from elframe.arrays import Bools, Floats, Ints

_COLUMNS = 3


class Trials(NamedTuple):
    """Arrays with an entry for each object that people were asked about."""

    sets: Ints
    tags: Bools
    people: Floats
    """The share who said yes."""
    right: Bools
    """Whether the solver's tag was right."""
    chances: Floats
    """The solver's probability of yes."""

    def on_truth(self, yes: Floats) -> Floats:
        """From the weight that is put on yes, the weight that is put on the right answer."""
        return np.where(self.tags, yes, 1 - yes)


def draw_curves(by_title: Mapping[str, Trials], solver: str, path: Path) -> None:
    columns = min(_COLUMNS, len(by_title))
    rows = -(-len(by_title) // columns)
    figure = Figure(figsize=(3.4 * columns, 2.4 * rows + 0.6), layout="constrained")
    for number, (title, trials) in enumerate(by_title.items(), start=1):
        axes, sets = figure.add_subplot(rows, columns, number), np.unique(trials.sets)
        for label, yes, style in (("People", trials.people, "--"), (solver, trials.chances, "-")):
            means = [trials.on_truth(yes)[trials.sets == one].mean() for one in sets]
            axes.plot(sets, means, style, label=label)
        axes.set_title(fill(title, 40), fontsize=9)
        axes.set_ylim(0, 1.03)
        axes.spines[["top", "right"]].set_visible(False)
    figure.supxlabel("Set", fontsize=10)
    figure.supylabel("Chance of the right answer", fontsize=10)
    figure.legend(*axes.get_legend_handles_labels(), loc="outside upper center", ncols=2)
    figure.savefig(path, dpi=110)
