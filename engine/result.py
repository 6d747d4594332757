"""What the library's functions return: a thin view of a project, or of assigned rows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Unpack
from warnings import warn

import numpy as np
import pandas as pd

from .coding.codebook import codebook_frame
from .core.arrays import Floats, Ints
from .core.errors import TextstrataError
from .core.metrics import Scores
from .core.progress import Progress, silent
from .corpus.corpus import Corpus
from .corpus.load import Source
from .export import explanations as explaining
from .export import themes as theming
from .export.redacted import redact
from .export.summary import summary
from .export.tables import result_frame, write_frame
from .findings.settings import Choices, FindingsSettings
from .naming.chat import language_model
from .project import model_names
from .project import result as results
from .project.assign import new_corpus
from .project.batches import add_batch
from .project.coding.choices import codebook_in_use, decide, with_codebook
from .project.coding.queue import rows_to_review
from .project.findings import check_settings
from .project.naming import profiles
from .project.project import Project


@dataclass(frozen=True, eq=False)
class Result:
    """`labels` and `confidence` have an entry for each row with text; `rows` says which.

    In a result of `themes` they have one for each passage.
    """

    _result: results.Result
    _project: Project | None = None

    def __repr__(self) -> str:
        clusters = len(self._result.clustering.in_use)
        return f"<Result: {len(self.corpus):,} documents in {clusters:,} clusters>"

    @property
    def project(self) -> Project:
        """What the commands go on with. It is internal, and may change in any release."""
        self._unless_assigned("project")
        assert self._project
        return self._project

    @property
    def corpus(self) -> Corpus:
        return self._result.corpus

    @property
    def rows(self) -> Ints:
        return self._result.rows

    @property
    def labels(self) -> Ints:
        """-1 for a document that was set aside."""
        return self._result.labels

    @property
    def confidence(self) -> Floats:
        return self._result.confidence

    @property
    def fits_seed(self) -> Any:
        """Of a result of `guide` with keywords: false for a document that fits no seed."""
        return explaining.fits_seed(self._result)

    @property
    def names(self) -> tuple[str, ...]:
        return self._result.names

    @property
    def descriptions(self) -> dict[int, str]:
        """One line for each cluster that has documents."""
        return {p.cluster: p.description for p in profiles(self._result)}

    @property
    def keywords(self) -> dict[int, tuple[str, ...]]:
        return {p.cluster: p.keywords for p in profiles(self._result)}

    @property
    def themes(self) -> list[list[str]]:
        """For each row of `corpus.rows`, the names of all its themes."""
        return theming.names_by_row(self._result, self._result.membership())

    @property
    def estimated_f1(self) -> float | None:
        """After `themes` with coded rows: the micro F1 to expect on the other rows."""
        return self._result.details.get("estimated_f1")

    def passages(self) -> pd.DataFrame:
        """List the passages of `themes`: row, start, end, themes, confidence, filler and text."""
        return pd.DataFrame(theming.passages(self._result))

    def codebook(self) -> pd.DataFrame:
        """List the topics by name, parent, description and keywords, as `themes` takes them."""
        return codebook_frame(codebook_in_use(self._unless_assigned("codebook")))

    def rows_to_review(self, count: int) -> Ints:
        """Return unreviewed rows of the table, drawn at random so that they check the shares."""
        return rows_to_review(self._unless_assigned("reviews"), count)

    def review(self, decisions: Mapping[int, Sequence[str]]) -> "Result":
        """Draw unreviewed rows of the table at random, so that reviews can correct the shares."""
        return result_of(decide(with_codebook(self.project), decisions))

    def add(
        self, source: Source, *, text: str | Sequence[str] = (), progress: Progress = silent
    ) -> "Result":
        """Return the project with another batch of rows in its topics, and a column `batch`."""
        new = new_corpus(self._unless_assigned("batches"), source, text)
        return result_of(add_batch(self.project, new.table, new.text_columns, progress), progress)

    def _unless_assigned(self, what: str) -> results.Result:
        if self._result.source:
            raise TextstrataError(f"Assigned rows have no {what} of their own. Ask the project.")
        return self._result

    @property
    def novel(self) -> np.ndarray | None:
        """After `assign` with `novel`, whether each row with text fits none of the clusters."""
        return self._result.novel

    @property
    def scores(self) -> Scores | None:
        """Against the label column, if there is one."""
        return self._result.scores

    @property
    def warnings(self) -> tuple[str, ...]:
        return tuple(map(str, self._result.notices))

    @property
    def levels(self) -> tuple["Result", ...]:
        """The result at each level of its tree, the coarsest first."""
        return tuple(
            Result(self._result.at_level(i), self._project and self._project.show_level(i))
            for i in range(len(self._result.tree.levels))
        )

    def unusual(self, *, progress: Progress = silent) -> pd.DataFrame:
        """List the rows of small, tight groups, each with its `group`, then those like no other."""
        from .project.unusual import unusual_frame

        if self._result.source:
            raise TextstrataError("For assigned rows that fit nothing, ask `assign` for `novel`.")
        return unusual_frame(self._result, progress)

    def summary(self) -> dict[str, Any]:
        """Return what `--json` prints."""
        return summary(self._result)

    def to_frame(self, *, levels: bool = False) -> pd.DataFrame:
        """Return every input row and column, then cluster, cluster_name and confidence, or themes.

        It has the index of the data frame that was given. `levels` adds each level's columns.
        """
        frame, index = result_frame(self._result, levels=levels), self.corpus.table.index
        return frame if index is None else frame.set_axis(index)

    def export(self, path: str | Path, *, exact: bool = False, levels: bool = False) -> None:
        """Write `to_frame()` as the suffix says: .csv, .tsv, .xlsx or .parquet.

        With `exact`, a cell of a CSV that looks like a formula gets no apostrophe.
        """
        write_frame(self.to_frame(levels=levels), Path(path), exact)

    def save(self, path: str | Path, *, progress: Progress = silent) -> None:
        """Write a .strata project."""
        from .storage.files import save_file

        if self._project is None:
            raise TextstrataError("Assigned rows are no project of their own. Export them instead.")
        save_file(self._project, Path(path), progress)

    def findings(self, *, progress: Progress = silent, **choices: Unpack[Choices]) -> pd.DataFrame:
        """Return a row for each cluster, with its documents, share, quotes, mean and impact.

        `score`, `by` and `date` name columns. Each is guessed unless given, and "" means none.
        """
        return redact(self._choosing(choices), progress).table

    def headlines(self, *, progress: Progress = silent, **choices: Unpack[Choices]) -> list[str]:
        """Return the main findings, in sentences."""
        return redact(self._choosing(choices), progress).summary.sentences

    def workbook(
        self, path: str | Path, *, progress: Progress = silent, **choices: Unpack[Choices]
    ) -> None:
        """Write the findings, the crosstab, the trend, the codebook and the rows as .xlsx."""
        from .export.workbook import write_workbook

        write_workbook(self._questions(choices, progress), Path(path), progress)

    def report(
        self, path: str | Path, *, progress: Progress = silent, **choices: Unpack[Choices]
    ) -> None:
        """Write an HTML report that needs neither the app nor a network."""
        from .export.report import write_report

        if self._result.source:
            raise TextstrataError("Assigned rows have no report of their own. Export them instead.")
        write_report(self._questions(choices, progress), Path(path), progress)

    def llm_prompts(self) -> dict[int, str]:
        """Return what `named_by_llm` would send of each cluster."""
        return model_names.prompts(self._unless_assigned("names"))

    def named_by_llm(
        self, address: str, model: str = "", *, key: str = "", progress: Progress = silent
    ) -> "Result":
        """Return this with the names and descriptions that a language model writes.

        `address` is that of a server with OpenAI's interface, or "local" for a model that runs on
        this machine and is downloaded first.

        It warns if only some could be had, and raises if none could.
        """
        result, writer = self._unless_assigned("names"), language_model(address, model, key)
        replies = model_names.ask(writer, result, progress)
        edit, notice = model_names.adopt(result, replies)
        if notice:
            warn(notice.message, stacklevel=2)
        return result_of(self.project.correct(result, edit))

    def _questions(self, choices: Choices, progress: Progress) -> list[results.Result]:
        """Return the result of each question of the project, with these choices."""
        result = self._choosing(choices)
        every = self._project.all_results(progress) if self._project else [result]
        return [replace(other, findings=result.findings) for other in every]

    def _choosing(self, choices: Choices) -> results.Result:
        check_settings(self.corpus, FindingsSettings(**choices))
        return replace(self._result, findings=self._result.findings.changed(**choices))


def result_of(project: Project, progress: Progress = silent) -> Result:
    return Result(project.finished(progress), project)
