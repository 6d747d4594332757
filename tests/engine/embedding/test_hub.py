"""Downloads, from a stand-in for the hub's client."""

import shutil
from fnmatch import fnmatch
from pathlib import Path
from types import SimpleNamespace

import pytest

from engine import TextstrataError
from engine.embedding import hub
from engine.embedding.checkpoint import locate
from engine.embedding.layers import EncoderConfig
from engine.embedding.notices import model_notices

NAME, REVISION = "someone/encoder", "0" * 40
LIMIT = "sentence_bert_config.json"


class Hub:
    """It has one model, and lays out the cache as the real client does."""

    def __init__(self, files, cache):
        self.files, self.home = files, cache / "models--someone--encoder"
        self.error, self.calls = None, 0

    def model_info(self, name, **_):
        self.calls += 1
        if self.error:
            raise self.error
        return SimpleNamespace(siblings=[SimpleNamespace(rfilename=f) for f in self.files])

    def snapshot_download(self, name, allow_patterns, **_):
        for folder in (snapshot := self.home / "snapshots" / REVISION, self.home / "refs"):
            folder.mkdir(parents=True, exist_ok=True)
        (self.home / "refs" / "main").write_text(REVISION)
        for file, path in self.files.items():
            if any(fnmatch(file, pattern) for pattern in allow_patterns):
                (snapshot / file).parent.mkdir(exist_ok=True)
                shutil.copy(path, snapshot / file)
        return str(snapshot)


@pytest.fixture
def remote(tiny, tmp_path, monkeypatch):
    (tmp_path / LIMIT).write_text('{"max_seq_length": 20}')
    (tmp_path / "pytorch_model.bin").touch()
    files = [*Path(tiny).iterdir(), tmp_path / LIMIT, tmp_path / "pytorch_model.bin"]
    remote = Hub({file.name: file for file in files}, tmp_path / "hub")
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setattr("huggingface_hub.model_info", remote.model_info)
    monkeypatch.setattr("huggingface_hub.snapshot_download", remote.snapshot_download)
    return remote


def restart():
    hub._asked.clear()


def notices_of():
    return " ".join(map(str, model_notices(EncoderConfig(NAME))))


def test_a_model_is_fetched_once_and_without_its_pickles(remote):
    assert not list(locate(NAME).folder.glob("*.bin"))
    restart()
    assert locate(NAME).token_limit == 20
    assert remote.calls == 1
    assert not notices_of()


@pytest.mark.parametrize("asked", [["config.json"], ["config.json", "model.*", "tokenizer*"]])
def test_a_snapshot_that_another_program_filled_is_completed(remote, asked):
    remote.snapshot_download(NAME, asked)
    assert locate(NAME).token_limit == 20
    assert not notices_of()


def test_without_a_network_a_partial_snapshot_is_used_with_a_warning_and_completed_later(remote):
    remote.snapshot_download(NAME, ["config.json", "model.*", "tokenizer*"])
    remote.error = ConnectionError()
    assert locate(NAME).token_limit == locate(NAME).token_limit == 64
    assert remote.calls == 1
    assert "may be partial" in notices_of()
    assert LIMIT in notices_of()
    remote.error = None
    restart()
    assert locate(NAME).token_limit == 20
    assert not notices_of()


@pytest.mark.parametrize(
    ("error", "cause"),
    [("GatedRepoError", "is gated.*hf auth login"), ("RepositoryNotFoundError", "is no model")],
)
def test_a_refusal_is_named(remote, error, cause):
    from huggingface_hub import errors

    remote.error = getattr(errors, error)("401", response=SimpleNamespace(headers={}, request=None))
    with pytest.raises(TextstrataError, match=cause):
        locate(NAME)


def test_a_missing_part_of_the_weights_is_named(tiny, tmp_path):
    folder = shutil.copytree(tiny, tmp_path / "model")
    (folder / "model.safetensors").rename(folder / "model-1.safetensors")
    index = '{"weight_map": {"a": "model-1.safetensors", "b": "model-2.safetensors"}}'
    (folder / "model.safetensors.index.json").write_text(index)
    with pytest.raises(TextstrataError, match=r"has no model-2\.safetensors"):
        locate(str(folder))


def test_the_files_of_a_dense_module_are_fetched_too(remote, tmp_path):
    listed = tmp_path / "modules.json"
    listed.write_text('[{"path": "2_Dense", "type": "sentence_transformers.models.Dense"}]')
    remote.files["modules.json"] = listed
    for name in ("config.json", "model.safetensors", "pytorch_model.bin"):
        remote.files[f"2_Dense/{name}"] = tmp_path / LIMIT
    fetched = {file.name for file in (locate(NAME).folder / "2_Dense").iterdir()}
    assert fetched == {"config.json", "model.safetensors"}
