"""A plugin framework for explanatory learning."""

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

__all__ = [
    "Answer",
    "Benchmark",
    "CommandSpec",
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
    "Observations",
    "Phenomenon",
    "Progress",
    "Sequences",
    "Setup",
    "Solution",
    "Solver",
    "SolverSpec",
    "Symbol",
    "TrainingSet",
    "Universe",
    "hookimpl",
    "option",
]
