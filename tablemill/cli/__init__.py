"""The `tablemill` command. Each public module here is one subcommand, named `command` in it."""

from __future__ import annotations

import pkgutil
from importlib import import_module
from typing import Any

import click

from tablemill.core.errors import TablemillError
from tablemill.core.version import VERSION
from tablemill.text.urls import without_secrets


class _Commands(click.Group):
    """Imports a subcommand only when it is asked for, so that none pays for another's libraries."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [module.name for module in pkgutil.iter_modules(__path__) if not module.name.startswith("_")]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return (
            import_module(f"{__name__}.{cmd_name}").command if cmd_name in self.list_commands(ctx) else None
        )

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # click ends quietly on it
        except (TablemillError, OSError) as error:
            raise click.ClickException(without_secrets(str(error))) from error


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(VERSION, prog_name="tablemill")
def main() -> None:
    """Find the tables in web pages, PDFs and spreadsheets, and give every data cell its labels."""
