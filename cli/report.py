"""A comparison as one page that needs no other file and no network."""

from base64 import b64encode
from collections import defaultdict
from collections.abc import Sequence
from os import PathLike

from jinja2 import Environment, PackageLoader, StrictUndefined

from elframe.evaluation.comparison import Comparison, Row
from elframe.evaluation.diagnosis import Diagnosis
from elframe.files import atomic_write, user_path
from elframe.jsonl import Record

from .render.charts import charts
from .render.diagnosis import diagnosis_sheets
from .render.results import verdict
from .render.sheets import name_among, remarks, sheets


def write_report(
    comparison: Comparison, path: str | PathLike[str], metrics: Sequence[str] = ()
) -> None:
    """Writes the page from the stored runs alone: their plugins need not be installed."""
    by_problem: dict[str, list[Row]] = defaultdict(list)
    for row in comparison.rows:
        by_problem[row.problem].append(row)
    jinja = Environment(
        loader=PackageLoader(__package__), autoescape=True, undefined=StrictUndefined
    )
    jinja.filters["base64"] = lambda data: b64encode(data).decode()
    jinja.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    page = jinja.get_template("report.html").render(
        sheets=sheets(comparison, metrics),
        remarks=remarks(comparison),
        charts={problem: charts(rows) for problem, rows in by_problem.items()},
        diagnoses={
            f"{row.problem}: {name_among(row, comparison.rows)}, seed {run.record.seed}": (
                diagnosis_sheets(Diagnosis.of(run))
            )
            for row in comparison.rows
            for run in row.runs
        },
        games=_games(comparison.rows),
    )
    with atomic_write(user_path(path)) as file:
        file.write(page.encode(errors="replace"))


def _games(rows: Sequence[Row]) -> Record:
    """What the page's script draws. Runs share boards, boards glyphs, and prompts paragraphs."""
    glyphs: dict[tuple[str, str | None], int] = {}
    # By what is drawn, and not by game: each active run builds its own board for a game.
    boards: dict[tuple[tuple[tuple[int, ...], bool], ...], int] = {}
    paragraphs: dict[str, int] = {}
    runs = []

    def shared(prompt: str) -> list[int]:
        return [paragraphs.setdefault(part, len(paragraphs)) for part in prompt.split("\n\n")]

    named = {run: f"{r.problem}: {name_among(r, rows)}" for r in rows for run in r.runs}
    for run, name in named.items():
        games = []
        for score, game in zip(run.scores, run.games, strict=True):
            board = tuple(
                (tuple(glyphs.setdefault(tuple(glyph), len(glyphs)) for glyph in drawing), tag)
                for drawing, tag in game["board"]
            )
            index = boards.setdefault(board, len(boards))
            facts = {name: getattr(score, name) for name in ("id", "kind", "hits", "error")}
            calls = game.get("transcript", ())
            facts["transcript"] = [call | {"prompt": shared(call["prompt"])} for call in calls]
            games.append(game | facts | {"board": index, "verdict": verdict(score)})
        runs.append({"name": f"{name}, seed {run.record.seed}", "games": games})
    return {
        "glyphs": list(glyphs),
        "boards": list(boards),
        "paragraphs": [*paragraphs],
        "runs": runs,
    }
