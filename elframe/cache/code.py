"""Fingerprints of code: a package, with the helpers and the libraries that it imports."""

import json
import os
import re
import sys
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path
from secrets import token_hex

from attrs import frozen

from elframe.hashing import digest

from . import reads

CORE = __name__.partition(".")[0]
_IMPORT = re.compile(
    rb"(?:^|;)[ \t]*(?:from[ \t]+(\w+)[\w.]*[ \t]+import|import[ \t]+([^\n;#]+))", re.M
)
_VARIABLE = re.compile(rb"""(?:environ(?:\.get\(|\[)|getenv\()\s*["'](\w+)""")
_PROCESS = token_hex(8)


@frozen
class Code:
    """All the code behind some packages, as this process has it."""

    sources: dict[str, str]
    """A hash of each top-level package that has no version to go by."""
    versions: dict[str, str]
    """The version of each library."""

    @classmethod
    def of(cls, modules: Iterable[str]) -> "Code":
        """The core, the packages of these modules, and whatever those import."""
        sources, versions = {}, {"numpy": _version("numpy") or ""}
        plugins = {CORE, *map(package_of, modules)}
        waiting, seen = sorted(plugins), set(plugins)
        while waiting:
            package = waiting.pop()
            if not _roots(package):
                continue
            if package not in plugins and (version := _version(package)):
                versions[package] = version
                continue
            sources[package], imported = _examine(package, _files(package))
            waiting += imported - seen
            seen |= imported
        return cls(dict(sorted(sources.items())), dict(sorted(versions.items())))

    def files_read(self) -> dict[str, str]:
        """A hash of each file beyond its own that this code has read so far."""
        own = tuple(str(root) for package in self.sources for root in _roots(package))
        return reads.files_read(self.sources, but=own)


def package_of(target: str) -> str:
    """The top-level package of a module, or of a spec's target."""
    return target.partition(":")[0].partition(".")[0]


def mentions(module: str, attribute: str) -> bool:
    """Whether a plugin's code, helpers included, reads an attribute of this name anywhere."""
    pattern = re.compile(rf"""[.'"]{attribute}\b""".encode())
    packages = Code.of([module]).sources.keys() - {CORE}
    files = (file for package in packages for file in _files(package) if file.suffix == ".py")
    return any(pattern.search(file.read_bytes()) for file in files)


def _examine(package: str, files: list[Path]) -> tuple[str, set[str]]:
    """The package's hash, and the other packages that it imports."""
    contents = [file.read_bytes().replace(b"\r\n", b"\n") for file in files]
    scripts = [text for file, text in zip(files, contents, strict=True) if file.suffix == ".py"]
    # What the core imports besides NumPy decides no result.
    script = b"" if package == CORE else b"\n".join(scripts)
    names = (name for match in _IMPORT.findall(script) for name in b"".join(match).split(b","))
    imported = {found[0].decode() for name in names if (found := re.search(rb"\w+", name))}
    variables = {name.decode(): os.environ.get(name.decode()) for name in _VARIABLE.findall(script)}
    # Old code must not file its work under the hash of the new.
    old = (_PROCESS, edited) if (edited := reads.outdated([package])) else None
    return digest(*contents, variables, old), imported - sys.stdlib_module_names


def _roots(package: str) -> list[Path]:
    """A package's folders, or a module's file, found without importing it."""
    try:
        spec = find_spec(package)
    except (ImportError, ValueError):
        return []
    places = (spec.submodule_search_locations or [spec.origin or ""]) if spec else []
    return [Path(place).absolute() for place in places if place]


def _files(package: str) -> list[Path]:
    roots = _roots(package)
    files = [root for root in roots if root.is_file()]
    for root in roots:
        for folder, folders, names in os.walk(root, followlinks=True):
            folders[:] = sorted(filter(reads.is_content, folders))
            files += [Path(folder, name) for name in sorted(names) if reads.is_content(name)]
    return [file for file in files if file.is_file()]


@cache
def _version(package: str) -> str | None:
    """None unless it is a release. What pip took from a folder may change under one version."""
    with suppress(metadata.PackageNotFoundError):
        return _release(package)
    with suppress(LookupError, metadata.PackageNotFoundError):
        return _release(_distributions()[package][0])
    return None


def _release(name: str) -> str | None:
    distribution = metadata.distribution(name)
    place = str(distribution.locate_file(""))
    if not (distribution.read_text("INSTALLER") or reads.in_library(place)):
        return None
    if {"dir_info", "vcs_info"} & json.loads(
        distribution.read_text("direct_url.json") or "{}"
    ).keys():
        return None
    # What follows a plus names the build, in which a laptop and a cluster may differ.
    return distribution.version.partition("+")[0]


_distributions = cache(metadata.packages_distributions)
