"""Progress on standard error: bars in a terminal, and an occasional line in a log."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from datetime import timedelta
from time import monotonic
from typing import TYPE_CHECKING, Any, TypeVar

import click

from elframe import Progress

from .render.text import printable

if TYPE_CHECKING:
    import rich.progress

T = TypeVar("T")

_LOG_SECONDS = 15


def watch() -> Progress:
    """The progress display that suits standard error."""
    return Bars() if sys.stderr.isatty() else Lines()


def watched(job: Callable[..., T], *arguments: Any, **settings: Any) -> T:
    """Calls a function of `elframe`. What its plugins print must not end up among the results."""
    with redirect_stdout(sys.stderr):
        return job(*arguments, progress=watch(), **settings)


class Lines(Progress):
    """For a file or a pipe. Work that is quick says nothing."""

    @contextmanager
    def task(self, name: str, total: int, done: int = 0) -> Iterator[Callable[[int], None]]:
        started = spoke = monotonic()
        new = 0

        def advance(units: int) -> None:
            nonlocal new, spoke
            new += units
            if monotonic() - spoke >= _LOG_SECONDS and 0 < new < total - done:
                spoke = monotonic()
                left = (spoke - started) / new * (total - done - new)
                self.note(f"{name}: {(done + new) / total:.0%}, {_clock(left)} left")

        yield advance
        if (seconds := monotonic() - started) >= 1:
            self.note(f"{name}: done in {_clock(seconds)}")

    def note(self, message: str) -> None:
        click.echo(printable(message, keep="\n"), err=True)


class Bars(Lines):
    """For a terminal. Tasks may nest, and the display lasts only while there is one."""

    _display: "rich.progress.Progress | None" = None

    @contextmanager
    def task(self, name: str, total: int, done: int = 0) -> Iterator[Callable[[int], None]]:
        display = self._display = self._display or _new_display()
        display.start()
        task = display.add_task(printable(name), total=total, completed=done)
        try:
            yield lambda units: display.advance(task, units)
        finally:
            display.remove_task(task)
            if not display.tasks:
                display.stop()
                self._display = None

    def note(self, message: str) -> None:
        if self._display is None:
            super().note(message)
        else:
            self._display.console.out(printable(message, keep="\n"), highlight=False)


def _new_display() -> "rich.progress.Progress":
    from rich import console, progress, table  # Slow to import; quick commands draw no bar.

    return progress.Progress(
        # The one column that may wrap, so that a long name never hides the time left.
        progress.TextColumn("{task.description}", markup=False, table_column=table.Column()),
        progress.BarColumn(bar_width=20, table_column=table.Column(no_wrap=True)),
        progress.TaskProgressColumn(),
        progress.TimeElapsedColumn(table.Column(no_wrap=True)),
        progress.TimeRemainingColumn(table_column=table.Column(no_wrap=True)),
        "left",
        console=console.Console(stderr=True),
        refresh_per_second=2,
        # A step of a sweep takes minutes, which the usual half minute would not span.
        speed_estimate_period=3600,
        transient=True,
        redirect_stdout=False,
    )


def _clock(seconds: float) -> str:
    return str(timedelta(seconds=round(seconds)))
