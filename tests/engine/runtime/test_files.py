import errno
import os
import stat
import sys
from pathlib import Path
from unittest.mock import Mock

import pytest

from engine import TextstrataError, load
from engine.runtime.files import atomic, check_writable

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs modes, links and pipes")


def modes(folder):
    return {stat.S_IMODE(path.stat().st_mode) for path in folder.iterdir()}


def write(path, **options):
    with atomic(path, **options) as file:
        file.write(b"new")


@pytest.mark.parametrize("mode", [0o600, 0o640, 0o666])
def test_a_replaced_file_keeps_its_mode_also_while_it_is_written(tmp_path, mode):
    write(path := tmp_path / "out.csv", mode=mode)
    with atomic(path, mode=0o644) as file:
        file.write(b"newer")
        assert modes(tmp_path) == {mode}
        assert path.read_bytes() == b"new"
    assert modes(tmp_path) == {mode}
    assert path.read_bytes() == b"newer"


def test_a_new_file_has_the_mode_of_any_other(tmp_path):
    (tmp_path / "plain").write_text("")
    write(tmp_path / "ours")
    assert len(modes(tmp_path)) == 1


def test_a_link_is_written_through(tmp_path):
    (link := tmp_path / "link").symlink_to("target")
    write(link)
    write(link)
    assert link.is_symlink()
    assert (tmp_path / "target").read_bytes() == b"new"


def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with open(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        check_writable(pipe)
        write(pipe)
        assert reader.read() == b"new"
        assert pipe.is_fifo()


@pytest.mark.parametrize("attempt", [check_writable, write])
@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("absent/out", "does not exist"),
        ("locked", "file is read-only"),
        ("locked/out", "not a directory"),
        (".", "is a folder"),
        ("x" * 300, "too long"),
    ],
    ids=lambda text: text[:20],
)
def test_what_cannot_be_written_is_refused(tmp_path, attempt, name, said):
    (locked := tmp_path / "locked").touch(0o444)
    with pytest.raises(TextstrataError, match=said):
        attempt(tmp_path / name)
    assert list(tmp_path.iterdir()) == [locked]
    assert not locked.read_bytes()


def test_the_check_leaves_nothing_and_finds_a_read_only_folder(tmp_path, monkeypatch):
    check_writable(tmp_path / "out.csv")
    assert not list(tmp_path.iterdir())
    monkeypatch.setattr(Path, "touch", Mock(side_effect=OSError(errno.EACCES, "Denied")))
    with pytest.raises(TextstrataError, match="folder is read-only"):
        check_writable(tmp_path / "out.csv")


def test_on_windows_a_file_that_excel_holds_is_named_as_open(tmp_path, monkeypatch):
    """Windows denies opening such a file, and renaming another over it."""
    (path := tmp_path / "a.csv").write_bytes(b"text\nearlier")
    monkeypatch.setattr("engine.runtime.files.WINDOWS", True)
    denied = PermissionError(errno.EACCES, "Access is denied", "partial", None, str(path))
    monkeypatch.setattr(Path, "replace", Mock(side_effect=denied))
    with pytest.raises(TextstrataError, match="open in another program"):
        write(path)
    assert path.read_bytes() == b"text\nearlier"
    denied = PermissionError(errno.EACCES, "Permission denied", str(path))
    with monkeypatch.context() as locked:
        locked.setattr(Path, "open", Mock(side_effect=denied))
        for use in (load, check_writable):
            with pytest.raises(TextstrataError, match="open in another program"):
                use(path)
