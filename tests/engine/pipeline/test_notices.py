import unicodedata

import pandas as pd

from engine import load
from engine.core.notices import note
from engine.embedding.layers import EncoderConfig
from engine.pipeline.notices import corpus_notices, encoder_notices
from tests.support import TOPICS

THINGS = [*TOPICS["food"].split(), "rice", "fish", "cake", "tea"]
PROSE = [f"We found that the {thing} was cold when it came." for thing in THINGS]


def test_spellings_of_a_label_are_one_class_and_blanks_are_not_scored():
    labels = ["Café", " café ", unicodedata.normalize("NFD", "CAFÉ"), "", "NA", "None"] * 2
    corpus = load(pd.DataFrame({"text": PROSE, "Category": labels}))
    assert corpus.class_sizes == {"Café": 6, "NA": 2, "None": 2}
    assert corpus_notices(corpus) == [note("2 rows have no label: clustered, but not scored.")]


def test_another_language_is_pointed_to_the_multilingual_model():
    french = load([f"Le colis de {t} est arrivé en retard et tout était froid." for t in THINGS])
    (notice,) = encoder_notices(french.texts, EncoderConfig())
    assert "found: fr" in notice.message
    assert notice.severity == "warning"
    assert "--" not in notice.message
    assert not encoder_notices(
        french.texts, EncoderConfig(str(notice).split("--model ")[1].rstrip(")."))
    )
    assert not encoder_notices(load(PROSE).texts, EncoderConfig())
