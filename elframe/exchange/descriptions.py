"""What an export says of itself. It lies beside the key, and a copy stays in `ELFRAME_HOME`."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import attrs
import cattrs
from attrs import frozen

from elframe.data.sources import FILES, KEY
from elframe.errors import ElframeError, flag
from elframe.experiment.config import Config, read_name
from elframe.experiment.plan import Plan
from elframe.experiment.problem import Problem
from elframe.files import home
from elframe.hashing import digest, file_digest
from elframe.jsonl import Record, read_object, write_object
from elframe.plugins.options import spell
from elframe.plugins.registry import registry
from elframe.plugins.specs import EnvironmentSpec

DESCRIPTION = "export.json"
_PLAIN = ("env", "rules", "observations", "games", "board", "noise", "split", "scramble")
SETTINGS = (*_PLAIN, "data", "seed", "benchmark_seed", "allow_seen", "options")
"""The fields of `Config` that decide a benchmark, and not a solver."""


def benchmark_settings(settings: Mapping[str, Any]) -> Record:
    """Those that a caller really gave, none of which may be a solver's."""
    given = {name: v for name, v in settings.items() if v is not None and v is not False}
    if isinstance(env := given.get("env"), str):
        named = read_name(env, "env")
        for name in named.keys() & given.keys() - {"env", "options"}:
            raise ElframeError(f"{name} is given twice: in {env!r}, and by itself.")
        given |= named | {"options": Config.of(env=env, options=given.get("options")).options}
    for name in given.keys() & attrs.fields_dict(Config).keys() - set(SETTINGS):
        raise ElframeError(f"{flag(name)} does not apply here, since no solver is run.")
    return given


@frozen(kw_only=True)
class Description:
    folder: str
    """Where it was written."""
    settings: Record
    """Those that make the same benchmark again."""
    size: dict[str, int]
    """The `rules` and `observations` that they came to."""
    fingerprint: str
    ids: list[str]
    files: dict[str, str]
    """A hash of each."""

    @classmethod
    def of(cls, problem: Problem, folder: Path, files: Collection[Path]) -> "Description":
        config, env = problem.config, problem.plan.env
        settings = {name: getattr(config, name) for name in (*_PLAIN, "allow_seen")} | {
            "data": str(Path(config.data).resolve()) if isinstance(config.data, str) else None,
            "seed": config.benchmark_settings.seed,
            "options": {f"env.{k}": v for k, v in (env.changed_options if env else {}).items()},
        }
        return cls(
            folder=str(folder.resolve()),
            settings=settings,
            size=problem.training_summary.size,
            fingerprint=_fingerprint(problem),
            ids=[game.id for game in problem.benchmark.games],
            files={path.name: file_digest(path) for path in files},
        )

    @classmethod
    def read(cls, path: Path) -> "Description":
        try:
            return cattrs.structure(read_object(path), cls)
        except cattrs.BaseValidationError:
            raise ElframeError(f"{path} does not describe an export. Remove it.") from None

    def write(self, path: Path) -> None:
        write_object(path, attrs.asdict(self), indent=1)

    def remember(self) -> None:
        with suppress(OSError):  # In a read-only home, the export's own copy must do.
            self.write(_memory() / f"{digest(self.settings)}.json")

    def describes(self, folder: Path) -> bool:
        """Whether the folder has, unchanged, this export's files, its key, or both."""
        found = {name for name in FILES if (folder / name).is_file()}
        return found in (self.files.keys(), self.files.keys() - {KEY}, {KEY}) and all(
            file_digest(folder / name) == self.files.get(name) for name in found
        )

    @property
    def can_be_rebuilt(self) -> bool:
        env, data = self.settings["env"], self.settings["data"]
        installed = [spec.name for spec in registry().specs(EnvironmentSpec)]
        return env in (None, *installed) and (data is None or Path(data).is_dir())

    def mismatches(self, given: Record) -> Iterator[str]:
        """How the export had each of these settings that it had otherwise."""
        own, asked = Config.of(**self.settings), Config.of(**self.settings | given)
        known = self.settings | self.size | {"games": len(self.ids)}
        for name in [name for name in _PLAIN if name in given]:
            value = getattr(asked, name)
            # The first so many games are a benchmark too.
            if value > known[name] if name == "games" else value != known[name]:
                usual = "unset" if known[name] is None else spell(known[name])
                yield f"{flag(name)} {usual}, not {spell(value)}"
        if asked.allow_seen and not own.allow_seen:
            yield "no seen games, and so no need of --allow-seen"
        if (seed := asked.benchmark_settings.seed) != own.seed:
            yield f"--seed {own.seed}, not {seed}"
        if given.get("options"):
            asked = attrs.evolve(own, options={**own.options, **asked.options})
            (plan := Plan.of_problem(asked)).check()
            if plan.problem_label != (label := Plan.of_problem(own).problem_label):
                yield f"the options of {label}, not {plan.problem_label}"

    def complete(self, given: Record) -> Record:
        """The settings to score with. A caller's own may repeat the export's, and no more."""
        if mismatches := "; ".join(self.mismatches(given)):
            raise ElframeError(
                f"These games were exported to {self.folder} with {mismatches}. Leave such "
                "options out. If the answers are to another export, name its folder with --data."
            )
        free = ("games", "seed", "benchmark_seed")
        return self.settings | {name: given[name] for name in free if name in given}

    def check(self, problem: Problem) -> None:
        """Refuses a benchmark that has come out otherwise than when it was exported."""
        ids = [game.id for game in problem.benchmark.games]
        if (_fingerprint(problem), ids) != (self.fingerprint, self.ids[: len(ids)]):
            raise ElframeError(
                f"{problem.plan.problem_label} has changed since it was exported to {self.folder}. "
                f"Restore it. Or score the export as any data folder: put its {KEY} in it, remove "
                f"{DESCRIPTION}, and name it with --data."
            )


def description_in(folder: Path) -> Description | None:
    """That of the export whose files these are, unless the folder is better scored by itself."""
    keyed = (folder / KEY).exists()
    if (folder / DESCRIPTION).exists():
        known = [Description.read(folder / DESCRIPTION)]
    else:
        known = [] if keyed else _remembered()
    found = next((one for one in known if one.describes(folder)), None)
    whole = found and all((folder / name).exists() for name in found.files)
    return (
        None if found and whole and not (found.settings["env"] and found.can_be_rebuilt) else found
    )


def description_for(ids: set[str], given: Record) -> Description | None:
    """That of the one export from here which has these games and suits these settings."""
    having = [
        one
        for one in _remembered()
        if ids <= set(one.ids) and given.get("env", one.settings["env"]) == one.settings["env"]
    ]
    suitable = [one for one in having if not any(one.mismatches(given))]
    # Neither changes what could be learned, so here what is left out may stand for the default.
    for name in ("scramble", "games") if "env" in given else ():
        alike = [one for one in suitable if (one.settings[name] or None) == given.get(name)]
        suitable = alike or suitable
    if len({(one.fingerprint, one.settings["scramble"], *one.ids) for one in suitable}) > 1:
        raise ElframeError(
            f"Several exports have these games: {', '.join(one.folder for one in suitable)}. "
            "Name the one that was answered with --data."
        )
    return next(iter(suitable or having), None)


def _remembered() -> list[Description]:
    return [Description.read(path) for path in sorted(_memory().glob("*.json"))]


def _memory() -> Path:
    return home() / "exports"


def _fingerprint(problem: Problem) -> str:
    source = problem.plan.source
    return digest(problem.training_summary.fingerprint, source and source.digest())
