"""How long work tells whoever is watching."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager


class Progress:
    """Tells nobody. The command line has a subclass that draws bars with the time left."""

    @contextmanager
    def task(self, name: str, total: int, done: int = 0) -> Iterator[Callable[[int], None]]:
        """Work of `total` units, `done` of them earlier. Yields a function to add finished ones."""
        yield lambda units: None

    def note(self, message: str) -> None:
        """Something that the user should know now."""
