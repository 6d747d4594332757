import pytest
from hypothesis import HealthCheck, settings

from engine.naming import chat
from engine.runtime import memo
from tests.chat_server import ChatServer, build_parrot
from tests.support import Run, build_tiny_model, topic_rows, write_csv

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=40,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    """Each test has an empty cache and data folder of its own."""
    monkeypatch.setenv("TEXTSTRATA_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("TEXTSTRATA_DATA", str(tmp_path / "data"))
    monkeypatch.setenv("TEXTSTRATA_WARM_UP", "0")
    monkeypatch.delenv("TEXTSTRATA_KEEP", raising=False)
    monkeypatch.delenv("TEXTSTRATA_CORPORA", raising=False)
    monkeypatch.delenv("TEXTSTRATA_SHARED", raising=False)
    for name in (chat.ADDRESS, chat.MODEL, chat.KEY):
        monkeypatch.delenv(name, raising=False)
    memo.forget()
    return tmp_path / "cache"


@pytest.fixture(scope="session")
def tiny(tmp_path_factory):
    """The folder of a tiny model."""
    return build_tiny_model(tmp_path_factory.mktemp("tiny"))


@pytest.fixture(scope="session")
def parrot(tmp_path_factory):
    """The folder of a language model that gives one reply to any prompt."""
    return build_parrot(tmp_path_factory.mktemp("parrot"))


@pytest.fixture
def topics_csv(tmp_path):
    """60 texts in three plain topics, as `text,label`."""
    return write_csv(tmp_path / "topics.csv", ["text", "label"], topic_rows())


@pytest.fixture
def cli(capsys):
    return lambda *arguments: Run(capsys, arguments)


@pytest.fixture
def llm():
    """A server that answers as a language model's does."""
    with ChatServer() as server:
        yield server
