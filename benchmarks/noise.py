"""Scores `crn` on Odeen when 2% of the training tags are wrong.

python benchmarks/noise.py
"""

import json
import random
from pathlib import Path
from tempfile import TemporaryDirectory

import elframe

FLIPPED = 0.02


def corrupt(path: Path) -> None:
    chance = random.Random(0).random
    phenomena = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]
    for phenomenon in phenomena:
        for observation in phenomenon["observations"]:
            observation[1] ^= chance() < FLIPPED
    path.write_text("".join(json.dumps(each) + "\n" for each in phenomena), encoding="utf-8")


def main() -> None:
    with TemporaryDirectory() as scratch:
        folder = Path(scratch, "noisy")
        elframe.export(folder, env="odeen")
        corrupt(folder / "train.jsonl")
        run = elframe.run(env="odeen", data=folder, solver="crn")
    print(f"NRS {run.metrics['nrs']:.3f}, R-Acc {run.metrics['r_acc']:.3f}")
    print(f"{run.summary['seconds']['fit']:.0f} s of training")


if __name__ == "__main__":
    main()
