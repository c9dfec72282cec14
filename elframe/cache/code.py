"""Fingerprints of code: a package, with the helpers and the libraries that it imports."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from importlib.util import cache_from_source
from pathlib import Path
from secrets import token_hex

from attrs import field, frozen

from elframe.errors import redacted
from elframe.hashing import digest

from . import packages, reads
from .contents import checksum
from .packages import package_of
from .reads import CORE
from .scripts import Script, read_script

_SECRETS = ("_API_KEY", "_PASSWORD", "_SECRET", "_TOKEN")  # Not even a hash of one is kept.
_PROCESS = token_hex(8)


@frozen
class Code:
    """All the code behind some packages."""

    sources: dict[str, str]
    """A hash of each top-level package that has no version to go by."""
    versions: dict[str, str]
    """The version of each library."""
    hashed: dict[str, str] = field(factory=dict, repr=False)
    """The checksum of each file that went into `sources`."""

    @classmethod
    def on_disk(cls, modules: Iterable[str]) -> "Code":
        """The core, the packages of these modules, and what those import, for a new process."""
        sources, hashed = {}, dict[str, str]()
        versions = {"numpy": packages.version("numpy") or ""}
        plugins = {CORE, *map(package_of, modules)}
        for package in _reach(plugins, surely=True):
            if package not in plugins and (version := packages.version(package)):
                versions[package] = version
                continue
            paths = packages.files(package)
            hashed |= {path: checksum(path) for path in paths.values()}
            contents = {name: hashed[path] for name, path in paths.items()}
            sources[package] = digest(contents, _variables(package)[1])
        return cls(dict(sorted(sources.items())), dict(sorted(versions.items())), hashed)

    @classmethod
    def of(cls, modules: Iterable[str]) -> "Code":
        """The same as this process has it. Old code must not file its work under a new hash."""
        code = cls.on_disk(modules)
        for package, source in code.sources.items():
            if leftovers := _leftovers(package):
                code.sources[package] = digest(source, _PROCESS, leftovers)
        for library in filter(reads.is_replaced, code.versions):
            code.versions[library] += f" (replaced under process {_PROCESS})"
        return code

    def files_read(self) -> dict[str, str]:
        """A checksum of each file that this code has read so far, and that `sources` lacks."""
        helpers = _reach(self.sources, surely=False)
        found = reads.files_read({*self.sources, *(p for p in helpers if not packages.version(p))})
        return {path: then for path, then in found.items() if self.hashed.get(path) != then}


def mentions(module: str, attribute: str) -> bool:
    """Whether a plugin's code, helpers included, reads an attribute of this name anywhere."""
    plugin = package_of(module)
    own = (p for p in _reach([plugin], surely=False) if p == plugin or not packages.version(p))
    return any(script.mentions(attribute) for package in own for script in _scripts(package))


def _reach(start: Iterable[str], surely: bool) -> Iterator[str]:
    """These packages and all that they import, without looking into libraries.

    What is found through an extended path, or by a computed name, depends on what has run so far.
    With `surely` that is left out, so that every process finds the same.
    """
    plugins = set(start)
    waiting, seen = sorted(plugins), set(plugins)
    while waiting:
        if not packages.roots(package := waiting.pop()):
            continue
        yield package
        if package not in plugins and packages.version(package):
            continue
        scripts = _scripts(package)
        imported = {name for script in scripts for name in script.imports}
        if surely and any(script.extends_path for script in scripts):
            imported = set(filter(packages.version, imported))
        if not surely and any(script.computes_imports for script in scripts):
            imported |= _loose_helpers()
        waiting += imported - seen
        seen |= imported


def _scripts(package: str) -> list[Script]:
    # What the core imports besides NumPy, and what it reads, decides no result.
    paths = () if package == CORE else packages.files(package).values()
    return [read_script(path, checksum(path)) for path in paths if path.endswith(".py")]


def _loose_helpers() -> set[str]:
    """The user's own modules that are loaded, but for plugins and programs, which import us."""
    loaded = {*map(package_of, list(sys.modules))} - sys.stdlib_module_names - {CORE, "__main__"}
    own = (name for name in loaded if not all(map(reads.in_library, packages.roots(name))))
    return {name for name in own if not any(CORE in script.imports for script in _scripts(name))}


def _variables(package: str) -> list[dict[str, str]]:
    """The environment variables that it may read: as it was imported, and now."""
    scripts = _scripts(package)
    if not any(script.reads_variables for script in scripts):
        return [{}, {}]
    names = {name for script in scripts for name in script.quoted_names}
    prefixes = tuple(name for name in names if name.endswith("_"))

    def counts(name: str) -> bool:
        # A sweep sets thread counts for its cells, and a run records them by itself.
        ignored = name.endswith(("_NUM_THREADS", *_SECRETS))
        return (name in names or name.startswith(prefixes)) and not ignored

    return [
        {k: redacted(v) for k, v in environment.items() if v is not None and counts(k)}
        for environment in reads.variables(package)
    ]


def _leftovers(package: str) -> list[object]:
    """All in which this process may have a package otherwise than a new process would."""
    first, now = _variables(package)
    edited = reads.changed(reads.files_read([package]))
    doubtful = list(filter(_is_doubtful, reads.unwatched(package)))
    return [first, edited, doubtful] if first != now or edited or doubtful else []


def _is_doubtful(path: str) -> bool:
    """Whether a module that ran unwatched may have read a file, or was edited since it ran."""
    with suppress(OSError):
        if Path(path).stat().st_mtime > Path(cache_from_source(path)).stat().st_mtime:
            return True
    return path.endswith(".py") and read_script(path, checksum(path)).reads_files
