"""A file of answers, as a script or a chat model writes it."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from difflib import get_close_matches
from pathlib import Path

from elframe.data.folders import claim_id, read_answers
from elframe.data.parsing import Parser, read_tags
from elframe.errors import ElframeError, located
from elframe.experiment.solving import pack_tags, read_amount
from elframe.jsonl import Record, open_text, quote, values_in
from elframe.records import Game

FIELDS = ("id", "explanation", "tags", "cost", "seconds")
_OTHER_NAMES = {
    "explanation": ("rule", "conjecture", "hypothesis", "guess", "pattern", "formula", "answer"),
    "tags": ("answers", "labels", "predictions"),
    "cost": ("usd", "price", "tokens", "usage", "cost_usd"),
    "seconds": ("time", "duration", "elapsed", "latency"),
}
_MEANT = {name: name for name in FIELDS} | {
    other: name for name, others in _OTHER_NAMES.items() for other in others
}


class AnswerFile:
    """Its ids are read at once, since they tell which benchmark it answers."""

    def __init__(self, path: Path) -> None:
        with open_text(path) as file:
            text = _without_prose(file.read())
        self.ids, self.fields = set[str](), set[str]()
        self._records: dict[str, tuple[str, Record]] = {}
        for place, record in _objects(text, path):
            with located(place):
                _check_fields(record)
                self._records[claim_id(record, self.ids)] = place, record
                self.fields.update(record)
        if not self.ids:
            raise ElframeError(f"{path} has no answers.")

    def lines(self, games: Sequence[Game]) -> dict[str, Record]:
        """Each answer by its game's id, checked, and with every one of `FIELDS` but the id."""
        known, lines = {game.id: game for game in games}, {}
        for name, (place, record) in self._records.items():
            with located(place):
                if name not in known:
                    raise ElframeError(
                        f"No game has the id {name!r}. Name the export that was answered with "
                        "--data, or give its options, such as --seed."
                    )
                lines[name] = _line(record, known[name])
        return lines


def _without_prose(text: str) -> str:
    """Blanks a chat's code fences and the talk around them, so that lines keep their numbers."""
    if not re.search(r"^\s*(```|~~~)", text, re.M):
        return text
    lines, inside = [], False
    for line in text.split("\n"):
        inside ^= (fence := line.lstrip().startswith(("```", "~~~")))
        lines.append(line if not fence and (inside or re.match(r'\s*\[?\s*\{\s*"', line)) else "")
    return "\n".join(lines)


def _objects(text: str, path: Path) -> Iterator[tuple[str, Record]]:
    with located(str(path)):
        values = list(values_in(text))
    for line, value in values:
        listed = isinstance(value, list)
        for number, record in enumerate(value if listed else [value], start=1):
            place = f"{path}, line {line}" + (f", entry {number}" if listed else "")
            if not isinstance(record, dict):
                raise ElframeError(f"{place}: Expected an object with an id, not {quote(record)}.")
            yield place, record


def _check_fields(record: Record) -> None:
    """Refuses what may be one of `FIELDS` under another name. Other fields only get a note."""
    for name in [name for name in record if name not in FIELDS]:
        meant = [_MEANT[near] for near in get_close_matches(name.lower(), _MEANT, 1, cutoff=0.8)]
        if isinstance(record[name], list) and record[name]:
            with suppress(ElframeError):
                read_tags(record[name])
                meant = ["tags"]
        if meant:
            raise ElframeError(
                f'There is no field {quote(name)}. Did you mean "{meant[0]}"? '
                f"An answer has: {', '.join(FIELDS)}."
            )
    if "explanation" not in record and "tags" not in record:
        raise ElframeError('Expected "explanation" or "tags"; null means "unknown".')


def _line(record: Record, game: Game) -> Record:
    explanation, tags, cost, seconds = map(record.get, FIELDS[1:])
    if explanation is not None and not isinstance(explanation, str):
        explanation = Parser(None).explanation(explanation) if explanation != [] else None
    if tags is not None:
        tags = read_answers(record, "tags", len(game.queries))
    amounts = cost if isinstance(cost, dict) else {} if cost is None else {"cost": cost}
    return {
        "explanation": (explanation or "").strip() or None,
        "tags": pack_tags(tags),
        "cost": {k: _amount(f"The cost {k!r}", n) for k, n in amounts.items() if n is not None},
        "seconds": None if seconds is None else _amount('"seconds"', seconds),
    }


def _amount(what: str, value: object) -> float:
    with suppress(ValueError):
        value = float(value) if isinstance(value, str) else value
    return read_amount(what, value)
