"""Starting a new environment plugin from the template."""

import re
from importlib.resources import files
from importlib.util import find_spec
from pathlib import Path
from string import Template

from elframe.errors import ElframeError
from elframe.files import user_path
from elframe.plugins.registry import registry
from elframe.plugins.specs import EnvironmentSpec


def new_plugin(folder: str | Path) -> list[Path]:
    """Writes an installable environment, named after `folder`, and returns its files."""
    folder = user_path(folder)
    name = folder.resolve().name
    if not re.fullmatch(r"[a-z][a-z0-9]*([-_][a-z0-9]+)*", name):
        raise ElframeError(
            f"{name!r} cannot name an environment. Start with a letter, and use lower-case "
            "letters and digits, with - or _ between words, as in card-tricks."
        )
    if folder.exists() and (folder.is_file() or any(folder.iterdir())):
        raise ElframeError(f"{folder} already exists. Choose another name, or move it away.")
    package = f"elframe_{name.replace('-', '_')}"
    if find_spec(package) or name in (spec.name for spec in registry().specs(EnvironmentSpec)):
        raise ElframeError(f"The name {name!r} is taken by an installed package. Choose another.")
    paths = [
        folder / "pyproject.toml",
        folder / package / "environment.py",
        folder / package / "plugin.py",
        folder / "tests" / "test_environment.py",
    ]
    for path in paths:
        template = files(__package__) / "templates" / f"{path.name}.tmpl"
        text = Template(template.read_text(encoding="utf-8")).substitute(name=name, package=package)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
    (folder / package / "__init__.py").touch()
    return paths
