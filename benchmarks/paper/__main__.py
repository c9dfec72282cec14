"""Repeats the experiments of the paper on Odeen, and prints the tables of docs/paper.md.

    python benchmarks/paper            # All of them, in this order.
    python benchmarks/paper cost       # Or some.

Finished runs are stored and trained parts are cached, so an interrupted sweep resumes.
"""

import sys

from cost import cost
from matrix import matrix
from reading import ill_formed, interpreters
from scores import held_out, sizes, strict, thinking_time

EXPERIMENTS = [sizes, interpreters, held_out, strict, thinking_time, ill_formed, cost, matrix]


def main() -> None:
    named = {experiment.__name__: experiment for experiment in EXPERIMENTS}
    if unknown := set(sys.argv[1:]) - named.keys():
        raise SystemExit(
            f"There is no experiment {unknown.pop()!r}. Choose from: {', '.join(named)}."
        )
    for name in sys.argv[1:] or named:
        print(f"\n## {name}")
        named[name]()


if __name__ == "__main__":
    main()
