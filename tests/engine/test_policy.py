import pytest

from engine import TextstrataError, policy
from engine.embedding.catalog import DEFAULT_MODEL, PAPER_MODEL


def test_only_a_shared_server_limits_models_and_sizes(monkeypatch):
    monkeypatch.setenv("TEXTSTRATA_MODELS", "bert-base-cased, /srv/ours")
    monkeypatch.setenv("TEXTSTRATA_MAX_DOCUMENTS", "10")
    monkeypatch.setenv("TEXTSTRATA_SHARED", "0")
    assert policy.may_use("/any/folder") and policy.most_documents() is None
    monkeypatch.setenv("TEXTSTRATA_SHARED", "1")
    assert policy.allowed_models() == (DEFAULT_MODEL, PAPER_MODEL, "/srv/ours")
    policy.check_size(10)
    with pytest.raises(TextstrataError, match="sample of 10 rows"):
        policy.check_size(11)
    with pytest.raises(TextstrataError, match="Choose from: MiniLM, BERT-base"):
        policy.check_model("/srv/ours/../other")
    monkeypatch.setenv("TEXTSTRATA_MAX_MB", "lots")
    with pytest.raises(TextstrataError, match="TEXTSTRATA_MAX_MB"):
        policy.most_upload_bytes()
