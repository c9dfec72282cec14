"""Where a top-level package lies, and whether it has a version to go by. Nothing is imported."""

import json
import os
from contextlib import suppress
from functools import cache
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path

from . import reads
from .contents import Stamp, is_content, stamp


def package_of(target: str) -> str:
    """The top-level package of a module, or of a spec's target."""
    return target.partition(":")[0].partition(".")[0]


def roots(package: str) -> list[str]:
    """A package's folders, or a module's file."""
    try:
        spec = find_spec(package)
    except (ImportError, ValueError):
        return []
    places = (spec.submodule_search_locations or [spec.origin or ""]) if spec else []
    return [str(Path(place).absolute()) for place in places if place]


def files(package: str) -> dict[str, str]:
    """The path of each of its files, by a name that is the same on every machine."""
    found = {}
    for number, root in enumerate(roots(package)):
        if Path(root).is_file():
            found[Path(root).name] = root
        for folder, folders, names in os.walk(root, followlinks=True):
            folders[:] = filter(is_content, folders)
            place = folder.removeprefix(root).replace(os.sep, "/")
            for name in filter(is_content, names):
                found[f"{number}{place}/{name}"] = f"{folder}{os.sep}{name}"
    return found


def version(package: str) -> str | None:
    """None unless it is a release. What pip took from a folder may change under one version."""
    if not (places := roots(package)):
        return None
    first = Path(places[0], "__init__.py") if Path(places[0]).is_dir() else places[0]
    return _version(package, places[0], stamp(str(first)))


@cache
def _version(package: str, root: str, installed: Stamp | None) -> str | None:
    """An upgrade changes the last argument, so that a process that lives on looks again."""
    with suppress(metadata.PackageNotFoundError):
        return _release(package, root)
    # The search by contents is slow, and a user's own helper would seldom be found.
    if reads.in_library(root):
        with suppress(LookupError, metadata.PackageNotFoundError):
            return _release(_distributions()[package][0], root)
    return None


def _release(name: str, root: str) -> str | None:
    distribution = metadata.distribution(name)
    place = Path(str(distribution.locate_file(""))).absolute()
    origin = json.loads(distribution.read_text("direct_url.json") or "{}")
    installed = distribution.read_text("INSTALLER") or reads.in_library(root)
    if not installed or place != Path(root).parent or origin.keys() & {"dir_info", "vcs_info"}:
        return None
    # What follows a plus names the build, in which a laptop and a cluster may differ.
    return distribution.version.partition("+")[0]


_distributions = cache(metadata.packages_distributions)
