"""`textstrata projects`"""

from datetime import datetime
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..core.errors import TextstrataError
from ..core.wording import counted
from ..storage.files import save_file
from ..storage.stores import FolderStore, data_folder, open_folder
from .output import progress_bar, show
from .output_options import check_outputs


def projects(
    id: Annotated[str | None, Argument(help="One of the listed projects.")] = None,
    save: Annotated[
        Path | None, Option(metavar="FILE.strata", help="Write that project as one file.")
    ] = None,
) -> None:
    """List the projects that the app has saved, from every browser, or write one to a file."""
    found = FolderStore(data_folder()).everything()
    if (id is None) != (save is None):
        raise TextstrataError(
            "Give both a project and the file to write it to, or neither.", "save"
        )
    if save is None:
        show(f"{counted(len(found), 'project')} in {data_folder()}")
        for _, entry in found:
            when = f"{datetime.fromtimestamp(entry.saved):%Y-%m-%d %H:%M}"
            show(
                f"{entry.id:<16}  {when}  {entry.name}, {counted(entry.corrections, 'correction')}"
            )
        return
    folder = next((folder for folder, entry in found if entry.id == id), None)
    if folder is None:
        raise TextstrataError(f"There is no project '{id}'. `textstrata projects` lists them.")
    check_outputs([], save)
    with progress_bar() as progress:
        save_file(open_folder(folder), save, progress)
