"""The `elframe` command. Each subcommand is imported only when it is called."""

import errno
import io
import sys
from pkgutil import resolve_name
from typing import Any

import click

from elframe import CommandSpec, ElframeError
from elframe.errors import suggest
from elframe.files import cache_folder
from elframe.plugins.registry import registry

from .render.text import printable
from .repeats import refuse_repeats

COMMANDS = {
    "list": "Show the environments, solvers, generators and interpreters",
    "run": "Build a benchmark, train a solver, solve and score",
    "compare": "Run solvers side by side, and print their table",
    "score": "Score answers that were made elsewhere",
    "runs": "List, show, diagnose and remove stored runs",
    "cache": "Show and prune what is cached",
    "tag": "Say whether an explanation holds of elements",
    "explain": "Find the rule behind your own board",
    "play": "Guess a secret rule, or let a solver guess yours",
    "export": "Write a benchmark as a data folder",
    "new": "Write an environment, a solver or a generator to start from",
    "check": "Check that a plugin keeps its promises",
}
"""Each is the `command` of the module with its name."""


class Commands(click.Group):
    """Our commands and those of plugins, with failures that users cause told in plain words."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_summaries())

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name in COMMANDS:
            command: click.Command = resolve_name(f"{__package__}.commands.{cmd_name}:command")
        elif cmd_name in _summaries():
            command = registry().load(registry().find(CommandSpec, cmd_name))
        elif ctx.resilient_parsing or cmd_name.startswith("-"):
            return None
        else:
            advice = suggest(cmd_name, _summaries()) + registry().broken()
            raise click.UsageError(f"There is no command {cmd_name!r}. {advice}", ctx)
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if not ctx.resilient_parsing:
            refuse_repeats(ctx, args)
        return super().resolve_command(ctx, args)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(_summaries().items()))

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except ElframeError as error:
            raise click.ClickException(printable(error.message, keep="\n")) from None
        except OSError as error:
            if error.errno == errno.EPIPE:
                raise
            raise click.ClickException(printable(_explain(error))) from None
        except MemoryError:
            raise click.ClickException("Out of memory. Try smaller sizes.") from None
        except KeyboardInterrupt:
            click.echo("\nInterrupted. The same command carries on from here.", err=True)
            raise click.exceptions.Exit(130) from None


def _explain(error: OSError) -> str:
    message = f"{error.strerror or error}" + (f": {error.filename}" if error.filename else "")
    if error.errno == errno.ENOSPC:
        message += f". Make room and try again; {cache_folder()} can always be deleted."
    return message


def _summaries() -> dict[str, str]:
    offered = {spec.name: spec.summary for spec in registry().specs(CommandSpec)}
    return COMMANDS | {name: text for name, text in offered.items() if name not in COMMANDS}


@click.group("elframe", cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="elframe")
def main() -> None:
    """Explanatory learning: benchmarks, solvers, and the means to compare them."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Windows would write files in a code page. A terminal may lack the signs of a drawing.
            encoding = None if stream.isatty() else "utf-8"
            stream.reconfigure(encoding=encoding, errors="backslashreplace")
