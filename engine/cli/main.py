"""The list of commands, and how a refusal ends."""

import dataclasses
import inspect
import sys
from collections.abc import Callable
from functools import wraps
from importlib import import_module
from typing import Any

import typer

from ..core.errors import TextstrataError
from ..runtime import interpreter
from .app import open_app

HOMES = {
    "prepare": "upkeep",
    "inspect": "inspect",
    "cluster": "cluster",
    "themes": "themes",
    "guide": "guide",
    "assign": "projects",
    "export": "projects",
    "compare": "compare",
    "projects": "projects",
    "cache": "upkeep",
}


def _commands(asked: str) -> typer.Typer:
    """Build the program. Only the command asked for is imported, unless all must be listed."""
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
        interpreter.tune()
    if not arguments or (arguments[0].startswith("--") and arguments[0] != "--help"):
        arguments = ["app", *arguments]
    try:
        _commands(arguments[0])(arguments, prog_name="textstrata")
    except (TextstrataError, MemoryError) as error:
        from .output import say

        no_memory = "this machine ran out of memory. Use --sample, or a smaller model."
        say(f"Error: {no_memory if isinstance(error, MemoryError) else error}")
        sys.exit(2)


def expand(command: Callable[..., None]) -> Callable[..., None]:
    """Replace each dataclass parameter by its fields, so that commands can share options."""
    groups: dict[str, Any] = {}
    flat: list[inspect.Parameter] = []
    for name, parameter in inspect.signature(command).parameters.items():
        kind: Any = parameter.annotation
        if dataclasses.is_dataclass(kind):
            groups[name] = kind
            flat += inspect.signature(groups[name]).parameters.values()
        else:
            flat.append(parameter)

    @wraps(command)
    def run(**values: Any) -> None:
        built = {
            name: kind(**{field.name: values.pop(field.name) for field in dataclasses.fields(kind)})
            for name, kind in groups.items()
        }
        command(**built, **values)

    run.__signature__ = inspect.Signature([p.replace(kind=p.KEYWORD_ONLY) for p in flat])  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in flat}
    return run
