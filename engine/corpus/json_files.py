"""JSON and JSON Lines, in the shapes that programs write tables in."""

import json
from collections.abc import Iterator
from typing import Any

from ..core.errors import TextstrataError
from ..core.wording import counted, listed
from .context import ReadContext, Row, distinct_names, on_lines
from .delimited import LINE
from .frames import cell
from .grid import grid_table
from .table import Table

MAX_PREFIX = 200  # of a nested key, since it is repeated in the name of every key below it


def json_table(text: str, context: ReadContext) -> Table:
    """Read JSON. Numbers keep their spelling, and the keys of nested objects are joined by dots."""
    context.used(format="json")
    context.check(cells=text.count(","))
    try:
        records = _records(_values(text, context), context)
        context.check(rows=len(records))
        if records and all(isinstance(record, list) for record in records):
            context.check(columns=max(map(len, records)))
            rows = [Row(n, list(map(cell, r))) for n, r in enumerate(records, 1) if r]
            return grid_table(rows, context)
        flat = [_flat(r) if isinstance(r, dict) else {"text": cell(r)} for r in records]
    except RecursionError:
        raise context.damaged("JSON", "it is nested too deeply") from None
    names = list(dict.fromkeys(name for record in flat for name in record))
    context.check_shape(len(flat), len(names))
    return context.table(names, [[record.get(name, "") for record in flat] for name in names])


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Make a dict in which a repeated key keeps both of its values."""
    if len(plain := dict(pairs)) == len(pairs):
        return plain
    return dict(zip(distinct_names([k for k, _ in pairs]), (v for _, v in pairs), strict=True))


_JSON = json.JSONDecoder(
    parse_int=str,
    parse_float=str,
    parse_constant=lambda _: None,
    object_pairs_hook=_object,
    strict=False,
)


def _values(text: str, context: ReadContext) -> list[Any]:
    """Parse the values in the text: one, or one after another."""
    values: list[Any] = []
    try:
        for value in _stream(text):
            values.append(value)
            context.check(rows=len(values))
    except json.JSONDecodeError as error:
        values, broken = [], []
        for number, line in enumerate(LINE.finditer(text), 1):
            context.check(rows=number // 2)
            try:
                values += list(_stream(line[0].rstrip().removesuffix(",")))
            except json.JSONDecodeError:
                broken.append(number)
        whole = sum(isinstance(value, dict | list) for value in values)
        if whole < len(broken) or text.lstrip().startswith("["):
            raise context.damaged("JSON", f"{error.msg} on line {error.lineno}") from None
        if broken:
            context.warn(
                f"Set aside {counted(len(broken), 'line')} of broken JSON: {on_lines(broken)}."
            )
    context.notes.append("Read as JSON Lines." if len(values) > 1 else "Read as JSON.")
    return values


def _stream(text: str) -> Iterator[Any]:
    at = 0
    while (at := json.decoder.WHITESPACE.match(text, at).end()) < len(text):  # type: ignore[attr-defined]
        value, at = _JSON.raw_decode(text, at)
        yield value


def _records(values: list[Any], context: ReadContext) -> list[Any]:
    """Find the rows, wherever the file keeps them."""
    top = values[0] if len(values) == 1 else values
    if isinstance(top, list):
        return top
    if not isinstance(top, dict) or not top or context.name.lower().endswith(("jsonl", "ndjson")):
        return values
    parts = list(top.values())
    if isinstance(top.get("columns"), list) and isinstance(top.get("data"), list):
        names = [cell(name) for name in top["columns"]]
        return [
            dict(zip(names, r, strict=False)) if isinstance(r, list) else r for r in top["data"]
        ]
    lists = dict(_lists(top))
    tables = {key: rows for key, rows in lists.items() if isinstance(rows[0], dict)}
    if not tables and all(isinstance(p, list) and len(p) == len(parts[0]) for p in parts):
        return [dict(zip(top, row, strict=True)) for row in zip(*parts, strict=True)]
    if not tables and all(isinstance(part, dict) for part in parts):
        if all(key.isdigit() for key in parts[0]):  # a data frame, column by column
            index = dict.fromkeys(key for part in parts for key in part)
            context.check_shape(len(index), len(top))
            return [{name: part.get(key) for name, part in top.items()} for key in index]
        return [{"key": key} | part for key, part in top.items()]
    if not (tables := tables or (lists if len(lists) == 1 else {})):
        return values
    chosen = context.options.sheet or max(tables, key=lambda key: len(tables[key]))
    if chosen not in tables:
        raise TextstrataError(
            f"{context.name} has no list '{chosen}'. Choose from: {listed(tables)}."
        )
    context.sheets = tuple(tables)
    context.used(sheet=chosen)
    context.notes.append(f"The rows are the list '{chosen}'.")
    if len(tables) > 1 and not context.options.sheet:
        context.warn(
            f"Of the lists {listed(tables)}, only '{chosen}' is read. Another can be.", "sheet"
        )
    return tables[chosen]


def _lists(record: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, list[Any]]]:
    for key, value in record.items():
        if isinstance(value, dict) and not prefix:
            yield from _lists(value, f"{key[:MAX_PREFIX]}.")
        elif isinstance(value, list) and value:
            yield prefix + key, value


def _flat(record: dict[str, Any], prefix: str = "") -> dict[str, str]:
    pairs: list[tuple[str, str]] = []
    for key, value in record.items():
        if isinstance(value, dict):
            pairs += _flat(value, f"{prefix}{key}"[:MAX_PREFIX] + ".").items()
        else:
            pairs.append((prefix + key, cell(value)))
    return _object(pairs)
