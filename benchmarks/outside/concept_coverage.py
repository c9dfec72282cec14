"""How many of the published concepts `objects` can say: each rule must give all tags of list L1.

python benchmarks/outside/concept_coverage.py PATH/TO/concepts
"""

import argparse
from pathlib import Path

import numpy as np
from concept_data import read_rules, read_sets

from elframe import Elements
from elframe_objects.environment import build


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("concepts", type=Path, help="the folder of CONCEPT_*__LIST_L1.txt files")
    folder = parser.parse_args().concepts
    if not any(folder.glob("CONCEPT_*__LIST_L1.txt")):
        parser.error(f"{folder} has no CONCEPT_*__LIST_L1.txt files.")

    interpreter, rules = build().interpreter, read_rules()
    said = objects = 0
    for concept, rule in rules.items():
        sets = read_sets(folder, concept, "L1")
        tags = np.concatenate([shown.tags for shown in sets])
        [ours] = interpreter.tag([rule], Elements.concatenate([shown.elements for shown in sets]))
        if wrong := np.count_nonzero(ours != tags):
            print(f"{concept}: {rule!r} is wrong on {wrong} of {len(tags)} objects")
        said += not wrong
        objects += len(tags)
    print(f"{said} of {len(rules)} concepts are said without a wrong tag, on {objects:,} objects.")


if __name__ == "__main__":
    main()
