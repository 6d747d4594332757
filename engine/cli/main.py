"""The list of commands, and how a refusal ends."""

import sys

import typer

from ..errors import TextstrataError
from . import app, assign, cluster, compare, guide, inspect, upkeep
from .groups import expand
from .output import say

commands = typer.Typer(
    help="Find the groups in a file of texts. With no command, the app opens.",
    add_completion=False,
    pretty_exceptions_enable=False,
)
PASS_THROUGH = {"allow_extra_args": True, "ignore_unknown_options": True}
commands.command("app", context_settings=PASS_THROUGH)(app.open_app)
commands.command("prepare")(upkeep.prepare)
commands.command("inspect")(expand(inspect.inspect))
commands.command("cluster")(expand(cluster.cluster))
commands.command("guide")(expand(guide.guide))
commands.command("assign")(expand(assign.assign))
commands.command("compare")(expand(compare.compare))
commands.command("cache")(upkeep.cache)


def main(arguments: list[str] | None = None) -> None:
    """Run a command. Bad input exits 2 with its message."""
    arguments = sys.argv[1:] if arguments is None else arguments
    if not arguments or (arguments[0].startswith("--") and arguments[0] != "--help"):
        arguments = ["app", *arguments]
    try:
        commands(arguments, prog_name="textstrata")
    except TextstrataError as error:
        say(f"Error: {error}")
        sys.exit(2)
    except MemoryError:
        say("Error: this machine ran out of memory. Use --sample, or a smaller model.")
        sys.exit(2)
