"""Everything that decides a result, found without importing any plugin's heavy code."""

from contextlib import suppress
from functools import cache
from importlib.metadata import PackageNotFoundError, version
from os.path import isfile
from pathlib import Path
from typing import Any

import attrs

from elframe.cache.entries import package_of, source_digest
from elframe.data.folders import data_files
from elframe.hashing import digest, file_digest
from elframe.plugins.registry import registry
from elframe.plugins.specs import Spec

from .config import Config


def data_digest(config: Config) -> str | None:
    """A hash of the data folder's files, wherever it lies."""
    if config.data is None:
        return None
    return digest({path.name: file_digest(path) for path in data_files(Path(config.data))})


def option_files(options: Any) -> dict[str, str]:
    """A hash of each file that a plugin's options name."""
    values = attrs.asdict(options).values()
    names = [n for value in values for n in (value if isinstance(value, list | tuple) else [value])]
    # Unlike `Path.is_file`, this takes text that is too long to be a path.
    return {n: file_digest(Path(n)) for n in names if isinstance(n, str) and isfile(n)}  # noqa: PTH113


def provenance(config: Config, *, solver: bool = True) -> dict[str, Any]:
    """The resolved `config`, and the `versions` and `sources` of the code that it runs.

    Answers that were made elsewhere have no `solver` here.
    """
    resolved = attrs.asdict(config) | {
        "benchmark_seed": config.protocol.seed,
        "env_version": config.env_spec.version if config.env_spec else None,
        "data_digest": data_digest(config),
        "model_id": config.saved and config.saved.id,
        "option_files": option_files(config.env_options)
        | (option_files(config.solver_options) if solver else {}),
        "options": {
            "env": attrs.asdict(config.env_options),
            "solver": attrs.asdict(config.solver_options) if solver else {},
        },
    }
    return {"config": resolved, **code_of(config, solver=solver)}


def code_of(config: Config, *, solver: bool = True) -> dict[str, dict[str, str]]:
    """The part of `provenance` that depends on what is installed."""
    plugins = [config.env_spec, config.solver_spec if solver else None, config.interpreter_spec]
    specs: list[Spec] = [spec for spec in plugins if spec]
    offers = [registry().offer(spec) for spec in specs]
    modules = ["elframe", *(package_of(spec.target) for spec in specs)]
    return {
        "versions": _library_versions() | {offer.package: offer.version for offer in offers},
        "sources": {module: source_digest(module) for module in modules},
    }


def run_key(facts: dict[str, Any], *ignored: str) -> str:
    """Runs with the same `provenance` have the same key, wherever their folders lie.

    So do those that differ only in the `ignored` settings.
    """
    config = facts["config"] | dict.fromkeys(("data", "load", *ignored))
    return digest(config, facts["versions"], facts["sources"])


@cache
def _library_versions() -> dict[str, str]:
    versions = {}
    for package in ("elframe", "numpy", "torch"):
        with suppress(PackageNotFoundError):
            # What follows a plus names the build, in which a laptop and a cluster may differ.
            versions[package] = version(package).partition("+")[0]
    return versions
