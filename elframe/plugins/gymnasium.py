"""Registering the active game with Gymnasium, which elframe must not spend time on importing.

`gymnasium.make("elframe:elframe/Active-v0")` imports elframe and expects the name to be there. If
elframe came first, that import does nothing, so then the name is added when Gymnasium arrives.
"""

import sys
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import ModuleType


def offer() -> None:
    if module := sys.modules.get("gymnasium"):
        _register(module)
    else:
        sys.meta_path.insert(0, _Finder())


def _register(gymnasium: ModuleType) -> None:
    if hasattr(gymnasium, "register"):  # A user's own file may have the name.
        gymnasium.register("elframe/Active-v0", "elframe_llm.gym:ActiveEnv")


class _Finder:
    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name) if name == "gymnasium" else None
        if spec is None or type(spec.loader) is not SourceFileLoader:
            return None
        spec.loader = _Loader(name, spec.loader.path)
        return spec


class _Loader(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        super().exec_module(module)
        _register(module)
