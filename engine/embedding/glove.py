"""Word vectors from a text file in GloVe's format: W_e of the paper."""

import bz2
import gzip
import io
import lzma
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

import numpy as np

from ..core.arrays import Floats
from ..core.errors import TextstrataError
from ..core.progress import Progress
from ..runtime.memo import Cached
from ..runtime.shards import checksum
from ..text.segment import word_windows
from ..text.words import fold

MAX_WORDS = 400  # of a document
MAX_VECTORS = 400_000  # of a file. They come commonest first, and this is all of GloVe 6B
MAX_LINE = 1 << 16  # characters, so that a file with no line breaks is not read whole
FORM = "Give a GloVe text file: on each line a word and then its numbers, divided by spaces."
OPENERS: dict[bytes, Any] = {b"\x1f\x8b": gzip.open, b"BZh": bz2.open, b"\xfd7zXZ": lzma.open}


@dataclass(frozen=True, eq=False)
class Table:
    rows: dict[str, int]
    W_e: Floats  # (words + 1, width); the last row, all zeros, stands for an unknown word


@dataclass(frozen=True)
class Glove:
    """A word has one vector wherever it stands. One that the file lacks has zeros."""

    path: str
    windows: int = 1
    """The number of runs in which the words of a text that is over the limit are read."""

    def contents(self) -> str | None:
        """Return a value that changes with the files that the vectors come from."""
        try:
            return str(checksum(Path(self.path))) if Path(self.path).is_file() else None
        except (OSError, ValueError):
            return None

    def limit(self, progress: Progress) -> tuple[int, str]:
        """Return how much of a document is read, and in what unit."""
        return MAX_WORDS, "words"

    def has_origin(self) -> bool:
        """Tell whether cosines mean something before centring. Here they favour common words."""
        return False

    def vectors(self, texts: Sequence[str], progress: Progress) -> Iterator[Floats]:
        """Yield (words, width) for each text, for the words that are read."""
        table = read_glove(Glove(self.path), progress=progress)
        for text in texts:
            spans = np.concatenate(word_windows(text, MAX_WORDS, self.windows)[0])
            words = [text[start:end] for start, end in spans]
            yield table.W_e[[table.rows.get(w, table.rows.get(fold(w), -1)) for w in words]]


@Cached
def read_glove(glove: Glove, progress: Progress) -> Table:
    """Read a file, plain or compressed. The heading line of word2vec and fastText is allowed."""
    path = Path(glove.path)
    if not path.is_file():
        raise TextstrataError(f"There is no vectors file {path}. Check the path. {FORM}")
    try:
        with ExitStack() as stack:
            raw = stack.enter_context(path.open("rb"))
            lines = io.TextIOWrapper(_unpacked(raw, stack), "utf-8-sig", "replace", newline="\n")
            size = path.stat().st_size
            return _parse(
                lines, path.name, lambda: progress("Reading the vectors", raw.tell(), size)
            )
    except (OSError, EOFError, RuntimeError, lzma.LZMAError, zipfile.BadZipFile, zlib.error) as e:
        raise TextstrataError(
            f"Cannot read the vectors file {path}: it is damaged or locked. Fetch it again."
        ) from e


def _unpacked(raw: IO[bytes], stack: ExitStack) -> Any:
    start = raw.read(8)
    raw.seek(0)
    if start.startswith(b"PK\x03\x04"):
        archive = stack.enter_context(zipfile.ZipFile(raw))
        names = [name for name in archive.namelist() if not name.endswith("/")]
        if len(names) != 1:
            raise TextstrataError(
                f"The archive of vectors holds {len(names)} files. Unpack it and give one of them."
            )
        return stack.enter_context(archive.open(names[0]))
    opener = next((o for magic, o in OPENERS.items() if start.startswith(magic)), None)
    return stack.enter_context(opener(raw)) if opener else raw


def _parse(lines: IO[str], name: str, report: Callable[[], None]) -> Table:
    rows: dict[str, int] = {}
    vectors: list[Floats] = []
    for number, line in enumerate(iter(lambda: lines.readline(MAX_LINE), ""), 1):
        if number % 10_000 == 1:
            report()
        fields = line.rstrip().split(" ")
        if not line.strip() or (number == 1 and len(fields) == 2 and "".join(fields).isdigit()):
            continue
        width = len(vectors[0]) if vectors else len(fields) - 1
        try:  # a few words of GloVe 840B have spaces in them, so count from the end
            vector = np.array(fields[-width:], dtype=np.float32)
            if width < 2 or len(fields) <= width or not np.isfinite(vector).all():
                raise ValueError
        except ValueError:
            numbers = f"{width} numbers" if vectors else "its numbers"
            raise TextstrataError(
                f"Line {number:,} of {name} is not a word and {numbers}. {FORM}"
            ) from None
        rows.setdefault(" ".join(fields[:-width]), len(vectors))
        vectors.append(vector)
        if len(vectors) == MAX_VECTORS:
            break
    if not vectors:
        raise TextstrataError(f"{name} holds no vectors. {FORM}")
    return Table(rows, np.stack([*vectors, np.zeros_like(vectors[0])]))
