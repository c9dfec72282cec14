"""Replies that were paid for.

They lie beside the cache, and not in it: there an edit to the code, an upgrade or pruning would
throw them away.
"""

import json
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path

from attrs import asdict

from elframe import FatalError
from elframe.cache import reads
from elframe.cache.locks import try_lock
from elframe.files import home
from elframe.hashing import digest
from elframe.jsonl import write_object

from .replies import Reply


class ReplyStore:
    def __init__(self) -> None:
        self._root = home() / "replies"
        self.not_before = 0.0
        """Replies from before this time are asked for again."""
        reads.ignore(self._root)

    def get(self, request: object, send: Callable[[], Reply]) -> Reply:
        """The stored reply to a request, or else what `send` returns, which is stored at once."""
        key = digest(request)
        path = self._root / key[:2] / key / "reply.json"
        if reply := self._read(path):
            return reply
        try:
            with ExitStack() as held:
                # Another run, or another game of this one, may be asking just the same.
                while not try_lock(path.parent, held, seconds=1):
                    pass
                if (reply := self._read(path)) is None:
                    reply = send()
                    write_object(path, {"time": time.time(), "reply": asdict(reply)})
                return reply
        except OSError as error:
            raise FatalError(f"Cannot keep replies in {self._root}: {error.strerror}.") from None

    def _read(self, path: Path) -> Reply | None:
        with suppress(OSError, ValueError, LookupError, TypeError):
            entry = json.loads(path.read_bytes())
            if entry["time"] >= self.not_before:
                return Reply(**entry["reply"])
        return None
