"""A plugin framework for explanatory learning.

The modules here hold the five `interfaces`, the `records` that pass between them, and what rules
mean (`semantics`). Each subpackage has its own map:

- `toolkit`: what environments are built from. `search`: conjecture and criticism.
- `plugins`: how both are offered and found. `authoring` starts and checks new ones.
- `benchmark`, `data`: games, generated or brought along. `cache` keeps what took long.
- `experiment`: one run. `sweep` makes many, and `evaluation` scores, stores and compares them.
- `interactive`, `exchange`: questions from people, and answers from other programs.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .cache import reads
from .elements import Element, Elements, Symbol
from .environment import Environment, Examples, Notation
from .errors import ElframeError, FatalError
from .interfaces import ConjectureGenerator, Glyph, Interpreter, Language, Solver, Universe
from .plugins import gymnasium
from .plugins.specs import (
    CommandSpec,
    EnvironmentSpec,
    GeneratorSpec,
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
    Call,
    Conjecture,
    FitReport,
    Game,
    Observations,
    Phenomenon,
    Solution,
    TrainingSet,
    Workload,
)
from .toolkit.exact import ExactInterpreter

if TYPE_CHECKING:
    from .authoring.checker import Checkup, check
    from .authoring.scaffold import new_plugin
    from .cache.upkeep import list_cache, prune_cache
    from .evaluation.comparison import Comparison
    from .evaluation.diagnosis import Diagnosis
    from .evaluation.runs import Run, find_run, list_runs, remove_runs
    from .exchange.exporting import export
    from .exchange.rewards import reward
    from .exchange.scoring import score
    from .experiment.config import Config
    from .experiment.model import Model
    from .experiment.problem import Problem
    from .experiment.running import run
    from .interactive.queries import explain, load, tag
    from .plugins.listing import list_plugins
    from .search.explaining import Explained
    from .search.solver import Rationalist
    from .sweep.api import compare
    from .toolkit.compositional import Compositional
    from .toolkit.grammar import Grammar
    from .toolkit.sequences import Sequences

# From now on, so that no file that a plugin reads goes unnoticed.
reads.watch()
gymnasium.offer()

# Every command imports this package, so these names' modules are imported only when they are used.
_LAZY = {
    "Checkup": "authoring.checker",
    "Comparison": "evaluation.comparison",
    "Compositional": "toolkit.compositional",
    "Config": "experiment.config",
    "Diagnosis": "evaluation.diagnosis",
    "Explained": "search.explaining",
    "Grammar": "toolkit.grammar",
    "Model": "experiment.model",
    "Problem": "experiment.problem",
    "Rationalist": "search.solver",
    "Run": "evaluation.runs",
    "Sequences": "toolkit.sequences",
    "check": "authoring.checker",
    "compare": "sweep.api",
    "explain": "interactive.queries",
    "export": "exchange.exporting",
    "find_run": "evaluation.runs",
    "list_cache": "cache.upkeep",
    "list_plugins": "plugins.listing",
    "list_runs": "evaluation.runs",
    "load": "interactive.queries",
    "new_plugin": "authoring.scaffold",
    "prune_cache": "cache.upkeep",
    "remove_runs": "evaluation.runs",
    "reward": "exchange.rewards",
    "run": "experiment.running",
    "score": "exchange.scoring",
    "tag": "interactive.queries",
}

__all__ = [
    "Answer",
    "Benchmark",
    "Call",
    "Checkup",
    "CommandSpec",
    "Comparison",
    "Compositional",
    "Config",
    "Conjecture",
    "ConjectureGenerator",
    "Diagnosis",
    "Element",
    "Elements",
    "ElframeError",
    "Environment",
    "EnvironmentSpec",
    "ExactInterpreter",
    "Examples",
    "Explained",
    "FatalError",
    "FitReport",
    "Game",
    "GeneratorSpec",
    "Glyph",
    "Grammar",
    "Interpreter",
    "InterpreterSpec",
    "Language",
    "Model",
    "Notation",
    "Observations",
    "Phenomenon",
    "Problem",
    "Progress",
    "Rationalist",
    "Run",
    "Sequences",
    "Setup",
    "Solution",
    "Solver",
    "SolverSpec",
    "Symbol",
    "TrainingSet",
    "Universe",
    "Workload",
    "check",
    "compare",
    "explain",
    "export",
    "find_run",
    "hookimpl",
    "list_cache",
    "list_plugins",
    "list_runs",
    "load",
    "new_plugin",
    "option",
    "prune_cache",
    "remove_runs",
    "reward",
    "run",
    "score",
    "tag",
]


def __dir__() -> list[str]:
    return __all__


if not TYPE_CHECKING:  # Or a type checker would accept any name at all.

    def __getattr__(name: str) -> Any:
        if name not in _LAZY:
            raise AttributeError(f"module 'elframe' has no attribute {name!r}")
        return getattr(import_module(f".{_LAZY[name]}", __name__), name)
