"""The options that have a language model write the names."""

from dataclasses import dataclass
from typing import Annotated, Any

from typer import Option

from ..core.errors import TextstrataError
from ..core.notices import warning
from ..core.wording import counted
from ..models import LocalModel, language_model
from ..project.model_names import adopt, ask, preview, prompts
from ..project.project import Project
from .output import progress_bar, say, say_notices


def _option(*flags: str, metavar: str | None = None, help: str) -> Any:
    return Option(*flags, metavar=metavar, help=help, rich_help_panel="Names by a language model")


@dataclass(frozen=True)
class NameOptions:
    llm: Annotated[
        str | None,
        _option(
            metavar="local|ADDRESS",
            help="Have a language model write the names: `local` runs one on this machine, and "
            "an address sends texts of each cluster to that OpenAI-style server.",
        ),
    ] = None
    llm_model: Annotated[
        str | None,
        _option(metavar="NAME", help="The model, as the server or Hugging Face names it."),
    ] = None
    llm_preview: Annotated[
        bool, _option("--llm-preview", help="Print what would be sent, and send nothing.")
    ] = False

    def check_address(self) -> None:
        if self.llm is not None:
            language_model(self.llm)
        elif self.llm_model:
            raise TextstrataError(
                "A language model needs “local” or its server's address too.", "llm"
            )

    def named(self, project: Project) -> Project:
        """Have the model name the clusters. A failure only warns, so that the run is not lost."""
        if self.llm is None and not self.llm_preview:
            return project
        try:
            return self._named(project)
        except TextstrataError as error:
            say_notices([warning(error.message)])
            return project

    def _named(self, project: Project) -> Project:
        result = project.finished()
        model = language_model(self.llm, self.llm_model or "") if self.llm else None
        asked = prompts(result, model)
        what = f"{counted(len(asked), 'prompt')} with texts and keywords"
        if isinstance(model, LocalModel):
            plan = f"{what} stay on this machine. {model.download_notice()}"
        else:
            plan = f"{what} go to {model.url if model else 'the server'}."
        if self.llm_preview or model is None:
            say(f"{preview(asked)}\n\nNothing was sent. Without the preview, these {plan}")
            return project
        say(f"Naming: {plan}")
        with progress_bar() as progress:
            replies = ask(model, result, progress)
        edit, notice = adopt(result, replies)
        say_notices([notice] if notice else [])
        return project.correct(result, edit)
