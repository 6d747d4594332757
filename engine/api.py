"""The library: thin functions over a project."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Unpack
from warnings import warn

import numpy as np
import pandas as pd

from .analysis.findings.settings import Choices, FindingsSettings
from .analysis.scores import Scores
from .attentive.seeds import Keywords
from .attentive.settings import Preset, Recipe
from .core.arrays import Floats, Ints
from .core.catalog import DEFAULT_MODEL
from .core.cleaning import choose_cleaning
from .core.errors import TextstrataError
from .core.progress import Progress, silent
from .corpus.corpus import Corpus
from .corpus.load import Source, load
from .embedding.layers import EncoderConfig
from .embedding.own import with_embeddings
from .ensemble.settings import Method, Settings
from .export import explanations as explaining
from .export import themes as theming
from .export.handover import Handover, hand_over
from .export.summary import summary
from .export.tables import result_frame, write_frame
from .project import model_names
from .project.assign import Assignment, new_corpus
from .project.choices import guide_settings, guided_setup, show_level
from .project.coding.choices import beside_codes, codebook_in_use, decide, with_codebook
from .project.coding.codebook import Source as Codebook
from .project.coding.codebook import codebook_frame
from .project.coding.queue import next_documents
from .project.coding.running import run_themes, start_themes
from .project.findings import check_settings
from .project.grouping import EditedRun, Grouping
from .project.naming import profiles
from .project.novelty import assign_new
from .project.project import Project
from .project.running import run_project
from .project.setup import Setup
from .runtime.chat import language_model


@dataclass(frozen=True, eq=False)
class Result:
    """`labels` and `confidence` have an entry for each row with text; `rows` says which.

    In a result of `themes` they have one for each passage.
    """

    _grouping: Grouping
    _project: Project | None = None

    def __repr__(self) -> str:
        clusters = len(self._grouping.clustering.in_use)
        return f"<Result: {len(self.corpus):,} documents in {clusters:,} clusters>"

    @property
    def corpus(self) -> Corpus:
        return self._grouping.corpus

    @property
    def rows(self) -> Ints:
        return self._grouping.rows

    @property
    def labels(self) -> Ints:
        """-1 for a document that was set aside."""
        return self._grouping.labels

    @property
    def confidence(self) -> Floats:
        return self._grouping.confidence

    @property
    def fits_seed(self) -> Any:
        """Of a result of `guide` with keywords: false for a document that fits no seed."""
        return explaining.fits_seed(self._grouping)

    @property
    def names(self) -> tuple[str, ...]:
        return self._grouping.names

    @property
    def descriptions(self) -> dict[int, str]:
        """One line for each cluster that has documents."""
        return {one.cluster: one.description for one in profiles(self._grouping)}

    @property
    def keywords(self) -> dict[int, tuple[str, ...]]:
        return {one.cluster: one.keywords for one in profiles(self._grouping)}

    @property
    def themes(self) -> list[list[str]]:
        """For each row of `corpus.rows`, the names of all its themes."""
        return theming.names_by_row(self._grouping, self._grouping.membership())

    @property
    def estimated_f1(self) -> float | None:
        """After `themes` with coded rows: the micro F1 to expect on the other rows."""
        return self._grouping.details.get("estimated_f1")

    def passages(self) -> pd.DataFrame:
        """Of a result of `themes`: row, start, end, themes, confidence, filler and text."""
        return pd.DataFrame(theming.passages(self._grouping))

    def codebook(self) -> pd.DataFrame:
        """The themes or clusters by name, parent, description and keywords, as `themes` takes."""
        return codebook_frame(codebook_in_use(self._own("codebook")))

    def rows_to_review(self, count: int, *, progress: Progress = silent) -> Ints:
        """The unreviewed rows of the table that would teach most, the most telling first."""
        return self.corpus.rows[next_documents(self._own("reviews"), count, progress)]

    def review(self, decisions: Mapping[int, Sequence[str]]) -> "Result":
        """After learning that these rows of the table have these themes, and no other."""
        self._own("reviews")
        assert self._project
        return _result(decide(with_codebook(self._project), decisions))

    def _own(self, what: str) -> EditedRun:
        if not isinstance(self._grouping, EditedRun):
            raise TextstrataError(f"Assigned rows have no {what} of their own. Ask the project.")
        return self._grouping

    @property
    def novel(self) -> np.ndarray | None:
        """After `assign` with `novel`, whether each row with text fits none of the clusters."""
        return self._grouping.novel if isinstance(self._grouping, Assignment) else None

    @property
    def scores(self) -> Scores | None:
        """Against the label column, if there is one."""
        return self._grouping.scores

    @property
    def warnings(self) -> tuple[str, ...]:
        return tuple(map(str, self._grouping.notices))

    @property
    def levels(self) -> tuple["Result", ...]:
        """The result at each level of its tree, the coarsest first."""
        return tuple(
            Result(self._grouping.at_level(i), self._project and show_level(self._project, i))
            for i in range(len(self._grouping.tree.levels))
        )

    def unusual(self, *, progress: Progress = silent) -> pd.DataFrame:
        """The rows of small, tight groups, each with its `group`, then the texts like no other."""
        from .project.unusual import unusual_frame

        if not isinstance(self._grouping, EditedRun):
            raise TextstrataError("For assigned rows that fit nothing, ask `assign` for `novel`.")
        return unusual_frame(self._grouping, progress)

    def summary(self) -> dict[str, Any]:
        """What `--json` prints."""
        return summary(self._grouping)

    def to_frame(self, *, levels: bool = False) -> pd.DataFrame:
        """Every input row and column, then cluster, cluster_name and confidence, or else themes.

        It has the index of the data frame that was given. `levels` adds each level's columns.
        """
        frame, index = result_frame(self._grouping, levels=levels), self.corpus.table.index
        return frame if index is None else frame.set_axis(index)

    def export(self, path: str | Path, *, exact: bool = False, levels: bool = False) -> None:
        """Write `to_frame()` as the suffix says: .csv, .tsv, .xlsx or .parquet.

        With `exact`, a cell of a CSV that looks like a formula gets no apostrophe.
        """
        write_frame(self.to_frame(levels=levels), Path(path), exact, self._grouping)

    def save(self, path: str | Path, *, progress: Progress = silent) -> None:
        """Write a .strata project."""
        from .project.files import save_file

        if self._project is None:
            raise TextstrataError("Assigned rows are no project of their own. Export them instead.")
        save_file(self._project, Path(path), progress)

    def findings(self, *, progress: Progress = silent, **choices: Unpack[Choices]) -> pd.DataFrame:
        """A row for each cluster, with its documents, share and quotes, and its mean and impact.

        `score`, `by` and `date` name columns. Each is guessed unless given, and "" means none.
        """
        from .export.sheets import findings_frame

        return findings_frame(self._handover(choices, progress))

    def headlines(self, *, progress: Progress = silent, **choices: Unpack[Choices]) -> list[str]:
        """The main findings, in sentences."""
        return self._handover(choices, progress).sentences

    def workbook(
        self, path: str | Path, *, progress: Progress = silent, **choices: Unpack[Choices]
    ) -> None:
        """Write the findings, the crosstab, the trend, the codebook and the rows as .xlsx."""
        from .export.workbook import write_workbook

        write_workbook(self._handover(choices, progress), Path(path))

    def report(
        self, path: str | Path, *, progress: Progress = silent, **choices: Unpack[Choices]
    ) -> None:
        """Write an HTML report that needs neither the app nor a network."""
        from .export.report import write_report

        if not isinstance(result := self._choosing(choices), EditedRun):
            raise TextstrataError("Assigned rows have no report of their own. Export them instead.")
        write_report(result, Path(path), progress)

    def llm_prompts(self) -> dict[int, str]:
        """What `named_by_llm` would send of each cluster."""
        return model_names.prompts(self._own("names"))

    def named_by_llm(
        self, address: str, model: str = "", *, key: str = "", progress: Progress = silent
    ) -> "Result":
        """With the names and descriptions that a server with OpenAI's interface writes.

        It warns if only some could be had, and raises if none could.
        """
        result, server = self._own("names"), language_model(address, model, key)
        replies = model_names.ask(server, model_names.prompts(result), progress)
        edit, notice = model_names.adopt(result, replies)
        if notice:
            warn(notice.message, stacklevel=2)
        assert self._project
        return _result(self._project.correct(result, edit))

    def _choosing(self, choices: Choices) -> Grouping:
        check_settings(self.corpus.table, self.corpus.text_columns, FindingsSettings(**choices))
        return replace(self._grouping, findings=self._grouping.findings.changed(**choices))

    def _handover(self, choices: Choices, progress: Progress) -> Handover:
        return hand_over(self._choosing(choices), progress)


def _result(project: Project) -> Result:
    return Result(project.finished(), project)


def cluster(
    source: Source,
    *,
    k: int | None = None,
    k_range: tuple[int, int] | None = None,
    method: Method = Settings.method,
    model: str = DEFAULT_MODEL,
    seed: int = 0,
    dimensions: int | None = None,
    tau: float | None = None,
    max_tokens: int | None = None,
    whole: bool = False,
    exact: bool = False,
    embeddings: Any = None,
    clean: bool = True,
    keep: str | Sequence[str] = (),
    ignore: str | Sequence[str] = (),
    progress: Progress = silent,
) -> Result:
    """Cluster with an ensemble over the model's layers. Use `load` to choose the columns.

    `embeddings`, an array or a .npy file of shape (rows, width) or (layers, rows, width), take
    the place of the model. Clutter is left out of the texts unless `clean` is false, but for the
    kinds in `keep`; so are the words and phrases in `ignore`.
    """
    source = load(source)
    encoder = with_embeddings(EncoderConfig(model, max_tokens, whole, exact), embeddings, source)
    setup = Setup(load(source), Settings(method, k, k_range, dimensions, tau, seed, encoder))
    setup = replace(setup, cleaning=choose_cleaning(clean, keep, ignore))
    return _result(run_project(setup, progress))


def themes(
    source: Source,
    *,
    k: int | None = None,
    codebook: Codebook | None = None,
    coded: str | None = None,
    model: str = DEFAULT_MODEL,
    seed: int = 0,
    max_tokens: int | None = None,
    whole: bool = False,
    exact: bool = False,
    clean: bool = True,
    keep: str | Sequence[str] = (),
    ignore: str | Sequence[str] = (),
    progress: Progress = silent,
) -> Result:
    """Give each text all its themes. Use `load` to choose the columns.

    They are k that are found, or those of a `codebook`: a file, a data frame, or a mapping of names
    to keywords. `coded` names a column of examples: codes joined by "|", or "-" for none.
    """
    corpus = source if isinstance(source, Corpus) else beside_codes(load(source), coded)
    settings = Settings(k=k, seed=seed, encoder=EncoderConfig(model, max_tokens, whole, exact))
    setup = Setup(corpus, settings, cleaning=choose_cleaning(clean, keep, ignore))
    return _result(run_themes(start_themes(setup, codebook, coded), progress))


def guide(
    source: Source,
    keywords: Keywords | None = None,
    *,
    k: int | None = None,
    vectors: str | Path | None = None,
    model: str = DEFAULT_MODEL,
    seed: int = 0,
    recipe: Preset | Recipe = "stable",
    max_tokens: int | None = None,
    whole: bool = False,
    exact: bool = False,
    clean: bool = True,
    keep: str | Sequence[str] = (),
    ignore: str | Sequence[str] = (),
    progress: Progress = silent,
) -> Result:
    """Cluster into the groups that keywords describe, or into k. Use `load` to choose the columns.

    `keywords` maps each cluster's name to its keywords, or is a JSON file that does.
    """
    encoder = EncoderConfig(model, max_tokens, whole, exact)
    settings = guide_settings(keywords, k, vectors, seed, encoder, recipe)
    setup = guided_setup(load(source), settings, choose_cleaning(clean, keep, ignore))
    return _result(run_project(setup, progress))


def explanations(result: Result, progress: Progress = silent) -> Iterator[dict[str, Any]]:
    """For each document of a guided result, the weight of each sentence and word."""
    return explaining.explanations(result._grouping, progress)


def open_project(path: str | Path) -> Result:
    """The result that a .strata file holds, with its corrections. No model is loaded."""
    from .project.files import open_file

    return _result(open_file(Path(path)))


def assign(
    project: Result | str | Path,
    source: Source,
    *,
    text: str | Sequence[str] = (),
    label: str | None = None,
    model: str | None = None,
    novel: bool = False,
    progress: Progress = silent,
) -> Result:
    """Give each row a cluster of the project, which may be a result or a .strata file.

    Columns that are not named are the project's, or else guessed. `model` says where the
    project's model is on this machine, if it has moved. `novel` flags the rows that fit none.
    """
    result = (project if isinstance(project, Result) else open_project(project))._grouping
    if not isinstance(result, EditedRun):
        raise TextstrataError("These rows were themselves assigned. Give the project instead.")
    corpus = new_corpus(result, source, text, label)
    if model:  # the vectors must be those of the model that made the clusters
        result = replace(result, run=result.run.with_space(progress).moved(model))
    return Result(assign_new(result, corpus, progress, novel))
