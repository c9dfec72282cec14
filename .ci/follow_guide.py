"""Follows a guide word for word, in the current folder: `python follow_guide.py GUIDE.md`.

A `bash` block is run. A `python` or `toml` block is saved under the path in its first line.
"""

import re
import subprocess
import sys
from pathlib import Path

_BLOCK = re.compile(r"^```(bash|python|toml)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


def follow(guide: Path) -> None:
    blocks = _BLOCK.findall(guide.read_text(encoding="utf-8"))
    if not blocks:
        sys.exit(f"{guide} has no code to run.")
    for language, code in blocks:
        if language == "bash":
            subprocess.run(["bash", "-euxc", code], check=True)
        else:
            path = Path(code.partition("\n")[0].removeprefix("# "))
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(code, encoding="utf-8")


if __name__ == "__main__":
    follow(Path(sys.argv[1]))
