import numpy as np
import pytest
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from engine.analysis.keywords import name_clusters
from engine.core.texts import Texts
from engine.project.pipeline.text import count_terms
from engine.text.language import ENGLISH_TOPICAL, stop_words

CORPORA = {
    ("crédit", "théâtre"): [
        "Le crédit de la banque est dans une mauvaise passe",
        "La hausse du crédit pour les ménages inquiète",
        "Le théâtre de la ville est dans une belle saison",
        "Une pièce pour les enfants au théâtre ce soir",
    ],
    ("银行", "足球"): [
        "我们的银行今天宣布提高利率以控制通货膨胀的风险",
        "这家银行的贷款业务在去年有了很大的增长和发展",
        "我们的足球队员在昨天晚上的比赛中表现得非常好",
        "他从小就喜欢足球并且每天都在学校操场上训练",
    ],
    ("銀行", "サッカー"): [
        "銀行は今日、金利を引き上げると発表しました",
        "その銀行の融資は去年から大きく増えています",
        "サッカーの試合は昨日の夜に東京で行われました",
        "彼は子供の頃からサッカーが大好きで毎日練習します",
    ],
}


def named(texts, labels):
    return name_clusters(count_terms(Texts(texts)), texts, np.array(labels))


@pytest.mark.parametrize(("words", "texts"), CORPORA.items())
def test_names_start_with_the_whole_word_that_a_cluster_shares(words, texts):
    names = named(texts, [0, 0, 1, 1])
    assert tuple(name.split(", ")[0] for name in names) == words


def test_clusters_without_words_still_get_different_names():
    assert named(["😀", "😀", "12"], [0, 1, 2]) == ("😀", "😀 (1)", "12")


def test_english_stop_words_are_scikit_learns_without_those_that_name_topics():
    assert ENGLISH_STOP_WORDS - stop_words(["en"]) == set(ENGLISH_TOPICAL.split())
