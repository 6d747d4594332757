"""A corpus with its clustering: what the library and the command line hand back."""

from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ..analysis.scores import Scores, score
from ..core.arrays import Floats, Ints
from ..core.clustering import ASIDE, Clustering
from ..core.progress import Progress, silent
from ..corpus.corpus import Corpus
from ..embedding.backends import BACKENDS
from ..export.tables import result_frame, write_frame
from .edits import Edit, apply, no_rows

if TYPE_CHECKING:
    from ..analysis.maps import Map
    from ..attentive.settings import GuideSettings
    from ..embedding.layers import EncoderConfig
    from ..embedding.space import Space
    from ..ensemble.consensus import Consensus
    from ..ensemble.settings import Settings
    from .pipeline.attentive import Guided


@dataclass(frozen=True, eq=False)
class Result:
    """`labels` and `confidence` have an entry for each row with text; `rows` says which."""

    corpus: Corpus
    clustering: Clustering
    """With the corrections, if there are any."""
    details: dict[str, Any]
    """How it was made, as plain JSON values."""
    warnings: tuple[str, ...] = ()
    ensemble: "tuple[Settings, Consensus] | None" = None
    guided: "tuple[GuideSettings, Guided] | None" = None
    """The run behind it is one of these two. Rows assigned to a project have neither."""
    edits: tuple[Edit, ...] = ()
    left_out: Ints = field(default_factory=no_rows)
    """Rows of the table that were set aside before this run."""
    space: "Space | None" = None
    points: "Map | None" = None

    @property
    def rows(self) -> Ints:
        return self.corpus.rows

    @property
    def labels(self) -> Ints:
        """-1 for a document that was set aside."""
        return self.clustering.labels

    @property
    def confidence(self) -> Floats:
        return self.clustering.confidence

    @property
    def names(self) -> tuple[str, ...]:
        return self.clustering.names

    @property
    def found(self) -> Clustering:
        """What the method found, before any correction."""
        run = self.guided or self.ensemble
        return run[1].clustering if run else self.clustering

    @property
    def encoder(self) -> "EncoderConfig":
        run = self.guided or self.ensemble
        assert run, "only the result of a run has a model"
        return run[0].encoder

    @property
    def encoder_again(self) -> "EncoderConfig":
        """For new texts: with the arithmetic that made the result, wherever that can run."""
        path = self.ensemble[1].path if self.ensemble else None
        return replace(self.encoder, path=path) if path in BACKENDS else self.encoder

    @property
    def n_aside(self) -> int:
        return len(self.left_out) + int((self.labels == ASIDE).sum())

    @property
    def is_edited(self) -> bool:
        """Whether the user has changed which documents go together. A new name does not."""
        return bool(len(self.left_out)) or any(len(edit.documents) for edit in self.edits)

    @cached_property
    def scores(self) -> Scores | None:
        """Against the label column, if there is one. Documents set aside are not scored."""
        classes, kept = self.corpus.labels, np.flatnonzero(self.labels != ASIDE)
        return score(classes and [classes[i] for i in kept], self.labels[kept])

    def with_edits(self, edits: tuple[Edit, ...]) -> "Result":
        """With these corrections in place of its own."""
        return replace(self, clustering=apply(self.found, edits), edits=edits)

    def with_space(self, progress: Progress = silent) -> "Result":
        """With a vector for each document."""
        from ..embedding.space import document_space

        if self.space is not None:
            return self
        space = document_space(self.corpus.texts, self.encoder, progress=progress)
        return replace(self, space=space)

    def to_frame(self) -> pd.DataFrame:
        """Every input row and column, then cluster, cluster_name and confidence."""
        return result_frame(self.corpus, self.clustering, self.left_out)

    def export(self, path: str | Path, *, exact: bool = False) -> None:
        """Write `to_frame()` as the suffix says: .csv, .tsv, .xlsx or .parquet.

        With `exact`, a cell of a CSV that looks like a formula gets no apostrophe.
        """
        write_frame(self.to_frame(), Path(path), exact)

    def save(self, path: str | Path, *, progress: Progress = silent) -> None:
        """Write a .strata project."""
        from .store import save_project

        save_project([self], Path(path), progress)

    def report(self, path: str | Path, *, progress: Progress = silent) -> None:
        """Write an HTML report that needs neither the app nor a network."""
        from ..export.report import write_report

        write_report(self, Path(path), progress)

    def summary(self) -> dict[str, Any]:
        """What `--json` prints."""
        sizes = self.clustering.sizes
        edited = self.is_edited or bool(self.details.get("edited"))
        listed = [c for c in range(len(sizes)) if sizes[c] or not edited]
        return {
            "rows": len(self.corpus.table),
            "documents": len(self.corpus),
            "text_columns": list(self.corpus.text_columns),
            "label_column": self.corpus.label_column,
            **self.details,
            **({"accuracy_by_name": None} if self.guided and edited else {}),
            "k": len(listed),
            "clusters": [
                {"cluster": c, "name": self.names[c], "size": int(sizes[c])} for c in listed
            ],
            "set_aside": self.n_aside,
            "edited": edited,
            "scores": asdict(self.scores) if self.scores else None,
            "warnings": list(self.warnings),
        }
