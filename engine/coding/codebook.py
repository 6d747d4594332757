"""The codebook, which is the table of seeds: names, parents, descriptions and keywords."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TypeAlias

import pandas as pd

from ..attentive.seeds import MAX_FILE_BYTES, Keywords, Seed, make_seeds, parse_pairs, tidy
from ..core.errors import TextstrataError
from ..core.wording import listed
from ..corpus.frames import as_frame
from ..corpus.read import parse_table
from ..corpus.table import ReadOptions
from ..runtime.files import unreadable

Codebook = tuple[Seed, ...]
Source: TypeAlias = Keywords | pd.DataFrame

JOIN, NO_CODE = "|", "-"
COLUMNS = ("name", "parent", "description", "keywords")
PATH = " > "  # between a parent and a subcode whose name alone would be ambiguous
# Our own header first, then those of NVivo, MAXQDA, Taguette and ATLAS.ti, and what people type.
HEADERS = {
    "name": "hierarchical name, name, code name, subcode, sub code, subtheme, sub theme, code, "
    "codes, code system, tag, tags, path, theme, themes, label, node",
    "parent": "parent, parent code, tag parent, parent name, parent theme, code group 1, "
    "code group, code groups, category",
    "description": "description, definition, code definition, code description, comment, memo, "
    "code memo",
    "keywords": "keywords, keyword, key words",
}
MAX_TITLE_ROWS = 10  # above the header of a codebook's sheet
# Far above any codebook in use. They catch a column of free text that was taken for codes.
MAX_THEMES, MAX_DEPTH, MAX_NAME_LENGTH = 500, 6, 200
_BLANK = Seed("", ())


def key(name: str) -> str:
    """Return what is equal for two names that differ only in case or spaces."""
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
    """Tell whether it can code texts: the table of seeds may be empty, or half typed."""
    try:
        check_codebook(codebook)
    except TextstrataError:
        return False
    return bool(codebook)


def lineages(codebook: Codebook) -> dict[str, tuple[str, ...]]:
    """Return each theme's ancestors, the eldest first, and then itself. A parent needs no row."""
    themes, lines = {key(theme.name): theme for theme in codebook}, {}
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
        lines[theme.name] = tuple(reversed(line))
    return lines


def codes_of(codebook: Codebook, used: Collection[str] = ()) -> Codebook:
    """Return the themes that a text can be given. A parent is one only if it has been used so."""
    parents = {key(theme.parent) for theme in codebook} - set(map(key, used))
    return tuple(theme for theme in codebook if key(theme.name) not in parents)


def with_names(codebook: Codebook, names: Iterable[str]) -> Codebook:
    """Add a theme for each of these names that it lacks."""
    themes = {key(theme.name): theme for theme in codebook}
    for name in names:
        themes.setdefault(key(name), Seed(name, ()))
    return tuple(themes.values())


def as_parent(name: str, taken: Collection[str]) -> str:
    """Make a parent's name differ from the keys `taken`, as a cluster's need not."""
    return as_parent(f"{name} (all)", taken) if key(name) in taken else name


def respelled(codebook: Codebook, names: Iterable[str]) -> Codebook:
    """Give each name the first of these spellings of it."""
    spelling = {key(name): name for name in reversed(list(names))}
    return tuple(replace(t, name=spelling.get(key(t.name), t.name)) for t in codebook)


def guiding_seeds(codebook: Codebook) -> Codebook:
    """Return what the attentive model starts from. A theme with no keywords has its name."""
    return tuple(Seed(t.name, t.keywords or (t.name,)) for t in codes_of(codebook))


def from_rows(rows: Iterable[Sequence[str]]) -> Codebook:
    """Read cells in the order of COLUMNS. A blank row is passed over."""
    return tuple(
        replace(make_seeds([(name, words)])[0], parent=tidy(parent), description=tidy(about))
        for name, parent, about, words in rows
        if any(map(str.strip, (name, parent, about, words)))
    )


def codebook_frame(codebook: Codebook) -> pd.DataFrame:
    rows = [[t.name, t.parent, t.description, ", ".join(t.keywords)] for t in codebook]
    return pd.DataFrame(rows, columns=list(COLUMNS), dtype=str)


def parse_codebook(data: bytes, name: str) -> Codebook:
    """Read the contents of a keywords file, or of a table with a header."""
    if len(data) > MAX_FILE_BYTES:
        raise TextstrataError(f"{name} is too large to be a codebook. Choose the list of themes.")
    start = data.lstrip(b"\xef\xbb\xbf \t\r\n")[:1]
    if start == b"{" or (name.lower().endswith(".json") and start != b"["):
        return _checked(make_seeds(parse_pairs(data, name)), name)
    options = ReadOptions() if start == b"[" else ReadOptions(format="table", header=0)
    return _from_frame(parse_table(name, data, options).frame, name)


def read_codebook(source: Source) -> Codebook:
    """Read a file, a data frame, or a mapping of names to keywords."""
    if isinstance(source, Mapping):
        return _checked(make_seeds(source.items()), "The codebook")
    if not isinstance(source, str | Path):
        return _from_frame(as_frame(source).fillna("").astype(str), "The codebook")
    try:
        with Path(source).expanduser().open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise unreadable(f"the codebook {source}", error) from error
    return parse_codebook(data, Path(source).name)


def _from_frame(frame: pd.DataFrame, name: str) -> Codebook:
    """Read a table whose header is its column names, or one of its first rows."""
    grid = [list(map(str, frame.columns)), *frame.map(_unguarded).to_numpy().tolist()]
    headers = list(map(_find_columns, grid[: MAX_TITLE_ROWS + 1]))
    if candidates := [number for number, columns in enumerate(headers) if "name" in columns]:
        at = max(candidates, key=lambda number: len(headers[number]))
        rows = (_read_row(row, grid[at], headers[at]) for row in grid[at + 1 :])
        return _checked(_from_paths(_with_paths(rows)), name)
    is_numbered = all(re.fullmatch(r"text|column.?\d+", title) for title in grid[0])
    raise TextstrataError(
        f"{name} has no column “name”, “code” or “tag”. Its columns are: "
        f"{listed(grid[is_numbered and len(grid) > 1])}. A codebook has a header of name and, if "
        "you like, parent, description and keywords."
    )


def _find_columns(header: Sequence[str]) -> dict[str, int]:
    """Return the place of each of COLUMNS that this header has."""
    titles = [key(re.sub("[_-]", " ", title)) for title in header]

    def places(column: str) -> list[int]:
        return [titles.index(title) for title in HEADERS[column].split(", ") if title in titles]

    columns = {column: places(column)[0] for column in COLUMNS if places(column)}
    if "name" in columns and "name" not in titles[columns["name"]]:
        *others, columns["name"] = sorted(places("name"))  # as in "Code, Label"
        if others and titles[columns["name"]].startswith("sub"):  # as in "Code, Subcode"
            columns.setdefault("parent", others[-1])
    return columns


def _read_row(row: list[str], header: list[str], columns: dict[str, int]) -> tuple[Seed, int]:
    """Return the row as typed, and its indent: MAXQDA moves a subcode one column to the right."""
    name, parent, description, keywords = (row[columns[c]] if c in columns else "" for c in COLUMNS)
    indent = 0
    while not name.strip() and header[(at := columns["name"] + indent + 1) : at + 1] == [""]:
        name, indent = row[at], indent + 1
    if not name.strip() and not key(header[columns["name"]]).startswith(("name", "code")):
        name, parent = parent, ""  # a code with no subcode
    seeds = from_rows([(name, parent, description, keywords.replace(JOIN, ","))])
    is_root = key(name) == "code system"  # MAXQDA lists the root of its tree
    return (seeds[0] if seeds and not is_root else _BLANK), indent


def _with_paths(rows: Iterable[tuple[Seed, int]]) -> list[tuple[Seed, tuple[str, ...]]]:
    """Return each row with the names from its eldest ancestor, as far as known, down to its own."""
    typed = [(seed, indent) for seed, indent in rows if seed != _BLANK]
    names = {key(seed.name) for seed, _ in typed}
    latest: dict[str, tuple[str, ...]] = {}  # a parent's name means its latest row
    outline: dict[int, tuple[str, ...]] = {}
    paths = []
    for seed, indent in typed:
        path = _split_path(seed.name, names)
        if seed.parent and "\\" not in seed.name:
            parent = latest.get(key(seed.parent)) or _split_path(seed.parent, names)
            path = (*parent, seed.name)
        elif indent:
            path = (*outline.get(indent - 1, ()), seed.name)
        if key(seed.name) != key(seed.parent):
            latest[key(seed.name)] = path
        outline[indent] = path
        paths.append((seed, path))
    return paths


def _split_path(name: str, names: Collection[str]) -> tuple[str, ...]:
    r"""Split "Staff > Manner", "Staff\Manner" and NVivo's "Codes\\Staff\Manner", not "Age > 65"."""
    has_parent_row = key(name.partition(">")[0]) in names
    separator = r"\\| > " if has_parent_row else r"\\| > (?=[^\W\d])"
    parts = re.split(separator, name.rpartition("\\\\")[2])
    return tuple(filter(None, map(tidy, parts))) or ("",)


def _from_paths(rows: list[tuple[Seed, tuple[str, ...]]]) -> Codebook:
    """Name each theme by the end of its path, with its parent in front if another shares that."""
    listed_paths = {tuple(map(key, path)) for _, path in rows}
    implied = {
        tuple(map(key, path[:end])): path[:end]
        for _, path in rows
        for end in range(2, min(len(path), MAX_DEPTH + 1))
    }
    rows = rows + [(_BLANK, path) for keys, path in implied.items() if keys not in listed_paths]
    parents = defaultdict(set)
    for _, path in rows:
        parents[key(path[-1])].add(key(PATH.join(path[:-1])))

    def name_of(path: tuple[str, ...]) -> str:
        is_shared = len(path) > 1 and len(parents[key(path[-1])]) > 1
        return name_of(path[:-1]) + PATH + path[-1] if is_shared else "".join(path[-1:])

    return tuple(
        replace(seed, name=name_of(path), parent=name_of(path[:-1])) for seed, path in rows
    )


def _unguarded(cell: str) -> str:
    """Drop the apostrophe that an exported CSV puts before what looks like a formula."""
    return cell[1:] if cell[:2] in ("'=", "'+", "'-", "'@") else cell


def _checked(codebook: Codebook, name: str) -> Codebook:
    if not codebook:
        raise TextstrataError(f"{name} names no theme. Add one or more.")
    check_codebook(codebook)
    return codebook
