"""The files that users' code has read in this process, modules included.

A plugin may take a table from any file, so nothing but watching it tells what a result rests on.
A relative path is kept as it is, since in another working folder it means another file.
"""

# ruff: noqa: PTH100, PTH113, PTH118  (This runs whenever a file is opened; pathlib is slow.)

import os
import sys
import sysconfig
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from importlib.util import source_from_cache
from pathlib import Path
from types import FrameType
from typing import Any

from .contents import Stamp, checksum, checksum_at, stamp

CORE = __name__.partition(".")[0]

_STANDARD = os.path.join(sysconfig.get_path("stdlib"), "")
_WRITING = os.O_WRONLY | os.O_CREAT | os.O_TRUNC
# These check on files, look for installed packages, or quote a line for a warning.
_ONLOOKERS = (f"{__package__}.", "importlib.metadata", "linecache")
# Code that called one of these has asked for a result, and is no part of it.
_JOBS = tuple(f"{CORE}.{job}" for job in ("experiment.running", "sweep", "evaluation", "exchange"))

_read: dict[str, dict[tuple[str, bool], Stamp | None]] = defaultdict(dict)
"""By package: each path, whether it was read during an import, and its stamp then."""
_inherited: dict[frozenset[str], dict[str, Stamp | None]] = defaultdict(dict)
_made: dict[str, set[str]] = defaultdict(set)
"""By package, the files that it wrote, and as `$NAME` the variables that it set."""
_temporary: dict[str, set[str]] = defaultdict(set)
_loaded: dict[str, Stamp | None] = {}
_importers: dict[str, set[str]] = defaultdict(set)
_former: dict[str, dict[str, str | None]] = defaultdict(dict)
"""By package, what variables were when it was imported, if they have been set since."""
_unwatched: set[str] = set()
_ignored = {"/proc/", "/sys/", "/dev/"}
_news = 0


def watch() -> None:
    """Starts watching, for good."""
    for name, module in list(sys.modules.items()):
        if (path := _file_of(module)) is None or name in sys.stdlib_module_names:
            continue
        _loaded[path] = stamp(path)
        # A module that is waiting for `import elframe` to end has most of its work ahead.
        waiting = getattr(vars(module).get("__spec__"), "_initializing", False)
        if not waiting and name.partition(".")[0] != CORE:
            _unwatched.add(path)
    sys.addaudithook(_notice)


def ignore(folder: Path) -> None:
    """Leaves out a folder whose contents have checksums of their own."""
    _ignored.add(os.path.join(os.path.abspath(folder), ""))


def inherit(packages: Iterable[str], paths: Iterable[str]) -> None:
    """Counts files as read now, because something that was made from them is taken from a cache."""
    _inherited[frozenset(packages)] |= {path: stamp(path) for path in paths}


def news() -> int:
    """A number that rises whenever `files_read` may have more to say."""
    return _news


def files_read(packages: Collection[str]) -> dict[str, str]:
    """The modules of these packages and the files that they read, with their checksums then."""
    # A plugin's other threads may be reading meanwhile, so each loop is over a copy.
    stamps = [(path, _loaded.get(path) or stamp(path)) for path in _modules(packages)]
    stamps += [(key[0], then) for package in packages for key, then in list(_read[package].items())]
    made = set[str]().union(*(_made[package] for package in packages))
    found: dict[str, str] = {}
    for path, then in stamps:
        # A file that the code itself keeps rewriting is its notebook, and not its input.
        if os.path.abspath(path) not in made or then == stamp(path):
            seen = checksum_at(path, then)
            found[path] = seen if found.get(path, seen) == seen else "read in two versions"
    for heirs, files in list(_inherited.items()):
        if heirs.issubset(packages):
            found = {path: checksum_at(path, then) for path, then in files.copy().items()} | found
    return dict(sorted(found.items()))


def changed(files: Mapping[str, str]) -> dict[str, str]:
    """Those of `files_read` that are different now."""
    return {path: then for path, then in files.items() if checksum(path) != then}


def is_replaced(module: str) -> bool:
    """Whether this process has loaded a module whose file is another one now."""
    path = _file_of(sys.modules.get(module))
    return path in _loaded and _loaded[path] != stamp(path)


def unwatched(package: str) -> list[str]:
    """The files of those of its modules that ran before elframe was imported."""
    return [path for path in _modules([package]) if path in _unwatched]


def variables(package: str) -> tuple[dict[str, str | None], dict[str, str | None]]:
    """The environment as the package was imported, and as it is now but for its own changes."""
    former, own = _former[package].copy(), _made[package]
    undone = {name: value for name, value in former.items() if f"${name}" in own}
    return {**os.environ, **former}, {**os.environ, **undone}


def in_library(path: str) -> bool:
    """Whether the file was installed with Python or by pip."""
    return "site-packages" in path or "dist-packages" in path or path.startswith(_STANDARD)


def _modules(packages: Collection[str]) -> list[str]:
    loaded = list(sys.modules.items())
    paths = (_file_of(module) for name, module in loaded if name.partition(".")[0] in packages)
    return [path for path in paths if path]


def _file_of(module: object) -> str | None:
    # Not with getattr, which would set off a lazy module.
    path = getattr(module, "__dict__", {}).get("__file__")
    return os.path.abspath(path) if isinstance(path, str) else None


def _notice(event: str, arguments: tuple[Any, ...]) -> None:
    """Python calls this for every audited event, so it must be quick, and never raise."""
    if event not in _EVENTS:
        return
    with suppress(TypeError, ValueError, OSError):
        caller = sys._getframe(1)
        if not caller.f_code.co_filename.startswith("<frozen importlib"):
            _EVENTS[event](caller, *arguments)
        elif event == "open" and not arguments[2] & _WRITING:
            _importing(caller, os.path.abspath(os.fsdecode(arguments[0])))


def _importing(caller: FrameType, path: str) -> None:
    path = source_from_cache(path) if "__pycache__" in path else path
    _loaded[path] = stamp(path)
    if not in_library(path):
        _importers[path] |= set(_readers(caller)[0])
        _reading(caller, path)


def _opening(caller: FrameType, path: Any, mode: str | None, flags: int) -> None:
    (_making if flags & _WRITING else _reading)(caller, path)


def _reading(caller: FrameType, given: Any, *_: object) -> None:
    path = os.path.normpath(os.fsdecode(given or "."))
    if (whole := os.path.abspath(path)).startswith(tuple(_ignored)):
        return
    readers, at_import = _readers(caller)
    if in_library(path) and readers and (readers[0] in path or "-packages" not in path):
        del readers[1:]  # A library's version stands for its own files.
    places = {str(place) for place in (Path(whole), *Path(whole).parents)} if readers else ()
    for package in readers:
        if _temporary[package].isdisjoint(places):
            _note(package, path, at_import)


def _running(caller: FrameType, program: Any, words: Any, folder: Any, *_: object) -> None:
    """What another program reads cannot be seen, but its script is among its arguments."""
    line = words if isinstance(words, list | tuple) else [words]
    for word in (part for each in map(os.fsdecode, line) for part in {each, *each.split()}):
        path = os.path.join(os.fsdecode(folder or ""), word)
        if os.path.isfile(path) and word != sys.executable:
            _reading(caller, path)


def _making(caller: FrameType, path: Any, *_: object) -> None:
    for package in _readers(caller)[0]:
        _made[package].add(os.path.abspath(os.fsdecode(path)))


def _discarding(caller: FrameType, path: Any) -> None:
    """What passes through a temporary file comes from elsewhere."""
    for package in _readers(caller)[0]:
        _temporary[package].add(os.path.abspath(os.fsdecode(path)))


def _setting(caller: FrameType, given: Any, *_: object) -> None:
    name = os.fsdecode(given)
    for package in [module for module in list(sys.modules) if "." not in module]:
        _former[package].setdefault(name, os.environ.get(name))
    for package in _readers(caller)[0]:
        _made[package].add(f"${name}")


_EVENTS: dict[str, Callable[..., None]] = {
    "open": _opening,
    "os.listdir": _reading,
    "os.scandir": _reading,
    "sqlite3.connect": _reading,
    "ctypes.dlopen": lambda caller, library: _running(caller, None, library, None),
    "subprocess.Popen": _running,
    "tempfile.mkdtemp": _discarding,
    "tempfile.mkstemp": _discarding,
    "os.rename": lambda caller, source, target, *_: _making(caller, target),
    "os.putenv": _setting,
    "os.unsetenv": _setting,
}


def _note(package: str, path: str, at_import: bool) -> None:
    global _news
    now, files = stamp(path), _read[package]
    _news += files.get((path, at_import), ()) != now
    files[path, at_import] = now


def _readers(caller: FrameType) -> tuple[list[str], bool]:
    """The packages on the stack, innermost first, and whether one is being imported."""
    readers: dict[str, None] = {}
    at_import = False
    for frame in _stack(caller):
        module, code = str(frame.f_globals.get("__name__")), frame.f_code
        if module.startswith(_ONLOOKERS) or (module, code.co_name) == ("shutil", "rmtree"):
            return [], False
        if module.startswith(_JOBS):
            break
        package = module.partition(".")[0]
        if package in (CORE, "__main__") or package in sys.stdlib_module_names:
            continue
        # A module that was imported by a computed name works for whoever imported it.
        readers |= dict.fromkeys([package, *_importers.get(code.co_filename, ())])
        at_import |= code.co_name == "<module>"
        if code.co_name == "<module>" and in_library(code.co_filename):
            break
    return list(readers), at_import


def _stack(frame: FrameType | None) -> Iterator[FrameType]:
    while frame:
        yield frame
        frame = frame.f_back
