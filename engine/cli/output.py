"""What commands print. Results go to stdout; progress and warnings go to stderr."""

import json
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from ..core.notices import Notice
from ..core.progress import Progress
from ..core.wording import counted
from ..export.summary import summary as summarise
from ..project.result import Result

CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def show(line: str, file: Any = None) -> None:
    """Print a line in which a user's text can neither steer the terminal nor fail to encode."""
    file = file or sys.stdout
    encoding = file.encoding or "utf-8"
    print(CONTROL.sub("?", line).encode(encoding, "replace").decode(encoding), file=file)


def say(line: str) -> None:
    show(line, sys.stderr)


def say_notices(notices: Iterable[Notice]) -> None:
    for notice in notices:
        say(f"{notice.severity.capitalize()}: {notice}")


def show_json(value: Any) -> None:
    print(json.dumps(value, indent=2))


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """Show a bar with the time left on a terminal, and elsewhere a line for each stage."""
    from rich import progress as bars
    from rich.console import Console

    console, seen = Console(stderr=True), set()
    columns = (bars.TextColumn("{task.description}"), bars.BarColumn(), bars.TaskProgressColumn())
    with bars.Progress(
        *columns,
        bars.TimeRemainingColumn(),
        console=console,
        transient=True,
        disable=not console.is_terminal,
    ) as bar:
        task = bar.add_task("Starting", total=None)

        def report(stage: str, done: float, total: float) -> None:
            if stage != bar.tasks[0].description:
                bar.reset(task, description=stage)
            if not console.is_terminal and stage not in seen:
                seen.add(stage)
                say(stage)
            bar.update(task, completed=done, total=total or None)

        yield report


def show_result(result: Result, as_json: bool) -> None:
    """Print the warnings, then the clusters and their scores."""
    summary = summarise(result)
    say_notices(result.notices)
    if as_json:
        return show_json(summary)
    columns = result.corpus.title
    noun = "theme" if result.has_themes else "cluster"
    show(f"{summary['documents']:,} documents from '{columns}' in {summary['k']} {noun}s")
    show(f"{noun:>7} {'size':>8}  name")
    for cluster in summary["clusters"]:
        show(f"{cluster['cluster']:>7} {cluster['size']:>8,}  {cluster['name']}")
    if result.has_themes:
        show(f"{counted(summary['no_theme'], 'document has', 'documents have')} no theme.")
    if result.coded and result.coded.agreement:
        show(result.coded.progress_in_words)
    if summary.get("set_aside"):
        show(f"{summary['set_aside']:,} documents are set aside.")
    if others := summary.get("other_k"):
        show(f"Other good values of --k: {', '.join(map(str, others))}")
    if scores := summary["scores"]:
        show(
            f"Against '{result.corpus.label_title}': NMI {scores['nmi']:.3f}, "
            f"ARI {scores['ari']:.3f}, accuracy {scores['accuracy']:.3f}"
            + (" (after corrections)" if summary.get("edited") else "")
        )
    if (accuracy := summary.get("accuracy_by_name")) is not None:
        show(f"By seed name: accuracy {accuracy:.3f}")
