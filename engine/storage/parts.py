"""The engine's dataclasses as JSON and arrays, by cattrs.

A value of one of the types in `PARTS` is a part: it is written once, under a digest of its
contents, and whatever holds it holds that name. Renaming a stored field needs a new format.
"""

import io
import json
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, is_dataclass
from functools import cache
from typing import Any, TypeVar

import numpy as np
import pandas as pd
from cattrs import Converter
from cattrs.gen import make_dict_structure_fn, make_dict_unstructure_fn, override

from ..attentive.guided import Guided
from ..coding.coder import Coder
from ..core.digests import digest
from ..core.notices import Notice
from ..core.units import Texts
from ..corpus.corpus import Corpus
from ..corpus.table import Table
from ..embedding.space import Space
from ..ensemble.consensus import Consensus
from ..pipeline.run import Batches, Run
from ..project.coding.reviews import Review
from ..project.edits import Edit
from ..project.setup import Setup
from ..runtime.codec import is_array
from ..runtime.memo import recall
from ..views.maps import Map
from .archive import Archive
from .checks import check_cells, check_corpus, require

T = TypeVar("T")
Files = dict[str, bytes]
Upgrades = Mapping[type, Callable[[dict], dict]]
"""By type, what turns the fields of an earlier format into today's."""

RECORD = "record.json"
PARTS = (Table, Texts, Corpus, Setup, Edit, Review, Run, Space, Map, Coder)
DERIVED = {
    Consensus: ("partition", "notices", "kinds"),
    Guided: ("partition", "notices"),
    Batches: ("fitted",),
}
"""Fields that are not stored: a run holds their contents elsewhere."""


@dataclass(frozen=True)
class _Part:
    value: Any


@dataclass(frozen=True)
class _TableFields:
    name: str
    columns: tuple[str, ...]
    cells: list  # a list of strings for each column
    notes: tuple[str, ...] = ()
    warnings: tuple[Notice, ...] = ()
    flags: tuple[str, ...] = ()
    questions: dict[str, str] = field(default_factory=dict)
    batch_column: str = ""


class Writer:
    """Collects the parts that some values need. Each is encoded only if it is asked for."""

    def __init__(self) -> None:
        self.files: dict[str, Callable[[], Files]] = {}

    def add(self, value: Any) -> str:
        """Add a part with those that it names, and return its name."""
        name, children = recall(value, "part", (), lambda: _describe(value))
        if name not in self.files:
            self.files[name] = lambda: _encode(value)[0]
            for child in children:
                self.add(child)
        return name


def json_bytes(value: Any, default: Callable[[Any], Any] | None = None) -> bytes:
    text = json.dumps(value, ensure_ascii=False, allow_nan=False, default=default)
    return text.encode("utf-8", "replace")


def _describe(value: Any) -> tuple[str, list[Any]]:
    """Name a part. It is kept, so that vectors are encoded once and not at every save."""
    files, children = _encode(value)
    return digest(*files, *files.values()), children


def _encode(value: Any) -> tuple[Files, list[Any]]:
    """Return the files of a part, and the parts that it names."""
    arrays: Files = {}
    children = []

    def name(leaf: Any) -> Any:
        if isinstance(leaf, _Part):
            children.append(leaf.value)
            return recall(leaf.value, "part", (), lambda: _describe(leaf.value))[0]
        if isinstance(leaf, np.generic):
            return leaf.item()
        np.lib.format.write_array(file := io.BytesIO(), np.asarray(leaf, order="C"), (1, 0), False)
        arrays[f"{len(arrays)}.npy"] = file.getvalue()
        return str(len(arrays) - 1)

    return {RECORD: json_bytes(_fields(value), name), **arrays}, children


def _fields(value: Any) -> dict[str, Any]:
    if isinstance(value, Texts):
        return {"texts": list(value)}
    if isinstance(value, Table):
        cells = [value.column(name) for name in value.columns]
        kept = value.notes, value.warnings, value.flags, value.questions, value.batch_column
        fields = _TableFields(value.name, (*value.columns,), [], *kept)
        return _unstructure(_TableFields)(fields) | {"cells": cells}  # cattrs would walk each cell
    if isinstance(value, Run):  # its config is that of a setup, and a batch adds no extras
        stored = {
            name: getattr(value, name) for name in ("units", "tree", "notices", "space", "map")
        }
        stored |= {"batches": value.batches} if value.batches else {value.kind: value.extras}
        return {name: _converter().unstructure(part) for name, part in stored.items()}
    kind: Any = type(value)
    return _unstructure(kind)(value)


@cache
def _converter() -> Converter:
    """Return the converter that leaves arrays and parts for `_encode` to name."""
    converter = Converter()
    converter.register_unstructure_hook_factory(is_dataclass, _unstructure)
    converter.register_unstructure_hook_func(is_array, lambda array: array)
    converter.register_unstructure_hook_func(lambda kind: kind in PARTS, _Part)
    return converter


@cache
def _unstructure(kind: Any) -> Callable[[Any], dict[str, Any]]:
    omitted: Any = {name: override(omit=True) for name in DERIVED.get(kind, ())}
    return make_dict_unstructure_fn(kind, _converter(), **omitted)


class Reader:
    """Reads each part once, so that what was shared is shared again."""

    def __init__(self, archive: Archive, upgrades: Upgrades, folder: str = "") -> None:
        self._archive, self._upgrades, self._folder = archive, upgrades, folder
        self.json, self.part = cache(self._json), cache(self._part)
        self._builder = cache(self._make_builder)
        self._converter = converter = Converter()
        converter.register_structure_hook_func(is_dataclass, self._nested)
        converter.register_structure_hook_func(is_array, self._array)
        converter.register_structure_hook_func(lambda kind: kind is Texts, self._nested)

    def value(self, data: Any, kind: type[T] | Any) -> T:
        """Build a value from its JSON. A missing field takes its default; others are ignored."""
        return self._converter.structure(data, kind)

    def within(self, name: str, build: Callable[[Any], T]) -> T:
        """Build something from the JSON of a part, whose arrays lie beside it."""
        outer, self._folder = self._folder, f"parts/{name}"
        try:
            return build(self.json(name))
        finally:
            self._folder = outer

    def table(self, data: dict) -> Table:
        fields: _TableFields = self.value(data, _TableFields)
        check_cells(fields.columns, fields.cells)
        frame = pd.DataFrame(dict(zip(fields.columns, fields.cells, strict=True)), dtype=str)
        kept = ("notes", "warnings", "flags", "questions", "batch_column")
        return Table(fields.name, frame, **{name: getattr(fields, name) for name in kept})

    def build(self, data: Any, kind: Any) -> Any:
        """Build a dataclass from its fields, whether or not it is a part."""
        if kind is Texts:
            return Texts(data["texts"])
        if kind is Table:
            return self.table(data)
        value = self._builder(kind)(self._upgrades.get(kind, dict)(data), kind)
        if kind is Corpus:
            check_corpus(value)
        return value

    def _json(self, name: str) -> Any:
        require(re.fullmatch("[0-9a-f]{32}", name), "parts")
        return self._archive.json(f"parts/{name}/{RECORD}")

    def _part(self, name: str, kind: type[T]) -> T:
        return self.within(name, lambda data: self.build(data, kind))

    def _nested(self, data: Any, kind: Any) -> Any:
        if isinstance(data, kind):  # it was filled in
            return data
        return self.part(data, kind) if kind in PARTS else self.build(data, kind)

    def _make_builder(self, kind: Any) -> Callable[[Any, Any], Any]:
        return make_dict_structure_fn(kind, self._converter)

    def _array(self, name: Any, _: Any) -> np.ndarray:
        if not (isinstance(name, str) and name.isalnum()):
            raise ValueError("an array has no name")
        return self._archive.array(f"{self._folder}/{name}.npy")
