"""Reading the concepts of Piantadosi, Tenenbaum and Goodman (2016) from a user's download."""

from pathlib import Path

import numpy as np

from elframe import Element, Elements, Observations


def read_rules() -> dict[str, str]:
    """Each concept's name, and the rule of `objects` that says it."""
    lines = Path(__file__).with_name("concept_rules.txt").read_text(encoding="utf-8").splitlines()
    return dict(line.split(" ", 1) for line in lines if not line.startswith("#"))


def read_sets(folder: Path, concept: str, list_name: str) -> list[Observations]:
    """A list's sets in the order that people saw them, with each object in turn as the focus."""
    path = folder / f"CONCEPT_{concept}__LIST_{list_name}.txt"
    sets = []
    for line in path.read_text(encoding="utf-8").splitlines()[1:]:
        tags, *fields = line.strip().split("\t")
        objects = [field.split(",")[:3] for field in fields]
        scenes = Elements.of(_scene(objects, focus) for focus in range(len(objects)))
        sets.append(Observations(scenes, np.array([t == "#t" for t in tags.strip("()").split()])))
    return sets


def _scene(objects: list[list[str]], focus: int) -> Element:
    return tuple(
        (*fields, "focus" if place == focus else "other") for place, fields in enumerate(objects)
    )
