"""A corpus with its clustering: what the library and the command line hand back."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from ..arrays import Floats, Ints
from ..corpus.corpus import Corpus
from .clustering import Clustering
from .export import result_frame, write_frame
from .scores import Scores, score


@dataclass(frozen=True, eq=False)
class Result:
    """`labels` and `confidence` have an entry for each row with text; `rows` says which."""

    corpus: Corpus
    clustering: Clustering
    details: dict[str, Any]
    """How it was made, as plain JSON values."""
    warnings: tuple[str, ...] = ()

    @property
    def rows(self) -> Ints:
        return self.corpus.rows

    @property
    def labels(self) -> Ints:
        return self.clustering.labels

    @property
    def confidence(self) -> Floats:
        return self.clustering.confidence

    @property
    def names(self) -> tuple[str, ...]:
        return self.clustering.names

    @property
    def scores(self) -> Scores | None:
        """Against the label column, if there is one."""
        return score(self.corpus.labels, self.labels)

    def to_frame(self) -> pd.DataFrame:
        """Every input row and column, then cluster, cluster_name and confidence."""
        return result_frame(self.corpus, self.clustering)

    def export(self, path: str | Path) -> None:
        """Write `to_frame()` to a file."""
        write_frame(self.to_frame(), Path(path))

    def summary(self) -> dict[str, Any]:
        """What `--json` prints."""
        scores = self.scores
        return {
            "rows": len(self.corpus.table),
            "documents": len(self.corpus),
            "text_columns": list(self.corpus.text_columns),
            "label_column": self.corpus.label_column,
            **self.details,
            "k": self.clustering.k,
            "clusters": [
                {"cluster": c, "name": name, "size": int(self.clustering.sizes[c])}
                for c, name in enumerate(self.names)
            ],
            "scores": asdict(scores) if scores else None,
            "warnings": list(self.warnings),
        }
