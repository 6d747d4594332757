"""A type that a person gave to a column stays until they change it."""

import json

import numpy as np
import pandas as pd

from engine.corpus.selection import Selection
from engine.project import choices
from engine.project.assign import new_corpus
from engine.project.findings_choices import set_findings
from engine.storage.files import open_file, save_file
from tests.handmade import topic_project
from tests.support import write_csv


def rated_project():
    project = topic_project(rating=np.resize([1, 2, 3, 4, 5, 7], 62), other="More to say")
    return choices.set_column_type(project, "rating", "5 to 1")


def reading(corpus):
    scale = corpus.schema.scale("rating")
    return scale.best, scale.codes


def test_it_outlives_a_filter_another_question_and_a_save(tmp_path):
    project = rated_project()
    assert reading(project.result().corpus) == ("low", ("7",))
    project = choices.select(project, ["text"], Selection(("rating > 1",)))
    project = choices.select(project, ["other"], Selection())
    save_file(project, tmp_path / "p.strata")
    assert reading(open_file(tmp_path / "p.strata").setup.corpus) == ("low", ("7",))


def test_it_can_be_undone_and_new_rows_inherit_it():
    project = rated_project()
    assert project.undo().setup.corpus.types == {}
    assert choices.set_column_type(project, "rating", None).setup.corpus.types == {}
    rows = pd.DataFrame({"text": ["Soup", "Stars"], "rating": [2, 7]})
    assert reading(new_corpus(project.result(), rows)) == ("low", ("7",))


def test_it_takes_the_place_of_an_earlier_word_on_the_best_end():
    project = set_findings(rated_project(), best="low")
    assert choices.set_column_type(project, "rating", "1 to 7").setup.findings.best is None


def test_inspect_shows_the_types_and_takes_a_flag(cli, tmp_path):
    rows = [("The soup was cold again today", n, "28-Jul-18") for n in (1, 2, 6)]
    path = write_csv(tmp_path / "a.csv", ["text", "Q1 (1 = best)", "sent"], rows)
    types = json.loads(cli("inspect", path, "--json", "--type", "Q1 (1 = best) = 1 to 5").out)[
        "types"
    ]
    assert [column["role"] for column in types.values()] == ["text", "score", "date"]
    assert (types["Q1 (1 = best)"]["best"], types["Q1 (1 = best)"]["not_scores"]) == ("high", ["6"])
    assert "sent: Dates from 2018-07-28 to 2018-07-28" in cli("inspect", path).out
