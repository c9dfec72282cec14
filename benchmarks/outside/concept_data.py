"""Reading the concepts of Piantadosi, Tenenbaum and Goodman (2016) from a user's download."""

from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

import numpy as np

from elframe import Element, Elements, ElframeError, Observations
from elframe.jsonl import open_text


class Response(NamedTuple):
    """How people answered about one object. Sets and their objects are counted from 1."""

    set: int
    object: int
    tag: bool
    yes: float
    """The share of people who said that it belongs."""


def read_rules() -> dict[str, str]:
    """Each concept's name, and the rule of `objects` that says it."""
    lines = Path(__file__).with_name("concept_rules.txt").read_text(encoding="utf-8").splitlines()
    return dict(line.split(" ", 1) for line in lines if not line.startswith("#"))


def read_sets(folder: Path, concept: str, list_name: str) -> list[Observations]:
    """A list's sets in the order that people saw them, with each object in turn as the focus."""
    path = folder / f"CONCEPT_{concept}__LIST_{list_name}.txt"
    with open_text(path) as file:
        lines = [line for line in file if line.strip()]
    sets = []
    for line in lines[1:]:
        tags, *fields = line.strip().split("\t")
        objects = [field.split(",")[:3] for field in fields]
        scenes = Elements.of(_scene(objects, focus) for focus in range(len(objects)))
        sets.append(Observations(scenes, np.array([t == "#t" for t in tags.strip("()").split()])))
    return sets


def read_responses(path: Path, list_name: str) -> dict[str, list[Response]]:
    """By concept, the objects of one list that people were asked about."""
    responses = defaultdict(list)
    with open_text(path) as file:
        for number, line in enumerate(file, start=1):
            if not line.strip():
                continue
            try:
                concept, its_list, in_set, place, tag, _, _, _, yes, no = line.split()
                share = int(yes) / (int(yes) + int(no))
                response = Response(int(in_set), int(place), tag == "True", share)
            except (ValueError, ZeroDivisionError):
                raise ElframeError(f"Line {number} of {path} is not people's answers.") from None
            if its_list == list_name:
                responses[concept].append(response)
    return {concept: sorted(responses[concept]) for concept in read_rules() if concept in responses}


def _scene(objects: list[list[str]], focus: int) -> Element:
    return tuple(
        (*fields, "focus" if place == focus else "other") for place, fields in enumerate(objects)
    )
