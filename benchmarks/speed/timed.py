"""Runs one command, and writes down the time spent in some functions and the peak memory.

python timed.py REPORT.json elframe:run,elframe:tag ARGUMENT...
"""

import json
import resource
import sys
from collections.abc import Callable
from pathlib import Path
from pkgutil import resolve_name
from time import perf_counter
from typing import Any

from elframe_cli.main import main

spent = []


def watched(function: Callable[..., Any]) -> Callable[..., Any]:
    def call(*arguments: object, **settings: object) -> Any:
        start = perf_counter()
        result = function(*arguments, **settings)
        spent.append(perf_counter() - start)
        return result

    return call


if __name__ == "__main__":
    report, functions, *arguments = sys.argv[1:]
    for target in filter(None, functions.split(",")):
        owner, _, name = target.rpartition(":")
        setattr(resolve_name(owner), name, watched(getattr(resolve_name(owner), name)))
    status = main(arguments, standalone_mode=False)
    whose = resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN
    peak = max(resource.getrusage(who).ru_maxrss for who in whose)
    megabytes = peak / (2**20 if sys.platform == "darwin" else 2**10)
    Path(report).write_text(json.dumps({"seconds": sum(spent), "megabytes": megabytes}), "utf-8")
    sys.exit(status)
