import json

import pytest

from tests.support import ROOT, TOPICS, read_csv, write_csv
from tests.themed import themed_rows, write_themed


@pytest.fixture
def themes(cli, tiny, tmp_path):
    return lambda *more: cli("themes", *more, "--model", tiny, "--out", tmp_path / "out.csv")


@pytest.fixture
def written(tmp_path):
    return lambda: read_csv(tmp_path / "out.csv")


def sets(rows):
    return [set(row["themes"].split("|")) - {""} for row in rows]


def test_a_text_has_the_themes_of_its_passages_and_filler_has_none(themes, written, tmp_path):
    rows = [*themed_rows(), ("n/a", []), ("", [])]
    path = write_csv(tmp_path / "in.csv", ["id", "text"], enumerate(text for text, _ in rows))
    said = themes(path, "--k", 3, "--passages", tmp_path / "p.jsonl", "--review", 5, "--json").json
    out, lines = written(), (tmp_path / "p.jsonl").read_text().splitlines()
    assert list(out[0]) == ["id", "text", "themes", "review_rank"]
    assert sorted(row["review_rank"] for row in out if row["review_rank"]) == list("12345")
    name = {
        topics[0]: row["themes"]
        for row, (_, topics) in zip(out, rows, strict=True)
        if len(topics) == 1
    }
    assert sets(out) == [{name[topic] for topic in topics} for _, topics in rows]
    assert {c["name"]: c["size"] for c in said["clusters"]} == {
        name[topic]: sum(topic in topics for _, topics in rows) for topic in TOPICS
    }
    assert (said["filler"], said["no_theme"], said["estimated_f1"]) == (10, 1, None)
    for line in map(json.loads, lines):
        passage = rows[line["row"]][0][line["start"] : line["end"]]
        own = [
            name[t] for t, words in TOPICS.items() if passage.split()[0].lower() in words.split()
        ]
        assert line["themes"] == own
        assert 0 <= line["confidence"] <= 1


def test_coded_rows_stay_as_given_and_teach_the_rest(themes, written, tmp_path):
    rows, spelled = themed_rows(), {"food": "Café FOOD", "space": "space", "sport": "007"}
    cells = [
        "|".join(spelled[t] for t in topics) if i < 30 else "" for i, (_, topics) in enumerate(rows)
    ]
    cells[3], cells[4] = "-", "Once"
    table = [*zip((text for text, _ in rows), cells, strict=True), ("", "space")]
    run = themes(
        write_csv(tmp_path / "in.csv", ["text", "codes"], table),
        "--coded",
        "codes",
        "--review",
        99,
        "--json",
    )
    out = written()
    assert [row["themes"] for row in out[:30]] == [cell.strip("-") for cell in cells[:30]]
    assert out[90]["themes"] == "space"
    right = [
        got == {spelled[t] for t in topics}
        for got, (_, topics) in zip(sets(out), rows, strict=False)
    ]
    assert sum(right[30:]) >= 54
    assert 0.75 < run.json["estimated_f1"] <= 1
    assert [i for i, row in enumerate(out) if row["review_rank"]] == list(range(30, 90))
    assert "a single example" in run.err
    assert "“Once”" in run.err


@pytest.mark.parametrize("suffix", [".json", ".csv"])
def test_a_codebook_gives_the_themes(themes, written, survey, tmp_path, suffix):
    book = tmp_path / f"book{suffix}"
    if suffix == ".json":
        book.write_text(json.dumps({topic: words.split() for topic, words in TOPICS.items()}))
    else:
        rows = [
            (t, "" if t == "food" else "Fun", "", ", ".join(w.split())) for t, w in TOPICS.items()
        ]
        write_csv(book, ["Name", "Parent", "Description", "Keywords"], rows)
    assert themes(survey, "--codebook", book).code == 0
    assert sets(written()) == [set(topics) for _, topics in themed_rows()]
    if suffix == ".csv":
        assert themes(survey, "--codebook", book, "--level", 1).code == 0
        above = [{t if t == "food" else "Fun" for t in topics} for _, topics in themed_rows()]
        assert sets(written()) == above


@pytest.mark.parametrize("start", [("--k", 3), ("--coded", "codes")])
def test_next_months_file_is_coded_from_the_saved_project(
    themes, written, cli, survey, tmp_path, start
):
    saved, out = tmp_path / "p.strata", tmp_path / "new.csv"
    assert themes(survey, *start, "--save", saved).code == 0
    name = {
        t[0]: row["themes"]
        for row, (_, t) in zip(written(), themed_rows(), strict=True)
        if len(t) == 1
    }
    assert (
        cli(
            "assign", saved, write_themed(tmp_path / "next.csv", count=20, seed=1), "--out", out
        ).code
        == 0
    )
    assert sets(read_csv(out)) == [{name[t] for t in topics} for _, topics in themed_rows(20, 1)]
    assert cli("assign", saved, survey, "--out", out, "--novel").code == 0
    assert sets(read_csv(out)) == sets(written())
    filler = write_csv(tmp_path / "filler.csv", ["text"], [["Thanks!"], ["n/a"]])
    assert cli("assign", saved, filler, "--out", out).code == 0
    assert sets(read_csv(out)) == [set(), set()]


@pytest.mark.parametrize(
    "book, cause",
    [
        ("name\nPrice\n price ", "repeats the name “price”"),
        ("name,parent\nA,B\nB,C\nC,B", "loop of parents: “B” → “C” → “B”"),
        ("name,parent\nA,A", "loop of parents"),
        ("title,words\nA,b", "no column “name”"),
        ("name,parent\nA|B,", "cannot name a theme"),
        ('{"A": ["x"], "a": ["y"]}', "repeats the name"),
    ],
)
def test_a_bad_codebook_is_refused_with_its_cause(themes, survey, tmp_path, book, cause):
    (path := tmp_path / "book.csv").write_text(book)
    run = themes(survey, "--codebook", path)
    assert run.code == 2
    assert cause in run.err
    assert not (tmp_path / "out.csv").exists()


def test_other_bad_input_is_refused_with_its_cause(themes, survey, tmp_path):
    assert "no column 'mine'" in themes(survey, "--coded", "mine").err
    assert "holds the texts" in themes(survey, "--text", "text", "--coded", "text").err
    assert "Cannot read the codebook" in themes(survey, "--codebook", tmp_path / "none.csv").err
    filler = write_csv(tmp_path / "filler.csv", ["text"], [["Thanks!"], ["n/a"], ["none"]])
    assert "only filler" in themes(filler, "--text", "text").err


def test_long_codes_are_not_taken_for_the_texts(themes, tmp_path):
    rows = [
        (text[:20], f"A very long code about the subject of {topics[0]}, as some are")
        for text, topics in themed_rows(30)
    ]
    said = themes(write_csv(tmp_path / "in.csv", ["a", "b"], rows), "--coded", "b", "--json").json
    assert said["text_columns"] == ["a"]
    assert said["estimated_f1"] is None


def test_codes_joined_by_semicolons_are_no_combinations(themes):
    path = ROOT / "tests/cases/semicolon-codes.csv"
    clusters = themes(path, "--text", "comment", "--coded", "codes", "--json").json["clusters"]
    assert {cluster["name"] for cluster in clusters} == {"Staff", "Praise", "Waiting", "Complaint"}
