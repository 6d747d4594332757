"""Names, keywords and descriptions, of clusters that are given."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.core.clustering import Clustering, make_topics
from engine.core.units import Texts
from engine.naming.namer import Level
from engine.pipeline.names import cluster_names, cluster_profiles, level_names, tree_names
from tests.support import ROOT

ENDINGS = ["", " today", " again", " since yesterday", " once more", " as of now"]
OTHER = [f"The invoice is wrong{ending}" for ending in ENDINGS]


def labelled(*groups):
    labels = np.repeat(np.arange(len(groups)), [len(group) for group in groups])
    return Texts(text for group in groups for text in group), labels


def named(*groups, **options):
    return cluster_names(*labelled(*groups), len(groups), **options)


def profiled(*groups):
    texts, labels = labelled(*groups)
    found = cluster_profiles(
        texts, Clustering(labels, np.ones(len(labels)), make_topics(named(*groups)))
    )
    return sorted(found, key=lambda profile: profile.cluster)


def case(name):
    rows = pd.read_csv(ROOT / "tests" / "cases" / f"{name}.csv")
    return [list(group.text) for _, group in rows.groupby("label", sort=False)]


def varied(*sentences):
    return [sentence + ending for sentence in sentences for ending in ENDINGS]


@pytest.mark.parametrize(
    ("file", "names"),
    [
        ("negation", ("Not delivered", "Not working", "Not refunded")),
        ("plurals", ("Batteries", "Taxes", "Buses")),
        ("domain-words", ("IT", "C++", "Back")),
        ("codes", ("Error 404", "Error 500", "5G", "401k", "3D", "2FA")),
    ],
)
def test_names_keep_negation_capitals_and_codes(file, names):
    assert named(*case(file)) == names


def test_keywords_have_one_form_of_each_word():
    for profile, stem in zip(profiled(*case("plurals")), ("batter", "tax", "bus"), strict=True):
        assert " ".join(profile.keywords).lower().count(stem) == 1
    health = profiled(*case("turkish"))[1]
    assert health.name == "İlaç"
    assert [w for w in health.keywords if "laç" in w] == ["ilaç"]


@pytest.mark.parametrize(
    ("sentences", "name"),
    [
        (["It was very easy to set up", "So easy to set up"], "Easy to set up"),
        (["It stopped working", "Mine has stopped working"], "Stopped working"),
        (["I want to book a flight", "Can you book a flight"], "Book a flight"),
        (["It doesn't charge", "Mine doesn't charge"], "Doesn't charge"),
        (["My iPhone case", "An iPhone case"], "iPhone case"),
        (["THE PARCEL TRACKING", "MY PARCEL TRACKING"], "Parcel tracking"),
        (["Job INC0012345 failed", "See a@b.org: job sid_34 failed"], "Job failed"),
        (["A film directed by him", "Some film directed by her"], "Film"),
        (["What kind of traffic is there", "Which kind of traffic is it"], "Traffic"),
    ],
)
def test_a_name_is_a_phrase_as_a_headline_would_put_it(sentences, name):
    texts = [t.upper() if sentences[0].isupper() else t for t in varied(*sentences)]
    assert named(texts, OTHER)[0] == name


def test_a_word_and_its_negation_name_different_clusters():
    groups = varied("They were helpful"), varied("They were not very helpful")
    assert named(*groups, OTHER)[:2] == ("Helpful", "Not helpful")


def test_words_of_one_or_two_texts_name_nothing():
    thanks = ["Thank you"] * 30 + ["Thank you!"] * 14 + ["thank you so much"] * 14
    rare = ["Broadway entertainment", "Such Broadway entertainment"]
    profile = profiled(thanks + rare, OTHER)[0]
    assert (profile.name, profile.keywords) == ("Thank you", ("thank you",))


def test_the_question_is_not_echoed():
    answers = varied("The training course: good trainer", "Our training course, nice trainer")
    assert named(answers, OTHER)[0] == "Training course"
    asked = named(answers, OTHER, question="What did you like about the training course?")[0]
    assert "trainer" in asked.lower()
    assert "course" not in asked


@pytest.mark.parametrize(
    ("words", "texts"),
    [
        (
            ("Crédit", "Théâtre"),
            "Le crédit de la banque est dans une mauvaise passe|La hausse du crédit inquiète|"
            "Le théâtre de la ville est dans une belle saison|Une pièce au théâtre ce soir",
        ),
        (
            ("Деньги", "Работа"),
            "Мне до сих пор не вернули эти деньги|Где мои деньги, я жду уже месяц|"
            "Эта работа мне очень нравится|Моя работа далеко от дома",
        ),
        (
            ("Conta", "Trabalho"),
            "A minha conta foi bloqueada sem aviso|Não consigo abrir uma conta nova|"
            "O trabalho é muito cansativo hoje|Gosto do meu trabalho e dos colegas",
        ),
        (
            ("银行", "足球"),
            "我们的银行今天宣布提高利率以控制通货膨胀的风险|这家银行的贷款业务在去年有了很大的增长|"
            "我们的足球队员在昨天晚上的比赛中表现得非常好|他从小就喜欢足球并且每天都在操场上训练",
        ),
        (
            ("銀行", "サッカー"),
            "銀行は今日、金利を引き上げると発表しました|その銀行の融資は去年から大きく増えています|"
            "サッカーの試合は昨日の夜に東京で行われました|彼は子供の頃からサッカーが大好きです",
        ),
    ],
)
def test_other_languages_keep_their_topic_words(words, texts):
    assert named(texts.split("|")[:2], texts.split("|")[2:]) == words


def test_a_parent_is_broader_than_its_children_and_an_only_child_has_its_name():
    card = varied("My card is lost", "Lost card"), varied("My card fee", "A card fee")
    texts, fine = labelled(*card, varied("The card limit", "A card limit"), OTHER)
    above, below = tree_names(texts, [fine // 3, fine])
    assert above[0] == "Card"
    assert below[1:] == ("Card fee", "Card limit", above[1])
    assert "lost" in below[0].lower()


def test_a_parent_of_unlike_children_speaks_for_both():
    texts, fine = labelled(varied("The parking"), varied("The food"), OTHER)
    assert tree_names(texts, [fine // 2, fine])[0][0] == "Food and parking"


def test_a_word_of_few_texts_does_not_narrow_the_name():
    bills = [f"My {kind} bill" for kind in ("water", "gas", "phone", "cable", "tax", "rent", "vet")]
    assert named(varied(*bills, "My bills", "Our bills"), OTHER)[0] == "Bills"


def test_two_opposite_halves_are_both_named():
    assert named(varied("The rich people", "The poor people"), OTHER)[0] == "Poor and rich people"


def test_a_sibling_that_wants_the_same_phrase_says_what_else_it_has():
    plain = varied("A password reset", "My password reset")
    other = varied("A password reset", "My password reset, ERP")
    other = [text.replace("A pass", "The pass") for text in other]
    first, second, _ = named(plain, other, OTHER)
    assert first == "Password reset"
    assert "ERP" in second


def test_the_default_level_has_the_first_choice():
    texts, fine = labelled(varied("A printer issue", "My printer issue"), ["Toner"] * 2, OTHER)
    above, below = tree_names(texts, [fine // 2, fine], default=1)
    assert below[0] == "Printer issue"
    assert above[0] == "Printer"


def test_a_few_texts_in_another_language_have_its_grammar():
    english = [f"{text} on the {n}th floor" for text in OTHER for n in range(4, 20)]
    german = [
        "Der Drucker funktioniert nicht.",
        "Bitte helfen Sie mir, weil mein Drucker auch heute noch streikt und das ist sehr dumm",
        "Wir haben einen neuen Drucker, aber er funktioniert nicht.",
        "Ich kann mit dem Drucker keine Seiten scannen",
    ]
    assert set(profiled(german, english)[0].keywords) == {"Drucker", "funktioniert nicht"}


def test_capitals_are_restored_in_texts_typed_without_them():
    assert named(varied("the vpn in london", "my vpn in london"), OTHER)[0] == "VPN in London"


def test_kept_names_stay_and_are_not_given_again():
    groups = varied("The parking fee"), OTHER
    first = named(*groups)[0]
    texts, labels = labelled(*groups)
    again = level_names(texts, [Level(labels, 2, {1: first.upper()})], 0)
    assert again[1] == first.upper()
    assert again[0].lower() != first.lower()


def test_a_description_is_one_sentence_of_the_clusters_own():
    filler = "We drove there from the coast with the whole family and stayed for a fortnight. " * 2
    stays = [f"{filler}The pool was cold{ending}. Never mind." for ending in ENDINGS]
    others = [f"{filler}{text}." for text in OTHER]
    assert profiled(stays, others)[0].description.startswith("The pool was cold")


def test_the_order_of_rows_changes_nothing():
    texts = list(pd.read_csv(ROOT / "sample_data" / "news.csv").text)
    labels, order = np.arange(len(texts)) % 9, np.random.default_rng(0).permutation(len(texts))

    def read(texts, labels):
        names = cluster_names(texts, labels, 9)
        return cluster_profiles(texts, Clustering(labels, np.ones(len(labels)), make_topics(names)))

    assert read(Texts(texts), labels) == read(Texts(texts).at(order), labels[order])


def test_clusters_without_words_still_get_different_names():
    assert named(["😀"], ["😀"], ["12"], []) == ("😀", "Cluster 1", "12", "Cluster 3")


WORDS = st.sampled_from(["not", "the", "to", "and", "app", "l'", "'s", "İ", "C++", ":", "\n", "银"])
TEXTS = st.lists(WORDS | st.text(max_size=5), min_size=1, max_size=8).map(" ".join)


@given(st.lists(st.tuples(TEXTS, st.integers(-1, 2)), min_size=1, max_size=8))
def test_any_texts_get_different_names_on_one_line(rows):
    texts, labels = Texts(t for t, _ in rows * 2), np.array([c for _, c in rows * 2])
    names = cluster_names(texts, labels, 3)
    assert len(set(names)) == 3
    assert all(name.strip() and "\n" not in name for name in names)


def test_an_english_article_in_another_language_is_written_once():
    groups = ([f"The {word}, {'again ' * n}" for n in range(30)] for word in ("parking", "food"))
    assert all(name.lower().split().count("the") <= 1 for name in named(*groups))
