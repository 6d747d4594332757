import pytest

from engine import TextstrataError
from engine.core.catalog import DEFAULT_MODEL, PAPER_MODEL
from engine.runtime import limits


def test_only_a_shared_server_limits_models_and_sizes(monkeypatch):
    monkeypatch.setenv("TEXTSTRATA_MODELS", "bert-base-cased, /srv/ours")
    monkeypatch.setenv("TEXTSTRATA_MAX_DOCUMENTS", "10")
    monkeypatch.setenv("TEXTSTRATA_SHARED", "0")
    assert limits.may_use("/any/folder")
    assert limits.max_documents() is None
    monkeypatch.setenv("TEXTSTRATA_SHARED", "1")
    assert limits.allowed_models() == (DEFAULT_MODEL, PAPER_MODEL, "/srv/ours")
    limits.check_size(10)
    with pytest.raises(TextstrataError, match="sample of 10 rows"):
        limits.check_size(11)
    with pytest.raises(TextstrataError, match="Choose from: MiniLM, BERT-base"):
        limits.check_model("/srv/ours/../other")
    monkeypatch.setenv("TEXTSTRATA_MAX_MB", "lots")
    with pytest.raises(TextstrataError, match="TEXTSTRATA_MAX_MB"):
        limits.max_upload_bytes()
