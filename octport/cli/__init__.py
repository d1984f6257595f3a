"""The `octport` command. Each subcommand is a module here, imported only when it is used."""

import sys
from importlib import import_module

import click

from octport import __version__

COMMANDS = ["example", "migrate", "port", "run", "check", "grade"]


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return COMMANDS

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return import_module(f"{__name__}.{cmd_name}").command if cmd_name in COMMANDS else None


@click.group(cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="octport")
def main() -> None:
    """Migrate Octave coursework to Python, run it, and check that both give the same numbers.

    \b
    Example:
      octport example ex1 my-ex1
      octport migrate my-ex1 -o my-ex1-py
      octport check my-ex1 my-ex1-py
    """
    # A file's name may have characters that the console's encoding, such as cp1252, lacks.
    if reconfigure := getattr(sys.stdout, "reconfigure", None):
        reconfigure(errors="backslashreplace")
