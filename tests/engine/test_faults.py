"""A killed process, a full disk and a read-only cache lose no earlier work."""

import errno
import os
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from engine.embedding.layers import EncoderConfig, embed
from engine.runtime import memo
from tests.support import ROOT, topic_rows, write_csv

KILLED_AT_A_WRITE = """
import os, signal, sys
from engine.cli.main import main
from engine.runtime import shards
shards.SHARD_VECTORS = 60  # 20 texts in 3 layers
rename, seen = os.replace, []
def replace(source, target):
    seen.extend([target] * str(target).endswith(sys.argv[1]))
    if len(seen) == int(sys.argv[2]):
        os.kill(os.getpid(), signal.SIGKILL)
    rename(source, target)
os.replace = replace
main(sys.argv[3:])
"""


def killed(at, nth, *command):
    words = [sys.executable, "-c", KILLED_AT_A_WRITE, at, *map(str, (nth, *command))]
    assert subprocess.run(words, cwd=ROOT, timeout=300).returncode == -signal.SIGKILL


@pytest.fixture
def command(tiny, topics_csv):
    return ["cluster", topics_csv, "--model", tiny, "--k", 3, "--json"]


@pytest.mark.skipif(sys.platform == "win32", reason="sends SIGKILL")
def test_a_process_killed_while_embedding_or_saving(cli, command, cache, tiny, monkeypatch):
    killed(".npy", 3, *command)
    shards = {path: path.read_bytes() for path in cache.rglob("*.npy")}
    assert len(shards) == 2
    project = cache.parent / "a.strata"
    assert cli(*command, "--save", project).code == 0
    assert all(path.read_bytes() == data for path, data in shards.items())
    assert sum(np.load(path).shape[1] for path in shards) < 60

    saved = project.read_bytes()
    killed(".strata", 1, *command, "--label", "", "--save", project)
    assert project.read_bytes() == saved

    texts = [text for text, _ in topic_rows()]
    resumed = embed(texts, EncoderConfig(tiny)).layer(3)
    monkeypatch.setenv("TEXTSTRATA_CACHE", str(cache.parent / "fresh"))
    np.testing.assert_allclose(resumed, embed(texts, EncoderConfig(tiny)).layer(3), atol=1e-4)


@pytest.mark.parametrize(
    ("code", "cause"), [(errno.ENOSPC, "disk is full"), (errno.EROFS, "read-only")]
)
def test_a_disk_that_takes_no_writes(cli, command, tmp_path, monkeypatch, code, cause):
    out = tmp_path / "out.csv"
    first = cli(*command, "--out", out).json
    other = write_csv(tmp_path / "other.csv", ["text", "label"], topic_rows(seed=1))
    before = {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}
    opener = Path.open

    def refuse(*_):
        raise OSError(code, os.strerror(code))

    def read_only(path, mode="r", *rest, **options):
        return opener(path, mode, *rest, **options) if "r" in mode else refuse()

    if code == errno.ENOSPC:
        monkeypatch.setattr(os, "fsync", refuse)
    else:
        monkeypatch.setattr(Path, "open", read_only)
    memo.forget()
    assert cli(*command).json["clusters"] == first["clusters"]
    assert cli(*command, "--seed", 1).code == 0  # a result that cannot be kept is still given
    export, new = cli(*command, "--out", out), cli("cluster", other, *command[2:])
    assert (export.code, new.code) == (2, 2)
    assert cause in export.err
    assert cause in new.err
    assert "TEXTSTRATA_CACHE" in new.err
    assert {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()} == before
