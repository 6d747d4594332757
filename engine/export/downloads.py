"""The name of a download: its file, its question and its content."""

import re
from pathlib import PurePath

from ..core.digests import fingerprint
from ..corpus.corpus import Corpus
from ..project.result import Result

MAX_PART = 40  # characters; three bytes each still leave the name under 255
ENDING = re.compile(r"(\.[A-Za-z][A-Za-z0-9]{0,6})?(\.(gz|bz2|xz|zst))?$")


def download_name(source: Corpus | Result, content: str, suffix: str, *state: object) -> str:
    """Return a name such as "survey_What-went-well_findings_3fa2c.xlsx".

    The last part is a digest of the rows, of the clusters if there are any, and of `state`:
    whatever else decides the contents. So two downloads share a name only if they are the same.
    """
    corpus = source if isinstance(source, Corpus) else source.corpus
    clusters = None if isinstance(source, Corpus) else (source.tree, source.level)
    file = ENDING.sub("", PurePath(corpus.table.name).name, count=1)
    parts = _slug(file) or "texts", _slug(corpus.title), _slug(content)
    held = corpus.table, corpus.table.name, corpus.text_columns, corpus.rows, clusters, state
    return "_".join([*filter(None, parts), fingerprint(held)[:5]]) + suffix


def _slug(text: str) -> str:
    return "-".join(re.findall(r"[^\W_]+", text))[:MAX_PART].strip("-")
