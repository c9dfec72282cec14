"""What is timed. Later cases of an environment use the model and the exports of earlier ones."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

# Small, usual, and ten times the usual.
BOARDS, QUERIES, LINES = (3, 32, 320), (118, 1176, 11_760), (100, 1000, 10_000)
GAMES = 200

_PLAY = [f"elframe.interactive.games:Riddle:{name}" for name in ("__init__", "test")]
_REVERSE = [f"elframe.interactive.games:Interview:{name}" for name in ("question", "conclude")]
_JUDGE = ["elframe_peano.commands:make_judge", "elframe_peano.logic.verdicts:Judge:judge"]
_DRAW = [f"elframe_peano.{name}" for name in ("commands:train", "drawing:draw_models")]


class Case(NamedTuple):
    name: str
    size: str
    arguments: Sequence[object]
    functions: Sequence[str]
    """Each as `owner:attribute`."""
    home: str = "home"
    writes: Sequence[str] = ()
    """Folders that must not exist before it."""
    typed: str = ""


def case(name: str, size: str, *arguments: object, **details: Any) -> Case:
    """The command is the name's first word, and unless told otherwise so is the function."""
    command = name.split()[0]
    details.setdefault("functions", [f"elframe:{command}"])
    return Case(name, size, [command, *arguments], **details)


def general_cases() -> Iterator[Case]:
    yield case("--help", "", functions=[])
    yield case("list", "", functions=["elframe:list_plugins"])
    yield case("new", "", "tiles", functions=["elframe:new_plugin"], writes=["tiles"])
    for lines in LINES:
        arguments = "judge", "--file", f"sentences-{lines}.txt"
        yield case("peano judge", f"{lines:,} sentences", *arguments, functions=_JUDGE)
    yield case("peano draw", "", "draw", "models.png", functions=_DRAW)


def problem_cases(env: str, facts: dict[str, Any]) -> Iterator[Case]:
    """`facts` are those that `inputs.py` prints."""
    yield from _training(env, facts["observations"])
    yield from _files(env, facts["observations"])
    yield from _games(env)
    yield from _questions(env, facts["rule"], facts["elements"])
    yield case("check", "", env)
    solvers = [f"--solver={name}" for name in ("crn", "emp-r", "emp-c", "exhaustive")]
    yield case("compare with all stored", "4 runs", "--env", env, *solvers)
    report = ["elframe:compare", "elframe_cli.report:write_report"]
    arguments = "--env", env, *solvers, "--report", "report.html"
    yield case("compare --report", "4 runs", *arguments, functions=report)
    yield case("runs", "", functions=["elframe:list_runs"])


def _training(env: str, observations: Sequence[int]) -> Iterator[Case]:
    small, usual, large = (f"{count:,} observations" for count in observations)
    run, name = ("--env", env, "--json"), "run from nothing"
    apart = {"home": "fresh", "writes": ["fresh"]}
    yield case(name, small, *run, "--observations", observations[0], **apart)
    yield case(name, usual, *run, "--save", "model", writes=["home", "model"])
    yield case(name, large, *run, "--observations", observations[2], **apart)
    for solver in ("emp-r", "emp-c", "exhaustive"):
        yield case(f"run --solver {solver}", usual, *run, "--solver", solver)


def _files(env: str, observations: Sequence[int]) -> Iterator[Case]:
    for count in observations:
        size, folder = f"{count:,} observations", f"export-{count}"
        arguments = "--env", env, "--observations", count, folder
        yield case("export", size, *arguments, home="fresh", writes=["fresh", folder])
        arguments = "--data", folder, "--name", "noisy", "answers.jsonl"
        yield case("score --data", size, *arguments, home="fresh", writes=["fresh"])
    yield case("score --env", "all games", "--env", env, "--name", "noisy", "answers.jsonl")


def _games(env: str) -> Iterator[Case]:
    shapes = [(board, QUERIES[1]) for board in BOARDS] + [(BOARDS[1], n) for n in QUERIES[::2]]
    for board, queries in shapes:
        arguments = "--load", "model", "--data", f"games-{board}-{queries}", "--json"
        yield case("run --load", f"boards of {board}, {queries:,} queries", *arguments)
    arguments = "--load", "model", "--active", 20, "--games", 20, "--json"
    yield case("run --load --active 20", "20 games", *arguments)


def _questions(env: str, rule: str, elements: Sequence[str]) -> Iterator[Case]:
    for lines in LINES:
        size, asked = f"{lines:,} elements", ("--", rule, *elements[:lines])
        yield case("tag", size, "--env", env, *asked)
        yield case("tag --load", size, "--load", "model", *asked)
    yield case(
        "explain from the cache", f"{BOARDS[1]} rows", "--env", env, f"board-{BOARDS[1]}.csv"
    )
    for rows in BOARDS:
        yield case("explain --load", f"{rows} rows", "--load", "model", f"board-{rows}.csv")
    for rows in BOARDS:
        arguments, typed = ("--env", env, "--seed", 0), "\n".join(elements[:rows])
        yield case("play", f"{rows} experiments", *arguments, functions=_PLAY, typed=typed)
    arguments = "--env", env, "--load", "model", "--reverse", "--active", 10
    typed = "\n".join([*elements[:2], *"ynnyynynny"])
    yield case("play --reverse", "10 questions", *arguments, functions=_REVERSE, typed=typed)
