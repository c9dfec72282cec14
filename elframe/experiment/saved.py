"""The folder of a saved model. It is all data: nothing in it is imported, unpickled or run."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path

from elframe.benchmark.training_summary import TrainingSummary
from elframe.errors import ElframeError, describe
from elframe.hashing import digest, file_digest
from elframe.interfaces import Solver
from elframe.jsonl import Record, read_object, write_object
from elframe.plugins.registry import registry
from elframe.plugins.specs import EnvironmentSpec

FORMAT = 1
SOLVER, OUTLINE, MANIFEST = ENTRIES = "solver", "training.json", "model.json"


def write_model(folder: Path, solver: Solver, summary: TrainingSummary, facts: Record) -> None:
    """Fills an empty folder. `facts` are the provenance of the training."""
    (folder / SOLVER).mkdir()
    solver.save(folder / SOLVER)
    write_object(folder / OUTLINE, summary.record())
    manifest = {
        "created": datetime.now(UTC).isoformat(),
        "training": summary.size | {"fingerprint": summary.fingerprint},
        **facts,
        "files": {name: file_digest(path) for name, path in _files(folder).items()},
    }
    write_object(folder / MANIFEST, {"format": FORMAT, "id": digest(manifest), **manifest}, 2)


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
        if version != FORMAT:
            raise ElframeError(
                f"{folder} is a model of format {version}, and this version of elframe reads "
                f"format {FORMAT}. A later format needs a later elframe."
            )
        self.id: str = self._manifest.pop("id", "")
        """A hash of all that the model holds."""
        if self.id != digest(self._manifest):
            raise self._damaged(MANIFEST, "has changed since it was saved")
        with self._reading():
            self.config: Record = self._manifest["config"]
            """The resolved settings of the run that trained it."""
            self.size: Record = self._manifest["training"]

    def complete(self, chosen: Record) -> Record:
        """A caller's settings, with the model's in place of those that were left out."""
        saved = self.config
        taken = {name: saved[name] for name in ("solver", "preset", "seed")}
        options = {f"solver.{key}": value for key, value in saved["options"]["solver"].items()}
        if chosen.get("seed", saved["seed"]) == saved["seed"]:
            taken["benchmark_seed"] = saved["benchmark_seed"]
        installed = [spec.name for spec in registry().specs(EnvironmentSpec)]
        if saved["env"] in installed and chosen.get("env", saved["env"]) == saved["env"]:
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
            return TrainingSummary.restore(read_object(self._intact / OUTLINE))

    def restore(self, solver: Solver) -> None:
        with self._reading():
            solver.load(self._intact / SOLVER)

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
    paths = [folder / OUTLINE, *sorted((folder / SOLVER).rglob("*"))]
    return {path.relative_to(folder).as_posix(): path for path in paths if path.is_file()}
