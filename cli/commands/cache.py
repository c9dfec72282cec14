"""`elframe cache`"""

from collections import defaultdict
from collections.abc import Sequence

import click

import elframe
from elframe.cache.upkeep import CacheEntry
from elframe.files import cache_folder

from ..render.terminal import show, table
from ..render.text import print_json, printable
from .options import json_option


@click.group("cache", invoke_without_command=True)
@json_option
@click.pass_context
def command(context: click.Context, as_json: bool) -> None:
    """Show what is cached: benchmarks, trained parts, and the answers of unfinished runs."""
    if context.invoked_subcommand is None:
        _show(elframe.list_cache(), "The cache holds", as_json)
    elif as_json:
        raise click.UsageError(f"Put --json after {context.invoked_subcommand!r}.")


@command.command("prune")
@click.option("--days", type=float, default=30, show_default=True, help="With 0, all of it goes.")
@json_option
def prune(days: float, as_json: bool) -> None:
    """Delete what no run has used for so many days. Stored runs and saved models stay."""
    _show(elframe.prune_cache(days), "Deleted", as_json)


def _show(entries: Sequence[CacheEntry], title: str, as_json: bool) -> None:
    sizes = defaultdict(list)
    for entry in entries:
        sizes[entry.kind].append(entry.size)
    kinds = {
        kind: {"entries": len(each), "bytes": sum(each)} for kind, each in sorted(sizes.items())
    }
    if as_json:
        print_json({"folder": str(cache_folder()), "kinds": kinds})
        return
    if kinds:
        rows = [(k, f"{of['entries']:,}", f"{of['bytes'] / 1e6:,.1f}") for k, of in kinds.items()]
        show(table(("Kind", "Entries", "MB"), rows))
    total = sum(entry.size for entry in entries) / 1e6
    click.echo(printable(f"{title} {total:,.1f} MB in {cache_folder()}."))
