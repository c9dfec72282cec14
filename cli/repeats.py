"""Refusing an option that is given twice, where click would keep the last and drop the rest."""

from collections import Counter

import click


def refuse_repeats(parent: click.Context, words: list[str]) -> None:
    """Looks through the words that follow a group's own: a subcommand's name, and so on."""
    group = parent.command
    if not (words and isinstance(group, click.Group)):
        return
    if (command := group.get_command(parent, words[0])) is None:
        return
    # Lenient, since any other fault is for the command itself to report.
    settings = {**command.context_settings, "resilient_parsing": True}
    if group.chain:
        settings["allow_interspersed_args"] = False
    context = command.context_class(command, parent, words[0], **settings)
    _, rest, given = command.make_parser(context).parse_args(words[1:])
    for option, times in Counter(given).items():
        if times > 1 and isinstance(option, click.Option) and not (option.multiple or option.count):
            flag = max(option.opts, key=len)
            raise click.UsageError(f"{flag} was given {times} times. Give it once.", context)
    refuse_repeats(parent if group.chain else context, rest)
