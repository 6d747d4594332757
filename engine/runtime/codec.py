"""Frozen dataclasses to JSON and arrays, and back. Nothing is pickled."""

from collections.abc import Callable
from typing import Any, TypeVar, get_origin

import numpy as np

T = TypeVar("T")


def is_array(kind: Any) -> bool:
    kind = getattr(get_origin(kind) or kind, "__value__", kind)  # NDArray may be a type alias
    return (get_origin(kind) or kind) is np.ndarray


def encode(value: Any) -> tuple[Any, dict[str, np.ndarray]]:
    """Return JSON data in which each array is replaced by a name, and the arrays by name.

    An array that occurs twice has one name.
    """
    from cattrs import Converter

    arrays: dict[str, np.ndarray] = {}
    names: dict[int, str] = {}

    def put(array: np.ndarray) -> str:
        arrays[name := names.setdefault(id(array), str(len(names)))] = array
        return name

    converter = Converter()
    converter.register_unstructure_hook_func(is_array, put)
    return converter.unstructure(value), arrays


def decode(data: Any, kind: type[T], array: Callable[[str], np.ndarray]) -> T:
    """Return the value that `encode` was given. A field that the data lacks takes its default."""
    from cattrs import Converter

    converter = Converter()
    converter.register_structure_hook_func(is_array, lambda name, _: array(name))
    return converter.structure(data, kind)
