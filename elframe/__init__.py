"""A plugin framework for explanatory learning."""

from .config import Config
from .compositional import Compositional
from .elements import Element, Elements, Symbol
from .environment import Environment
from .errors import ElframeError
from .exact import ExactInterpreter
from .exporting import export
from .grammar import Grammar
from .interfaces import ConjectureGenerator, Glyph, Interpreter, Language, Solver, Universe
from .listing import list_plugins
from .model import Model, tag
from .plugins import (
    CommandSpec,
    EnvironmentSpec,
    InterpreterSpec,
    Setup,
    SolverSpec,
    hookimpl,
    option,
)
from .problem import Problem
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
from .running import run
from .sequences import Sequences
from .store import Run, find_run, list_runs, remove_runs

__all__ = [
    "Answer",
    "Benchmark",
    "CommandSpec",
    "Config",
    "Compositional",
    "Conjecture",
    "ConjectureGenerator",
    "Element",
    "Elements",
    "ElframeError",
    "Environment",
    "EnvironmentSpec",
    "ExactInterpreter",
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
    "export",
    "find_run",
    "hookimpl",
    "list_plugins",
    "list_runs",
    "option",
    "remove_runs",
    "run",
    "tag",
]
