"""No output destroys an input or another output, and a refusal comes before the run."""

import os
import stat

import pytest

from engine import TextstrataError, open_project
from engine.cli import output_options
from tests.support import topic_rows, write_csv

NO_MODEL = ["--model", "not a model!"]  # a command that came as far as the run would say so


@pytest.mark.parametrize("name", ["jan.csv", "new.csv"])
def test_a_folder_is_not_written_into_while_it_is_read(cli, tmp_path, name):
    (folder := tmp_path / "months").mkdir()
    before = write_csv(folder / "jan.csv", ["text", "label"], topic_rows()).read_bytes()
    run = cli("cluster", folder, "--out", folder / name, *NO_MODEL)
    assert run.code == 2
    assert "input file" in run.err
    assert [path.read_bytes() for path in folder.iterdir()] == [before]


def test_a_private_file_stays_private(cli, topics_csv, tiny, tmp_path):
    paths = [tmp_path / "out.csv", tmp_path / "p.strata"]
    for path in paths:
        path.touch(0o600)
    cli("cluster", topics_csv, "--model", tiny, "--out", paths[0], "--save", paths[1])
    assert all(path.stat().st_size for path in paths)
    assert {stat.S_IMODE(path.stat().st_mode) for path in paths} == {0o600}


def test_a_cell_too_long_for_a_sheet_is_refused_before_the_run(cli, tmp_path):
    file = write_csv(tmp_path / "a.csv", ["text"], [["soup " * 8000], ["the rocket"]])
    run = cli("cluster", file, "--out", tmp_path / "a.xlsx", *NO_MODEL)
    assert run.code == 2
    assert "an Excel cell holds" in run.err


@pytest.mark.skipif(not os.path.isdir("/proc"), reason="it needs a folder that nobody may write")
def test_an_unwritable_place_is_refused_before_the_run(cli, topics_csv):
    run = cli("cluster", topics_csv, "--out", "/proc/out.csv", *NO_MODEL)
    assert run.code == 2
    assert "/proc/out.csv" in run.err


def test_one_failed_output_does_not_cost_the_others(cli, topics_csv, tiny, tmp_path, monkeypatch):
    def full(*_):
        raise TextstrataError("The disk is full.")

    monkeypatch.setattr(output_options, "write_frame", full)
    outputs = ["--out", tmp_path / "out.csv", "--save", tmp_path / "p.strata"]
    run = cli("cluster", topics_csv, "--k", 3, "--model", tiny, *outputs)
    assert run.code == 2
    assert "disk is full" in run.err
    assert "3 clusters" in run.out
    assert len(open_project(tmp_path / "p.strata").names) == 3


def test_dimensions_with_refined_says_that_it_does_nothing(cli, topics_csv, tiny):
    run = cli("cluster", topics_csv, "--model", tiny, "--dimensions", 5)
    assert run.code == 0
    assert "d′" in run.err
