"""What can be told of a Python file from its text. In doubt, it says too much."""

import re
import sys
from functools import cache
from pathlib import Path

from attrs import frozen

_IMPORT = re.compile(
    r"(?:^|[;:])[ \t]*(?:from[ \t]+(\w+)[\w.]*[ \t]+import|import[ \t]+([^\n;#]+))", re.M
)
_IMPORT_CALL = re.compile(r"""(?:import_module|__import__)\(\s*(?:["'](\w+)[\w.]*["']\s*[,)])?""")
_QUOTED_NAME = re.compile(r"""["']([A-Za-z]\w+)["'{%]""")
_READING = re.compile(r"\b(?:open|read|load|glob|listdir|iterdir|connect)\w*\(")


@frozen
class Script:
    text: str
    imports: frozenset[str]
    """The top-level packages that it names, beyond the standard library."""
    computes_imports: bool
    """Whether it also imports by names that are known only when it runs."""

    @property
    def extends_path(self) -> bool:
        return "sys.path" in self.text or "addsitedir" in self.text

    @property
    def reads_files(self) -> bool:
        return bool(_READING.search(self.text))

    @property
    def reads_variables(self) -> bool:
        return "getenv" in self.text or (
            "environ" in self.text and bool(re.search(r"environ\b", self.text))
        )

    @property
    def quoted_names(self) -> list[str]:
        return _QUOTED_NAME.findall(self.text)

    def mentions(self, attribute: str) -> bool:
        return bool(re.search(rf"""[.'"]{attribute}\b""", self.text))


@cache
def read_script(path: str, checksum: str) -> Script:
    """Each version of a file is read once."""
    try:
        text = Path(path).read_text("utf-8-sig", errors="replace").replace("\\\n", " ")
    except OSError:
        text = ""
    lists = ("".join(match) for match in _IMPORT.findall(text))
    stated = {name for each in lists for name in re.findall(r"(?:^|,)\s*(\w+)", each)}
    called = set(_IMPORT_CALL.findall(text))
    return Script(text, frozenset((stated | called) - {""} - sys.stdlib_module_names), "" in called)
