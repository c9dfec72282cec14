"""The folder of a saved model. It is all data: nothing in it is imported, unpickled or run."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path

import attrs

from elframe.benchmark.training_summary import TrainingSummary
from elframe.cache import reads
from elframe.errors import ElframeError, describe
from elframe.evaluation.record import Provenance
from elframe.hashing import digest, file_digest
from elframe.interfaces import Learner
from elframe.jsonl import Record, read_object, write_object
from elframe.plugins.registry import registry
from elframe.plugins.specs import LEARNED, EnvironmentSpec

FORMAT = 2
SOLVER, SUMMARY, MANIFEST = ENTRIES = "solver", "training.json", "model.json"
_PARTS = ("generator", "interpreter")


def write_model(
    folder: Path, learners: Mapping[str, Learner], summary: TrainingSummary, facts: Provenance
) -> None:
    """Fills an empty folder with what each role has learned."""
    places = {role: SOLVER if role == SOLVER else f"{SOLVER}/{role}" for role in learners}
    for role, learner in learners.items():
        (folder / places[role]).mkdir(parents=True, exist_ok=True)
        learner.save(folder / places[role])
    write_object(folder / SUMMARY, summary.record())
    manifest = {
        "created": datetime.now(UTC).isoformat(),
        "training": summary.size | {"fingerprint": summary.fingerprint},
        **attrs.asdict(facts),
        "parts": {role: {"name": facts.config[role], "folder": places[role]} for role in places},
        "files": {name: file_digest(path) for name, path in _files(folder).items()},
    }
    write_object(folder / MANIFEST, {"format": FORMAT, "id": digest(manifest), **manifest}, 2)


def _migrate(manifest: Record) -> Record:
    """In format 1, the solver kept all that was learned, its own learned parts included."""
    config = manifest["config"]
    options = config["options"] | dict.fromkeys(_PARTS, config["options"]["solver"])
    config = config | {"generator": None, "noise": 0.0, "objects": {}, "options": options}
    parts = {role: {"name": LEARNED, "folder": SOLVER} for role in _PARTS}
    parts[SOLVER] = {"name": config["solver"], "folder": SOLVER}
    return manifest | {"config": config, "parts": parts}


class SavedModel:
    """Reads the manifest at once, and the rest when it is needed."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._manifest = read_object(folder / MANIFEST) if (folder / MANIFEST).is_file() else {}
        if type(version := self._manifest.pop("format", None)) is not int:
            raise ElframeError(
                f"{folder} is not a saved model, which is a folder with the {MANIFEST} that "
                "`elframe run --save DIR` writes."
            )
        if not 1 <= version <= FORMAT:
            raise ElframeError(
                f"{folder} is a model of format {version}, and this version of elframe reads "
                f"formats up to {FORMAT}. A later format needs a later elframe."
            )
        self.id: str = self._manifest.pop("id", "")
        """A hash of all that the model holds."""
        if self.id != digest(self._manifest):
            raise self._damaged(MANIFEST, "has changed since it was saved")
        with self._reading():
            if version == 1:
                self._manifest = _migrate(self._manifest)
            self._parts: dict[str, dict[str, str]] = self._manifest["parts"]
            self.config: Record = self._manifest["config"]
            """The resolved settings of the run that trained it."""
            self.size: Record = self._manifest["training"]

    def complete(self, chosen: Record) -> Record:
        """A caller's settings, with the model's in place of those that were left out."""
        saved = self.config
        taken = {name: saved[name] for name in ("solver", "preset", "seed")}
        # An interpreter that it did not learn, such as the exact one, is for each run to name.
        if "interpreter" in self._parts:
            taken["interpreter"] = self._parts["interpreter"]["name"]
        if saved["generator"] is not None:
            taken["generator"] = saved["generator"]
        if lacking := sorted(saved["objects"].keys() & taken.keys() - chosen.keys()):
            arguments = ", ".join(f"{role}={saved[role]}(...)" for role in lacking)
            raise ElframeError(
                f"The model in {self.folder} was made of Python objects, whose code it does not "
                f"hold. Load it from Python, with {arguments}."
            )
        options: Record = {}
        if chosen.get("seed", saved["seed"]) == saved["seed"]:
            taken["benchmark_seed"] = saved["benchmark_seed"]
        installed = [spec.name for spec in registry().specs(EnvironmentSpec)]
        named = saved["env"] in installed and "env" not in saved["objects"]
        if named and chosen.get("env", saved["env"]) == saved["env"]:
            taken["env"] = saved["env"]
            options |= {f"env.{key}": value for key, value in saved["options"]["env"].items()}
            if saved["data"] is None:
                taken |= {name: saved[name] for name in ("rules", "observations")}
        options |= chosen.get("options", {})
        # A flag that is left out arrives as False.
        scramble = chosen.get("scramble") or saved["scramble"]
        return taken | chosen | {"options": options, "scramble": scramble}

    @cached_property
    def training_summary(self) -> TrainingSummary:
        with self._reading():
            return TrainingSummary.restore(read_object(self._intact / SUMMARY))

    def options_of(self, role: str, name: object) -> Record:
        """The options under which a part was trained, if the model has it."""
        holder = self._holder(role, name)
        return dict(self.config["options"][holder]) if holder else {}

    def restore(self, role: str, name: str, learner: Learner) -> None:
        if (holder := self._holder(role, name)) is None:
            raise ElframeError(
                f"The model in {self.folder} has no trained {role} {name!r}, and no data to train "
                f"one on. Name another with --{role}."
            )
        reads.ignore(self.folder)
        with self._reading():
            learner.load(self._intact / self._parts[holder]["folder"])

    def _holder(self, role: str, name: object) -> str | None:
        """The role whose folder has this part. Parts of one name may share their networks."""
        roles = [role] if role == SOLVER else [role, *_PARTS]
        return next((r for r in roles if r in self._parts and self._parts[r]["name"] == name), None)

    def files(self) -> list[Path]:
        return [self.folder / name for name in (MANIFEST, *self._manifest["files"])]

    @cached_property
    def _intact(self) -> Path:
        """The folder, once checked. Weights with a flaw would load, and give wrong answers."""
        found = _files(self.folder)
        for name, checksum in self._manifest["files"].items():
            if name not in found:
                raise self._damaged(name, "is missing")
            if file_digest(found[name]) != checksum:
                raise self._damaged(name, "has changed since it was saved")
        return self.folder

    def _damaged(self, name: str, fault: str) -> ElframeError:
        return ElframeError(
            f"The model in {self.folder} is damaged: {name} {fault}. Copy or save it again."
        )

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except ElframeError:
            raise
        except Exception as error:
            raise ElframeError(f"Cannot load {self.folder}: {describe(error)}") from error


def _files(folder: Path) -> dict[str, Path]:
    paths = [folder / SUMMARY, *sorted((folder / SOLVER).rglob("*"))]
    return {path.relative_to(folder).as_posix(): path for path in paths if path.is_file()}
