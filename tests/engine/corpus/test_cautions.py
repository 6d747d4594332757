import unicodedata

import pandas as pd
from engine.project.cautions import corpus_cautions, encoder_cautions, length_caution

from engine import load
from engine.embedding.layers import EncoderConfig
from tests.support import TOPICS

THINGS = [*TOPICS["food"].split(), "rice", "fish", "cake", "tea"]
PROSE = [f"We found that the {thing} was cold when it came." for thing in THINGS]


def test_spellings_of_a_label_are_one_class_and_blanks_are_not_scored():
    labels = ["Café", " café ", unicodedata.normalize("NFD", "CAFÉ"), "", "NA", "None"] * 2
    corpus = load(pd.DataFrame({"text": PROSE, "Category": labels}))
    assert corpus.class_sizes == {"Café": 6, "NA": 2, "None": 2}
    assert corpus_cautions(corpus) == ["2 rows have no label: clustered, but not scored."]


def test_another_language_is_pointed_to_the_multilingual_model():
    french = load([f"Le colis de {t} est arrivé en retard et tout était froid." for t in THINGS])
    (caution,) = encoder_cautions(french, EncoderConfig())
    assert "found: fr" in caution
    assert not encoder_cautions(french, EncoderConfig(caution.split("--model ")[1].rstrip(").")))
    assert not encoder_cautions(load(PROSE), EncoderConfig())


def test_many_long_texts_bring_the_offer_to_read_them_whole(cli, tiny, tmp_path):
    texts = [*(text * 9 for text in PROSE), *THINGS]
    assert "50%" in length_caution(load(texts).texts, EncoderConfig(tiny))
    assert not length_caution(load(texts).texts, EncoderConfig(tiny, whole=True))
    assert not length_caution(load(PROSE).texts, EncoderConfig(tiny))
    (tmp_path / "a.txt").write_text("\n".join(texts))
    command = ["cluster", tmp_path / "a.txt", "--model", tiny, "--k", 2]
    assert "(--whole)" in cli(*command).err and "were cut" not in cli(*command, "--whole").err
