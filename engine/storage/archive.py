"""JSON and arrays in a zip or a folder, read as untrusted input. Nothing is pickled."""

import io
import json
import math
import zipfile
from abc import ABC, abstractmethod
from collections.abc import Iterable
from pathlib import Path
from typing import IO, Any

import numpy as np

BYTES_PER_VALUE = 64  # about what Python spends on the smallest string, list or number
NUMBER_KINDS = "biuf"


class TooLarge(Exception):
    """Unpacking would take more memory than is allowed."""


def write_zip(file: IO[bytes], entries: Iterable[tuple[str, bytes]]) -> None:
    """Write a zip in which equal contents give equal bytes: the entries carry no date."""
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

    def json(self, name: str) -> Any:
        data = self._bytes(name)
        values = data.count(b",") + data.count(b"[") + data.count(b"{") + data.count(b":")
        self._pay(BYTES_PER_VALUE * values)
        value = json.loads(data.decode(), parse_constant=_finite, parse_float=_finite)
        if b"\\ud" in data or b"\\uD" in data:  # half a surrogate pair can never be shown
            json.dumps(value, ensure_ascii=False).encode()
        return value

    def array(self, name: str) -> np.ndarray:
        """Read finite numbers. The header is believed only as far as the bytes bear it out."""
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
