"""The options that have a language model write the names."""

from dataclasses import dataclass
from typing import Annotated, Any

from typer import Option

from ..core.errors import TextstrataError
from ..core.notices import warning
from ..core.wording import counted
from ..naming.chat import language_model
from ..project.model_names import adopt, ask, preview, prompts
from ..project.project import Project
from .output import progress_bar, say, say_notices


def _option(*flags: str, metavar: str | None = None, help: str) -> Any:
    return Option(*flags, metavar=metavar, help=help, rich_help_panel="Names by a language model")


@dataclass(frozen=True)
class NameOptions:
    llm: Annotated[
        str | None,
        _option(metavar="ADDRESS", help="Send texts of each cluster to this OpenAI-style server."),
    ] = None
    llm_model: Annotated[
        str | None, _option(metavar="NAME", help="The model, as that server names it.")
    ] = None
    llm_preview: Annotated[
        bool, _option("--llm-preview", help="Print what would be sent, and send nothing.")
    ] = False

    def check_address(self) -> None:
        if self.llm is not None:
            language_model(self.llm)
        elif self.llm_model:
            raise TextstrataError("A language model needs its server's address too.", "llm")

    def named(self, project: Project) -> Project:
        """A failure is only a warning, so that the run is not lost."""
        if self.llm is None and not self.llm_preview:
            return project
        try:
            return self._named(project)
        except TextstrataError as error:
            say_notices([warning(error.message)])
            return project

    def _named(self, project: Project) -> Project:
        result = project.finished()
        asked = prompts(result)
        model = language_model(self.llm, self.llm_model or "") if self.llm else None
        what = f"{counted(len(asked), 'prompt')} with texts and keywords"
        where = f" to {model.url}" if model else ""
        if self.llm_preview or model is None:
            say(preview(asked))
            say(f"\nNothing was sent. These {what} would go{where or ' to the server'}.")
            return project
        say(f"Sending {what}{where}.")
        with progress_bar() as progress:
            replies = ask(model, asked, progress)
        edit, notice = adopt(result, replies)
        say_notices([notice] if notice else [])
        return project.correct(result, edit)
