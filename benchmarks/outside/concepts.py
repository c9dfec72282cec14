"""Plays the concepts of Piantadosi, Tenenbaum and Goodman (2016) set after set, as people did.

python benchmarks/outside/concepts.py PATH/TO/preprocessing
"""

import argparse
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from common import add_solver_options, plain_errors, play, print_table, solver_settings, write_games
from concept_curves import Trials, draw_curves
from concept_data import Response, read_responses, read_rules, read_sets

from elframe import Comparison, Config, Elements, ElframeError, Observations, Problem, Run
from elframe.arrays import Floats
from elframe.errors import suggest
from elframe.files import check_writable
from elframe.jsonl import Record
from elframe_cli.render.formats import print_markdown
from elframe_objects.environment import build

DRAWN = ("hg03", "hg09", "hg14", "hg32", "hg37", "hg73")
"""Three Boolean concepts and three that quantify, which were chosen before any run."""

OBJECTS, RULES = build(), read_rules()


def games_of(concept: str, sets: Sequence[Observations]) -> Iterator[tuple[Record, Record]]:
    """A game for each set, with its key. Its board is every object of the earlier sets."""
    [said] = OBJECTS.interpreter.tag(
        [RULES[concept]], Elements.concatenate([shown.elements for shown in sets])
    )
    # The rules are our reading of the concepts, and the published tags have the last word.
    fits = np.array_equal(said, np.concatenate([shown.tags for shown in sets]))
    board: list[tuple[str, bool]] = []
    for number, shown in enumerate(sets, start=1):
        name, tags = f"{concept}-{number}", shown.tags.tolist()
        queries = list(map(OBJECTS.universe.format, shown.elements))
        yield (
            {"id": name, "observations": list(board), "queries": queries},
            {"id": name, "answers": tags, "explanation": RULES[concept] if fits else None},
        )
        board += zip(queries, tags, strict=True)


def sets_shown(
    folder: Path, concept: str, list_name: str, responses: Sequence[Response]
) -> list[Observations]:
    """The sets that people saw, checked against the right answers that their file has."""
    sets = read_sets(folder / "concepts", concept, list_name)[: responses[-1].set]
    tags = {(n, i): tag for n, s in enumerate(sets, 1) for i, tag in enumerate(s.tags, 1)}
    if any(tags.get((one.set, one.object)) != one.tag for one in responses):
        raise ElframeError(f"data.txt and list {list_name} of {concept} have different tags.")
    return sets


def trials_of(run: Run, concept: str, responses: Sequence[Response]) -> Trials:
    """No answer is a wrong one, at even odds. A solver with no probabilities is sure."""
    rows = []
    for one in responses:
        answer, place = run.answers[f"{concept}-{one.set}"], one.object - 1
        right = bool(answer["tags"]) and answer["tags"][place] == one.tag
        chances = answer["probabilities"] or answer["tags"]
        rows.append((one.set, one.tag, one.yes, right, float(chances[place]) if chances else 0.5))
    return Trials(*map(np.array, zip(*rows, strict=True)))


def r_squared(predicted: Floats, observed: Floats) -> float:
    """The square of Pearson's correlation, or 0 if either side is constant."""
    varies = predicted.std() and observed.std()
    return float(np.corrcoef(predicted, observed)[0, 1] ** 2) if varies else 0.0


def print_scores(concepts: Sequence[Trials]) -> None:
    trials = Trials(*map(np.concatenate, zip(*concepts, strict=True)))
    commoner = sum(max(one.tags.sum(), (~one.tags).sum()) for one in concepts)
    likelier = np.heaviside(trials.on_truth(trials.chances) - 0.5, 0.5)  # Even odds are half right.
    fit = f"{r_squared(trials.chances, trials.people):.3f}"
    rows = [
        ("Each concept's commoner tag", commoner / len(trials.tags), "–"),
        ("People", trials.on_truth(trials.people).mean(), "–"),
        ("elframe, by its explanation", trials.right.mean(), "–"),
        ("elframe, by its probabilities", likelier.mean(), fit),
    ]
    header = [f"On {len(trials.tags):,} objects", "Right", "R² against people"]
    print_table(header, ((label, f"{right:.3f}", r2) for label, right, r2 in rows))


def overlap(settings: dict[str, Any], concepts: Sequence[str]) -> str:
    """How many of the concepts mean the same as a rule of the training set."""
    if not settings["load"]:
        return "Nothing was trained."
    problem = Problem(Config.of(**settings))
    trained = set(map(problem.semantics.meaning, problem.training_summary.explanations)) - {None}
    classes = [problem.semantics.meaning(RULES[concept]) for concept in concepts]
    return (
        f"Training had {len(trained & set(classes))} of the concepts' {len(set(classes))} classes, "
        f"which is {sum(one in trained for one in classes)} of the {len(concepts)} concepts."
    )


def report(arguments: argparse.Namespace) -> None:
    check_writable(arguments.curves)
    folder, list_name = arguments.folder, arguments.list
    if not (asked := read_responses(folder / "data.txt", list_name)):
        raise ElframeError(f"{folder / 'data.txt'} has no answers to list {list_name}.")
    for name in sorted(set(arguments.concept) - asked.keys()):
        raise ElframeError(f"There is no concept {name!r}. {suggest(name, asked)}")
    asked = {concept: asked[concept] for concept in arguments.concept or asked}
    pairs = [
        pair
        for concept, responses in asked.items()
        for pair in games_of(concept, sets_shown(folder, concept, list_name, responses))
    ]
    settings = solver_settings("objects", arguments)
    run, seconds = play(write_games(f"concepts-{list_name}", *zip(*pairs, strict=True)), settings)

    print_markdown(Comparison([run]), ["t_acc", "all_tags_right", "r_acc"])
    print(f"\nelframe is {run.record.label}, given: {', '.join(run.record.given) or 'nothing'}.\n")
    trials = {concept: trials_of(run, concept, responses) for concept, responses in asked.items()}
    print_scores(list(trials.values()))
    print(overlap(settings, list(asked)))
    if seconds is not None:
        print(f"A game took {seconds:.3f} CPU seconds.")
    usual = [concept for concept in DRAWN if concept in asked and not arguments.concept]
    drawn = {f"{c}: {RULES[c]}": trials[c] for c in usual or list(asked)[: len(DRAWN)]}
    draw_curves(drawn, run.record.solver, arguments.curves)
    print(f"The learning curves are in {arguments.curves}.")


def main(words: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="the one with data.txt and concepts/")
    parser.add_argument("--list", choices=("L1", "L2"), default="L2", help="tune on L1 only")
    parser.add_argument("--concept", action="append", default=[], help="such as hg03; repeatable")
    parser.add_argument("--curves", type=Path, default="learning-curves.png", metavar="FILE.png")
    add_solver_options(parser)
    arguments = parser.parse_args(words)
    if arguments.curves.suffix not in (".png", ".svg", ".pdf"):
        parser.error("--curves must end in .png, .svg or .pdf.")
    with plain_errors():
        report(arguments)


if __name__ == "__main__":
    main()
