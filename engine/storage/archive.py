"""JSON and arrays in a zip or a folder, read as untrusted input. Nothing is pickled."""

import io
import json
import math
import zipfile
from abc import ABC, abstractmethod
from collections.abc import Iterable
from pathlib import Path
from typing import IO, Any, TypeVar

import numpy as np

from ..runtime import codec

T = TypeVar("T")

RECORD = "record.json"
BYTES_PER_VALUE = 64  # about what Python spends on the smallest string, list or number
NUMBER_KINDS = "biuf"


class TooLarge(Exception):
    """Unpacking would take more memory than is allowed."""


def json_bytes(value: Any) -> bytes:
    return json.dumps(value, ensure_ascii=False, allow_nan=False).encode("utf-8", "replace")


def record_files(record: Any) -> dict[str, bytes]:
    """A record as its JSON, and a file for each of its arrays."""
    data, arrays = codec.encode(record)
    files = {RECORD: json_bytes(data)}
    for name, array in arrays.items():
        np.lib.format.write_array(file := io.BytesIO(), np.asarray(array, order="C"), (1, 0), False)
        files[f"{name}.npy"] = file.getvalue()
    return files


def write_zip(file: IO[bytes], entries: Iterable[tuple[str, bytes]]) -> None:
    """Equal contents give equal bytes: the entries carry no date."""
    with zipfile.ZipFile(file, "w") as archive:
        for name, data in entries:
            entry = zipfile.ZipInfo(name)
            entry.compress_type, entry.external_attr = zipfile.ZIP_DEFLATED, 0o644 << 16
            archive.writestr(entry, data)


class Archive(ABC):
    """Each read is paid from one budget before it is made. Damage raises any exception."""

    def __init__(self, budget: float) -> None:
        self.budget = self._left = budget

    @abstractmethod
    def __contains__(self, name: str) -> bool: ...

    @abstractmethod
    def _bytes(self, name: str) -> bytes: ...

    def record(self, data: Any, kind: type[T], folder: str) -> T:
        """A record from its JSON, with the arrays that it names in a folder."""

        def array(name: Any) -> np.ndarray:
            if not (isinstance(name, str) and name.isalnum()):
                raise ValueError("an array has no name")
            return self._array(f"{folder}/{name}.npy")

        return codec.decode(data, kind, array)

    def json(self, name: str) -> Any:
        data = self._bytes(name)
        values = data.count(b",") + data.count(b"[") + data.count(b"{") + data.count(b":")
        self._pay(BYTES_PER_VALUE * values)
        value = json.loads(data.decode(), parse_constant=_finite, parse_float=_finite)
        if b"\\ud" in data or b"\\uD" in data:  # half a surrogate pair can never be shown
            json.dumps(value, ensure_ascii=False).encode()
        return value

    def _array(self, name: str) -> np.ndarray:
        """Finite numbers. The header is believed only as far as the bytes bear it out."""
        file = io.BytesIO(data := self._bytes(name))
        if np.lib.format.read_magic(file) != (1, 0):
            raise ValueError("an array is in another format")
        shape, fortran, kind = np.lib.format.read_array_header_1_0(file)
        if kind.kind not in NUMBER_KINDS or kind.itemsize > 8:
            raise ValueError("an array holds something other than numbers")
        self._pay(math.prod(max(1, length) for length in shape) * 8 // kind.itemsize)
        flat = np.frombuffer(data, kind, offset=file.tell())
        array = flat.reshape(shape, order="F" if fortran else "C").astype(kind.newbyteorder("="))
        if not np.isfinite(array).all():
            raise ValueError("an array holds an invalid number")
        return array

    def _pay(self, size: int) -> None:
        self._left -= size
        if self._left < 0:
            raise TooLarge


class ZipArchive(Archive):
    def __init__(self, file: IO[bytes], budget: float) -> None:
        super().__init__(budget)
        self._zip = zipfile.ZipFile(file)

    def __contains__(self, name: str) -> bool:
        return name in self._zip.namelist()

    def _bytes(self, name: str) -> bytes:
        entry = self._zip.getinfo(name)
        if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise ValueError("it is packed in another way")
        self._pay(entry.file_size)
        with self._zip.open(entry) as file:
            return file.read(entry.file_size)  # with a size, a lying entry is unpacked no further


class FolderArchive(Archive):
    """Nothing in a folder is packed, so it has no budget."""

    def __init__(self, folder: Path) -> None:
        super().__init__(math.inf)
        self._folder = folder

    def __contains__(self, name: str) -> bool:
        return (self._folder / name).is_file()

    def _bytes(self, name: str) -> bytes:
        return (self._folder / name).read_bytes()


def _finite(text: str) -> float:
    if not math.isfinite(value := float(text)):
        raise ValueError("a number is invalid")
    return value
