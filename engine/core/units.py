"""What a run clusters: whole documents, or passages of them."""

from dataclasses import dataclass, field

import numpy as np

from .arrays import Ints
from .cleaning import Cleaner
from .texts import Texts


@dataclass(frozen=True, eq=False)
class Units:
    """The model reads unit i as `texts[i]`. It belongs to document `documents[i]`."""

    texts: Texts
    documents: Ints  # (n,) never falling
    spans: Ints | None = None  # (n, 2) where each lies in its document; None for whole documents
    filler: Ints | None = None  # (m, 3) document, start and end of each passage that is no unit
    cleaner: Cleaner = field(default_factory=Cleaner)  # what made the texts from the documents

    def __len__(self) -> int:
        return len(self.texts)

    def of(self, document: int) -> Ints:
        return np.arange(*np.searchsorted(self.documents, [document, document + 1]))


def whole_documents(texts: Texts) -> Units:
    return Units(texts, np.arange(len(texts)))
