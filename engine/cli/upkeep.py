"""`textstrata prepare` and `textstrata cache`"""

from typing import Annotated

from typer import Option

from ..runtime import cache as folder
from .output import progress_bar, show


def prepare() -> None:
    """Download the model and compute the samples. After this the app needs no network."""
    from ..teaching.prepare import prepare

    with progress_bar() as progress:
        prepare(progress)
    show("The model and the samples are ready.")


def cache(clear: Annotated[bool, Option("--clear", help="Empty it.")] = False) -> None:
    """Show where the cache is and how large, or empty it."""
    if clear:
        show(f"Freed {folder.clear() / 1e6:,.0f} MB.")
    show(f"{folder.root()} holds {folder.size() / 1e6:,.0f} MB of {folder.cap() / 1e6:,.0f} MB.")
