"""`elframe list`"""

import click

import elframe
from elframe.plugins.options import spell

from ..render.text import print_json, printable


@click.command("list")
# Not the shared option, whose module imports much of what a run needs.
@click.option("--json", "as_json", is_flag=True, help="Print one JSON value.")
def command(as_json: bool) -> None:
    """Show the environments, solvers and their parts, and plugins that failed to load."""
    found = elframe.list_plugins()
    if as_json:
        print_json(found)
        return
    page = click.HelpFormatter(max_width=100)
    for title, entries in found.items():
        rows, scope = [], "env" if title == "environments" else title.removesuffix("s")
        for entry in entries:
            if title == "failed":
                rows.append((entry["plugin"], f"({entry['package']}) {entry['reason']}"))
                continue
            only = f" (for {entry['environment']})" if entry.get("environment") else ""
            rows.append((entry["name"], entry["summary"] + only))
            for option in entry["options"]:
                setting = f"{scope}.{option['name']}={spell(option['default'])}"
                rows.append((f"  -o {setting}", option["help"]))
        if rows:
            with page.section(title.capitalize()):
                page.write_dl([(printable(name), printable(text)) for name, text in rows])
    click.echo(page.getvalue(), nl=False)
