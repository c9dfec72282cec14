"""Prints a pin for the lowest version of each package that pyproject.toml allows, torch aside."""

import re
import sys
import tomllib
from pathlib import Path

project = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text())["project"]
extras = [needs for name, needs in project["optional-dependencies"].items() if name != "dev"]
for requirement in (each for needs in (project["dependencies"], *extras) for each in needs):
    if not (floor := re.fullmatch(r"([\w-]+)>=([\d.]+)(,.*)?", requirement)):
        sys.exit(f"{requirement} needs a lowest version in pyproject.toml, as in name>=1.2.")
    if floor[1] != "torch":
        print(f"{floor[1]}=={floor[2]}")
