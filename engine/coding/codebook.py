"""The codebook, which is the table of seeds: names, parents, descriptions and keywords."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TypeAlias

import pandas as pd

from ..attentive.seeds import MAX_FILE_BYTES, Keywords, Seed, make_seeds, parse_pairs, tidy
from ..core.errors import TextstrataError
from ..core.wording import listed
from ..corpus.objects import as_frame
from ..corpus.options import ReadOptions
from ..corpus.read import parse_table

Codebook = tuple[Seed, ...]
Source: TypeAlias = Keywords | pd.DataFrame

JOIN, NO_CODE = "|", "-"
COLUMNS = ("name", "parent", "description", "keywords")
OTHER_TITLES = {"theme": "name", "code": "name", "label": "name", "definition": "description"}
MAX_THEMES, MAX_DEPTH, MAX_NAME_LENGTH = 500, 6, 200


def key(name: str) -> str:
    """Equal for two spellings of one name."""
    return tidy(name).casefold()


def check_codebook(codebook: Codebook) -> None:
    if len(codebook) > MAX_THEMES:
        raise TextstrataError(
            f"There are {len(codebook):,} themes, and a codebook holds {MAX_THEMES}. If they come "
            "from a column, check that it holds codes and not free text."
        )
    seen = set()
    for number, theme in enumerate(codebook, 1):
        if not theme.name:
            raise TextstrataError(f"Theme {number} of the codebook has no name. Give it one.")
        if JOIN in theme.name or theme.name == NO_CODE or len(theme.name) > MAX_NAME_LENGTH:
            raise TextstrataError(
                f"“{theme.name[:60]}” cannot name a theme. A name has at most {MAX_NAME_LENGTH} "
                f"characters, holds no “{JOIN}”, which joins names, and is not “{NO_CODE}”."
            )
        if key(theme.name) in seen:
            raise TextstrataError(
                f"The codebook repeats the name “{theme.name}”. Rename one of them, or join them."
            )
        seen.add(key(theme.name))
    lineages(codebook)


def is_usable(codebook: Codebook) -> bool:
    """The table of seeds may be empty, or half typed."""
    try:
        check_codebook(codebook)
    except TextstrataError:
        return False
    return bool(codebook)


def lineages(codebook: Codebook) -> dict[str, tuple[str, ...]]:
    """Each theme's ancestors, the eldest first, and then itself. A parent needs no row."""
    themes, found = {key(theme.name): theme for theme in codebook}, {}
    for theme in codebook:
        line, parent = [theme.name], theme.parent
        while parent:
            above = themes.setdefault(key(parent), Seed(parent, ()))
            if above.name in line:
                loop = " → ".join(f"“{n}”" for n in [*line[line.index(above.name) :], above.name])
                raise TextstrataError(
                    f"The codebook has a loop of parents: {loop}. Clear the parent of one of them."
                )
            line.append(above.name)
            parent = above.parent
        if len(line) > MAX_DEPTH:
            raise TextstrataError(
                f"“{theme.name}” lies {len(line)} levels deep, and a codebook has {MAX_DEPTH} at "
                "most. Give it a higher parent."
            )
        found[theme.name] = tuple(reversed(line))
    return found


def codes_of(codebook: Codebook, used: Collection[str] = ()) -> Codebook:
    """The themes that a text can be given. A parent is one only if the person has used it so."""
    parents = {key(theme.parent) for theme in codebook} - set(map(key, used))
    return tuple(theme for theme in codebook if key(theme.name) not in parents)


def with_names(codebook: Codebook, names: Iterable[str]) -> Codebook:
    """With a theme for each of these names that it lacks."""
    themes = {key(theme.name): theme for theme in codebook}
    for name in names:
        themes.setdefault(key(name), Seed(name, ()))
    return tuple(themes.values())


def as_parent(name: str, taken: Collection[str]) -> str:
    """A cluster may share its name with a child, and a theme may not. `taken` holds keys."""
    return as_parent(f"{name} (all)", taken) if key(name) in taken else name


def respelled(codebook: Codebook, names: Iterable[str]) -> Codebook:
    """With the first of these spellings of each name."""
    spelling = {key(name): name for name in reversed(list(names))}
    return tuple(replace(t, name=spelling.get(key(t.name), t.name)) for t in codebook)


def guiding_seeds(codebook: Codebook) -> Codebook:
    """What the attentive model starts from. A theme with no keywords has its name."""
    return tuple(Seed(t.name, t.keywords or (t.name,)) for t in codes_of(codebook))


def from_rows(rows: Iterable[Sequence[str]]) -> Codebook:
    """From cells in the order of COLUMNS. A blank row is passed over."""
    return tuple(
        replace(make_seeds([(name, words)])[0], parent=tidy(parent), description=tidy(about))
        for name, parent, about, words in rows
        if any(map(str.strip, (name, parent, about, words)))
    )


def codebook_frame(codebook: Codebook) -> pd.DataFrame:
    rows = [[t.name, t.parent, t.description, ", ".join(t.keywords)] for t in codebook]
    return pd.DataFrame(rows, columns=list(COLUMNS), dtype=str)


def parse_codebook(data: bytes, name: str) -> Codebook:
    """A keywords file, or a table with a header."""
    if len(data) > MAX_FILE_BYTES:
        raise TextstrataError(f"{name} is too large to be a codebook. Choose the list of themes.")
    start = data.lstrip(b"\xef\xbb\xbf \t\r\n")[:1]
    if start == b"{" or (name.lower().endswith(".json") and start != b"["):
        return _checked(make_seeds(parse_pairs(data, name)), name)
    options = ReadOptions() if start == b"[" else ReadOptions(header=1)
    return _from_frame(parse_table(name, data, options).frame, name)


def read_codebook(source: Source) -> Codebook:
    """From a file, a data frame, or a mapping of names to keywords."""
    if isinstance(source, Mapping):
        return _checked(make_seeds(source.items()), "The codebook")
    if not isinstance(source, str | Path):
        return _from_frame(as_frame(source).fillna("").astype(str), "The codebook")
    try:
        with Path(source).expanduser().open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise TextstrataError(
            f"Cannot read the codebook {source}: {str(error.strerror).lower()}. Check the path."
        ) from error
    return parse_codebook(data, Path(source).name)


def _from_frame(frame: pd.DataFrame, name: str) -> Codebook:
    titles = {key(str(title)): title for title in frame.columns}
    titles = {OTHER_TITLES[t]: titles[t] for t in titles if t in OTHER_TITLES} | titles
    if "name" not in titles:
        raise TextstrataError(
            f"{name} has no column “name”. Its columns are: {listed(frame.columns)}. A codebook "
            "has a header of name and, if you like, parent, description and keywords."
        )
    cells = [frame[titles[c]] if c in titles else [""] * len(frame) for c in COLUMNS]
    rows = (tuple(map(_unguarded, row)) for row in zip(*cells, strict=True))
    return _checked(from_rows((*row[:3], row[3].replace(JOIN, ",")) for row in rows), name)


def _unguarded(cell: str) -> str:
    """Without the apostrophe that an exported CSV puts before what looks like a formula."""
    return cell[1:] if cell[:2] in ("'=", "'+", "'-", "'@") else cell


def _checked(codebook: Codebook, name: str) -> Codebook:
    if not codebook:
        raise TextstrataError(f"{name} names no theme. Add one or more.")
    check_codebook(codebook)
    return codebook
