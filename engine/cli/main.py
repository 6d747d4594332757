"""The list of commands, and how a refusal ends."""

import atexit
import gc
import sys
from importlib import import_module

import typer

from ..core.errors import TextstrataError
from .app import open_app
from .groups import expand

HOMES = {
    "prepare": "upkeep",
    "inspect": "inspect",
    "cluster": "cluster",
    "themes": "themes",
    "guide": "guide",
    "assign": "assign",
    "export": "export",
    "compare": "compare",
    "projects": "projects",
    "cache": "upkeep",
}


def _commands(asked: str) -> typer.Typer:
    """Only the command that was asked for is imported, unless all must be listed."""
    commands = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
    about = "Find the groups in a file of texts. With no command, the app opens."
    commands.callback(help=about)(lambda: None)
    pass_through = {"allow_extra_args": True, "ignore_unknown_options": True}
    commands.command("app", context_settings=pass_through)(open_app)
    for name, home in HOMES.items():
        if asked == name or asked not in ("app", *HOMES):
            commands.command(name)(expand(getattr(import_module(f".{home}", __package__), name)))
    return commands


def main(arguments: list[str] | None = None) -> None:
    """Run a command. Bad input exits 2 with its message."""
    if arguments is None:
        arguments = sys.argv[1:]
        # The libraries' objects live to the end. Searching them for garbage is a fifth of a run.
        gc.set_threshold(50_000)
        atexit.register(gc.freeze)
    if not arguments or (arguments[0].startswith("--") and arguments[0] != "--help"):
        arguments = ["app", *arguments]
    try:
        _commands(arguments[0])(arguments, prog_name="textstrata")
    except (TextstrataError, MemoryError) as error:
        from .output import say

        no_memory = "this machine ran out of memory. Use --sample, or a smaller model."
        say(f"Error: {no_memory if isinstance(error, MemoryError) else error}")
        sys.exit(2)
