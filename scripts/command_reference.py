"""Prints the command reference, made from the commands themselves.

python scripts/command_reference.py > docs/commands.md
"""

from __future__ import annotations

import click

from tablemill.cli import main

WIDTH = 100


def reference() -> str:
    root = click.Context(main, None, "tablemill", **main.context_settings, terminal_width=WIDTH)
    rows, sections = [], []
    for name in main.list_commands(root):
        command = main.get_command(root, name)
        assert command
        context = click.Context(command, root, name, **command.context_settings)
        rows.append(f"| [`{name}`](#{name}) | {command.get_short_help_str(limit=200)} |\n")
        sections.append(f"\n## {name}\n\n```\n{command.get_help(context)}\n```\n")
    return (
        "# Commands\n\n"
        "<!-- Made by: python scripts/command_reference.py > docs/commands.md -->\n\n"
        "`tablemill COMMAND --help` prints the same text.\n\n"
        f"| Command | What it does |\n|---|---|\n{''.join(rows)}{''.join(sections)}"
    )


if __name__ == "__main__":
    click.echo(reference(), nl=False)
