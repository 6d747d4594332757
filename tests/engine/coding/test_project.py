import zipfile
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import engine
from engine import TextstrataError
from engine.attentive.seeds import Seed
from engine.coding.codebook import codebook_frame, parse_codebook
from engine.core.progress import silent
from engine.corpus.selection import Selection
from engine.export.tables import csv_bytes
from engine.pipeline.running import make_run
from engine.project import choices, corrections
from engine.project.coding import choices as coding
from engine.project.coding import learning
from engine.project.coding.queue import Queue
from engine.project.propagation import learn_from_moves
from tests.support import TOPICS, topic_rows
from tests.themed import themed_rows, write_themed


def themes(project):
    return [set(own) for own in engine.Result(project.finished()).themes]


def corrected(project, correction, *arguments):
    result = project.finished()
    return project.correct(result, correction(result, *arguments))


def test_reviewing_starts_from_just_the_themes_found(found):
    started = coding.with_codebook(found._project)
    assert started.is_coding
    assert themes(started) == themes(found._project)
    assert started.finished().coded.n_moved == 0


def test_only_a_theme_that_was_not_found_needs_a_second_example(found):
    (said,) = (w for w in found.review({2: [found.names[0], "Mine"]}).warnings if "single" in w)
    assert "“Mine”" in said
    assert found.names[0] not in said


def test_decisions_outlast_a_new_run_a_new_codebook_and_a_saved_file(found, tmp_path):
    decisions = {2: ["Mine"], 5: [], 7: ["Mine", found.names[0]]}
    project = choices.change_settings(found.review(decisions)._project, k=2)
    project = project.with_run(make_run(project.setup.configs["ensemble"], silent))
    project = choices.fill_seeds(project, [Seed("Other", ("moon",))], "elsewhere")
    engine.Result(project.finished(), project).save(tmp_path / "p.strata")
    opened = engine.open_project(tmp_path / "p.strata")
    assert {row: set(opened.themes[row]) for row in decisions} == {
        r: set(n) for r, n in decisions.items()
    }
    assert themes(opened._project) == themes(project)


def test_a_saved_coder_is_used_as_it_is_and_checked(coded, tmp_path, monkeypatch):
    coded.save(path := tmp_path / "p.strata")
    monkeypatch.setattr(learning, "fit_coder", None)
    monkeypatch.setattr(learning, "_prototypes", None)
    opened = engine.open_project(path)
    assert opened.themes == coded.themes
    assert opened.estimated_f1 == coded.estimated_f1
    with zipfile.ZipFile(path) as old, zipfile.ZipFile(tmp_path / "bad.strata", "w") as new:
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b'"scale":', b'"scale":1e30,"was":'))
    with pytest.raises(TextstrataError, match="learned arrays"):
        engine.open_project(tmp_path / "bad.strata")


def test_reviews_follow_a_theme_that_is_renamed_merged_or_deleted(coded):
    project, before, number = coded._project, themes(coded._project), coded.names.index
    renamed = corrected(project, corrections.rename, number("food"), "Meals")
    assert themes(renamed)[:30] == [
        {n.replace("food", "Meals") for n in own} for own in before[:30]
    ]
    merged = corrected(project, corrections.merge, number("food"), [number("sport")])
    assert themes(merged)[:30] == [{n.replace("sport", "food") for n in own} for own in before[:30]]
    fewer = tuple(theme for theme in project.setup.seeds if theme.name != "space")
    deleted = coding.type_codebook(project, fewer, {"space": ""})
    assert themes(deleted)[:30] == [own - {"space"} for own in before[:30]]
    assert all(themes(step.undo()) == before for step in (renamed, merged, deleted))


def test_themes_are_grouped_and_passages_moved_in_the_codebook(coded):
    number, before = coded.names.index, themes(coded._project)
    project = corrected(
        coded._project, corrections.group, [number("sport"), number("space")], "Fun"
    )
    assert {t.name: t.parent for t in project.setup.seeds} == {
        "food": "",
        "sport": "Fun",
        "space": "Fun",
    }
    above = themes(project.show_level(0))
    assert above == [{name if name == "food" else "Fun" for name in own} for own in before]
    unit = project.finished().units.of(42)[:1]
    moved = corrected(project, corrections.move, unit, "New")
    assert themes(moved)[42] == {"New"}
    assert moved.finished().coded.n_reviewed == 30


def test_a_keyword_added_to_a_theme_found_brings_in_its_texts(found):
    project, texts = coding.with_codebook(found._project), found.corpus.texts
    first, *rest = project.setup.seeds
    word = next(w.split()[0] for w in TOPICS.values() if first.keywords[0].split()[0] not in w)
    wider = coding.type_codebook(
        project, (replace(first, keywords=(*first.keywords, word)), *rest), {}
    )
    expected = [
        first.name in own or word in text.lower()
        for own, text in zip(themes(project), texts, strict=True)
    ]
    assert [first.name in own for own in themes(wider)] == expected


def test_a_codebook_comes_back_from_its_export():
    book = (
        Seed("=Price", ("cost", "too dear"), "Money", 'What, "really", it costs'),
        Seed("Staff", ()),
    )
    assert parse_codebook(csv_bytes(codebook_frame(book)), "book.csv") == book


def test_the_queue_shows_whole_texts_and_counts_the_rows_that_moved(found):
    project, queue, truth = coding.with_codebook(found._project), Queue(), themed_rows()
    for _ in range(12):
        before, card = themes(project), queue.cards(project.finished().coded)[0]
        assert card.row not in project.coding.decided
        assert set(card.ticked) == before[card.row]
        assert "".join(text for text, *_ in card.pieces) == truth[card.row][0]
        assert set(card.ticked) <= {name for _, names, _ in card.pieces for name in names}
        queue.moved(project.finished().coded)
        project = coding.decide(project, {card.row: truth[card.row][1]})
        others = set(range(90)) - set(project.coding.decided)
        assert queue.moved(project.finished().coded) == sum(
            before[i] != themes(project)[i] for i in others
        )
    assert coding.undo_review(project)[1] == card.row
    assert project.finished().coded.n_moved > 0


def test_moves_in_one_cluster_for_each_text_teach_on_request(tiny):
    texts, topics = zip(*topic_rows(), strict=True)
    project, topics = engine.cluster(list(texts), k=2, model=tiny)._project, np.array(topics)
    with pytest.raises(TextstrataError, match="Nothing has been moved"):
        learn_from_moves(project.finished())
    labels = project.finished().labels
    hidden = topics == topics[labels == np.bincount(labels).argmax()][0]
    project = corrected(project, corrections.move, np.flatnonzero(hidden)[:6], "Mine")
    taught = corrected(project, learn_from_moves).finished()
    mine = taught.labels == taught.names.index("Mine")
    assert mine[hidden].sum() >= 16
    assert not mine[~hidden].any()


def test_a_theme_that_is_set_aside_stays_on_the_texts_that_a_person_gave_it(coded):
    before, food = themes(coded._project), coded.names.index("food")
    passages = coded._project.finished().clustering.members(food)
    project = corrected(coded._project, corrections.set_aside, passages)
    assert themes(project)[:30] == before[:30]
    assert not any("food" in names for names in themes(project)[30:])
    assert project.n_corrections == coded._project.n_corrections + 1
    assert themes(coding.bring_back_codes(project)) == before


def test_codes_that_began_as_the_themes_found_outlast_any_run(found, tmp_path):
    project = corrected(coding.with_codebook(found._project), corrections.rename, 0, "Mine")
    before = themes(project)
    for k in (2, 7):
        project = choices.change_settings(project, k=k, seed=k).run()
        assert themes(project) == before
    engine.Result(project.finished(), project).save(tmp_path / "p.strata")
    assert themes(engine.open_project(tmp_path / "p.strata")._project) == before
    fewer = choices.select(project, project.setup.question, Selection(sample=40)).run()
    assert themes(fewer) == [before[row] for row in fewer.setup.corpus.rows]


def test_a_codebook_of_names_alone_wipes_nothing(coded):
    full = (Seed("food", ("soup",), "Home", "What we eat."), Seed("space", ("moon",)))
    project = coding.use_codebook(coded._project, full, "a file")
    again = coding.use_codebook(project, (Seed("Food", ()), Seed("New", ())), "another")
    assert codebook_frame(again.setup.seeds).to_numpy().tolist() == [
        ["Food", "Home", "What we eat.", "soup"],
        ["New", "", "", ""],
        ["space", "", "", "moon"],
        ["sport", "", "", ""],
    ]
    assert again.coding.decided.keys() == coded._project.coding.decided.keys()


def test_two_codes_can_swap_their_names(coded):
    swap, project = {"food": "space", "space": "food"}, coded._project
    typed = tuple(Seed(swap.get(code.name, code.name), ()) for code in project.setup.seeds)
    swapped = themes(coding.type_codebook(project, typed, swap))
    assert swapped[:30] == [{swap.get(n, n) for n in names} for names in themes(project)[:30]]


def test_undo_takes_back_skips_and_reviews_in_turn(found):
    project, queue = coding.with_codebook(found._project), Queue()
    rows = [card.row for card in queue.cards(project.finished().coded)]
    queue.skip(project, rows[0])
    project = coding.decide(project, {rows[1]: ["Mine"]})
    queue.skip(project, rows[2])
    assert queue.cards(project.finished().coded)[0].row == rows[3]
    for row, n_reviewed in zip(rows[2::-1], (1, 0, 0), strict=True):
        project = queue.undo(project)
        assert queue.cards(project.finished().coded)[0].row == row
        assert len(project.coding.reviewed) == n_reviewed
    with pytest.raises(TextstrataError, match="no review or skip"):
        queue.undo(project)


def test_the_order_of_review_goes_on_where_it_was_and_puts_copies_last(tiny):
    texts = [text for text, _ in themed_rows(40)]
    result = engine.themes(texts + texts[:10], k=3, model=tiny)
    order = result.rows_to_review(99).tolist()
    assert sorted(order) == list(range(50))
    assert sorted(row % 40 for row in order[:40]) == list(range(40))
    reviewed = result.review({row: ["Mine"] for row in order[:7]})
    assert reviewed.rows_to_review(99).tolist() == order[7:]


class TestShares:
    rows = themed_rows(200)
    true = pd.Series({t: np.mean([t in topics for _, topics in themed_rows(200)]) for t in TOPICS})

    def shares(self, result):
        return result.findings(score="", by="", date="").set_index("name")

    def coded(self, tiny, reviewed, **options):
        cells = [";".join(own) * (i in reviewed) for i, (_, own) in enumerate(self.rows)]
        frame = pd.DataFrame({"text": [text for text, _ in self.rows], "codes": cells})
        return engine.themes(frame, k=3, coded="codes", model=tiny, **options)

    def test_random_reviews_give_intervals_at_every_level(self, tiny):
        codebook = pd.DataFrame({"name": ["food", "sport", "space"], "parent": ["", "Fun", "Fun"]})
        coarse, fine = self.coded(tiny, range(60), codebook=codebook).levels
        true = {**self.true, "Fun": np.mean([own != ["food"] for _, own in self.rows])}
        for name, row in pd.concat([self.shares(coarse), self.shares(fine)]).iterrows():
            assert row.share_low <= true[name] <= row.share_high
            assert row.share_high - row.share_low < 0.15  # the 60 alone give about 0.24

    def test_a_code_that_the_coder_cannot_learn_is_counted_by_the_sample(self, tiny):
        result = self.coded(tiny, range(60))
        order = result.rows_to_review(40).tolist()
        decisions = {row: [*self.rows[row][1], *["Odd"] * (row % 4 == 1)] for row in range(60)}
        decisions |= {row: [*self.rows[row][1], *["Odd"] * (row % 4 == 1)] for row in order}
        odd = self.shares(result.review(decisions)).loc["Odd"]
        assert odd.share_low < 0.25 < odd.share_high

    def test_rows_picked_for_their_subject_check_no_share(self, tiny):
        result = self.coded(tiny, [i for i, (_, own) in enumerate(self.rows) if "food" in own][:50])
        assert self.shares(result)["share_low"].isna().all()
        assert any("no random sample" in warning for warning in result.warnings)
        order = result.rows_to_review(30).tolist()
        checked = self.shares(result.review({row: self.rows[row][1] for row in order}))
        assert checked.loc["food", "share_low"] <= self.true["food"]
        assert checked.loc["food", "share_high"] >= self.true["food"]

    def test_no_interval_is_claimed_without_reviews_of_these_rows(self, coded, tiny, tmp_path):
        other = write_themed(tmp_path / "next.csv", seed=1)
        unreviewed = engine.themes(other, k=3, codebook=dict.fromkeys(TOPICS, ()), model=tiny)
        for result in (unreviewed, engine.assign(coded, other)):
            assert self.shares(result)["share_high"].isna().all()


def test_texts_set_aside_leave_the_base_of_themes_and_of_codes(found):
    units = found._result.units
    project = corrected(found.project, corrections.set_aside, np.flatnonzero(units.documents < 10))
    aside = len(project.finished().aside_documents)
    for each in (project, coding.with_codebook(project)):
        assert not any(themes(each)[:10])
        assert set(engine.Result(each.finished()).findings().base) == {90 - aside}


def test_a_code_sends_no_piece_of_an_address(tiny, tmp_path):
    texts = [f"{text} Write to zebedee@example.org" for text, _ in themed_rows()]
    book = {"Zebedee": ["zebedee", "soup"], "Space": ["moon"]}
    result = engine.themes(texts, codebook=book, k=3, model=tiny)
    result.report(tmp_path / "r.html")
    result.workbook(tmp_path / "f.xlsx", mask=True)
    with zipfile.ZipFile(tmp_path / "f.xlsx") as workbook:
        sent = (
            b"".join(map(workbook.read, workbook.namelist())) + (tmp_path / "r.html").read_bytes()
        )
    assert b"zebedee" not in sent.lower()
