import pytest

import engine
from tests.themed import write_themed


@pytest.fixture
def survey(tmp_path):
    """90 texts, of which the first 30 are coded."""
    return write_themed(tmp_path / "survey.csv", coded=30)


@pytest.fixture
def found(survey, tiny):
    return engine.themes(engine.load(survey, text="text", label=""), k=3, model=tiny)


@pytest.fixture
def coded(survey, tiny):
    return engine.themes(survey, k=3, coded="codes", model=tiny)
