"""Starting a new plugin from a template."""

import re
from importlib.resources import files
from importlib.util import find_spec
from os import PathLike
from pathlib import Path
from string import Template

from elframe.arguments import checked
from elframe.errors import ElframeError, suggest
from elframe.files import drafts, user_path
from elframe.plugins.registry import NOUNS, registry
from elframe.plugins.specs import EnvironmentSpec, GeneratorSpec, SolverSpec

_KINDS = {NOUNS[spec]: spec for spec in (EnvironmentSpec, SolverSpec, GeneratorSpec)}


@checked
def new_plugin(folder: str | PathLike[str], kind: str = "environment") -> list[Path]:
    """Writes an installable environment, solver or generator, named after `folder`.

    Returns its files, which appear all together or not at all.
    """
    if kind not in _KINDS:
        raise ElframeError(f"There is no template for {kind!r}. {suggest(kind, _KINDS)}")
    folder = user_path(folder)
    name = folder.resolve().name
    package = f"elframe_{name.replace('-', '_')}"
    _check_name(name, package, kind)
    # A draft is all that a killed attempt leaves.
    if folder.is_file() or any(not path.match(".draft-*") for path in folder.glob("*")):
        raise ElframeError(f"{folder} already exists. Choose another name, or move it away.")
    templates = {
        "pyproject.toml": "pyproject.toml",
        f"{package}/{kind}.py": f"{kind}.py",
        f"{package}/plugin.py": f"{kind}_plugin.py",
        f"tests/test_{kind}.py": f"test_{kind}.py",
    }
    with drafts(folder, ("pyproject.toml", package, "tests")) as draft:
        for place, template in templates.items():
            text = (files(__package__) / "templates" / f"{template}.tmpl").read_text("utf-8")
            text = Template(text).substitute(name=name, package=package, kind=kind)
            (draft / place).parent.mkdir(exist_ok=True)
            (draft / place).write_text(text, encoding="utf-8")
        (draft / package / "__init__.py").touch()
    return [folder / place for place in templates]


def _check_name(name: str, package: str, kind: str) -> None:
    if not re.fullmatch(r"[a-z][a-z0-9]*([-_][a-z0-9]+)*", name):
        raise ElframeError(
            f"{name!r} cannot name a plugin. Start with a letter, and use lower-case letters and "
            "digits, with - or _ between words, as in card-tricks."
        )
    if find_spec(package) or name in (spec.name for spec in registry().specs(_KINDS[kind])):
        raise ElframeError(f"The name {name!r} is taken by an installed package. Choose another.")
