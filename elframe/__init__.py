"""A plugin framework for explanatory learning."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .compositional import Compositional
from .elements import Element, Elements, Symbol
from .environment import Environment
from .errors import ElframeError
from .exact import ExactInterpreter
from .grammar import Grammar
from .interfaces import ConjectureGenerator, Glyph, Interpreter, Language, Solver, Universe
from .plugins import (
    CommandSpec,
    EnvironmentSpec,
    InterpreterSpec,
    Setup,
    SolverSpec,
    hookimpl,
    option,
)
from .progress import Progress
from .records import (
    Answer,
    Benchmark,
    Conjecture,
    Game,
    Observations,
    Phenomenon,
    Solution,
    TrainingSet,
)
from .sequences import Sequences

if TYPE_CHECKING:
    from .comparing import compare
    from .comparison import Comparison
    from .config import Config
    from .conformance import Checkup, check
    from .consulting import explain, load, tag
    from .explaining import Explained
    from .exporting import export
    from .listing import list_plugins
    from .model import Model
    from .problem import Problem
    from .running import run
    from .scaffold import new_plugin
    from .scoring import score
    from .store import Run, find_run, list_runs, remove_runs

# Every command imports this package, so the module of a job is imported only when it is used.
_JOBS = {
    "Checkup": "conformance",
    "Comparison": "comparison",
    "Config": "config",
    "Explained": "explaining",
    "Model": "model",
    "Problem": "problem",
    "Run": "store",
    "check": "conformance",
    "compare": "comparing",
    "explain": "consulting",
    "export": "exporting",
    "find_run": "store",
    "list_plugins": "listing",
    "list_runs": "store",
    "load": "consulting",
    "new_plugin": "scaffold",
    "remove_runs": "store",
    "run": "running",
    "score": "scoring",
    "tag": "consulting",
}

__all__ = [
    "Answer",
    "Benchmark",
    "Checkup",
    "CommandSpec",
    "Comparison",
    "Compositional",
    "Config",
    "Conjecture",
    "ConjectureGenerator",
    "Element",
    "Elements",
    "ElframeError",
    "Environment",
    "EnvironmentSpec",
    "ExactInterpreter",
    "Explained",
    "Game",
    "Glyph",
    "Grammar",
    "Interpreter",
    "InterpreterSpec",
    "Language",
    "Model",
    "Observations",
    "Phenomenon",
    "Problem",
    "Progress",
    "Run",
    "Sequences",
    "Setup",
    "Solution",
    "Solver",
    "SolverSpec",
    "Symbol",
    "TrainingSet",
    "Universe",
    "check",
    "compare",
    "explain",
    "export",
    "find_run",
    "hookimpl",
    "list_plugins",
    "list_runs",
    "load",
    "new_plugin",
    "option",
    "remove_runs",
    "run",
    "score",
    "tag",
]


def __dir__() -> list[str]:
    return __all__


if not TYPE_CHECKING:  # Or a type checker would accept any name at all.

    def __getattr__(name: str) -> Any:
        if name not in _JOBS:
            raise AttributeError(f"module 'elframe' has no attribute {name!r}")
        return getattr(import_module(f".{_JOBS[name]}", __name__), name)
