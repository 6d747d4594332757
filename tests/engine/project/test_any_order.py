"""A person's work survives any order of steps, by a ledger that is kept apart from the project."""

import io
from copy import deepcopy
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from engine import cluster, load
from engine.attentive.seeds import Seed
from engine.corpus.selection import Selection
from engine.export.tables import result_frame
from engine.project import batches, choices, corrections
from engine.project.carrying import lost_names
from engine.project.coding import choices as coding
from engine.project.naming import reword
from engine.storage.files import file_bytes, read_file
from tests.support import topic_rows
from tests.themed import themed_rows

CLUSTERED, CODED = ("text",), ("remark",)
FILTERS = ((), ("site = North",), ("label != food",))
NUMBERS = st.integers(0, 1000)


def survey(per_topic, seed):
    frame = pd.DataFrame(topic_rows(per_topic, seed), columns=["text", "label"])
    remarks = [text for text, _ in themed_rows(len(frame), seed)]
    return frame.assign(remark=remarks, site=np.resize(["North", "South"], len(frame)))


@dataclass
class Ledger:
    descriptions: dict = field(default_factory=dict)  # by the name that was given to a cluster
    aside: set = field(default_factory=set)  # rows
    codes: dict = field(default_factory=dict)  # by row
    keywords: dict = field(default_factory=dict)  # by code


def exports(project):
    return [result_frame(result).astype(str).to_dict("list") for result in project.all_results()]


class Study(RuleBasedStateMachine):
    def __init__(self, project):
        super().__init__()
        self.project, self.ledger, self.count = project, Ledger(), 0
        self.past, self.future = [], []

    def step(self, project):
        """Call it before the ledger is changed."""
        if len(project.history) > len(self.project.history):
            self.past.append((deepcopy(self.ledger), exports(self.project)))
            self.future.clear()
        self.project = project.run()

    def look(self, question):
        self.project = self.project.show(question=question)
        return self.project.finished()

    def new_name(self):
        self.count += 1
        return f"Name {self.count}"

    def correct(self, result, edit):
        self.step(self.project.correct(result, edit))

    @rule(pick=NUMBERS)
    def name_and_describe_a_cluster(self, pick):
        result, name = self.look(CLUSTERED), self.new_name()
        c = result.clustering.in_use[pick % len(result.clustering.in_use)]
        self.correct(result, reword(result, {c: name}, {c: f"About {name}."}))
        self.ledger.descriptions.pop(result.names[c], None)
        self.ledger.descriptions[name] = f"About {name}."

    @rule(pick=NUMBERS)
    def set_a_row_aside(self, pick):
        result = self.look(CLUSTERED)
        unit = pick % len(result.units)
        if result.clustering.sizes[result.labels[unit]] > 1:
            self.correct(result, corrections.set_aside(result, np.array([unit])))
            self.ledger.aside.add(int(result.rows[unit]))

    @rule(pick=NUMBERS, is_new=st.booleans())
    def review_a_row(self, pick, is_new):
        rows, codes = self.look(CODED).corpus.rows, self.project.setup.seeds
        row, name = int(rows[pick % len(rows)]), codes[pick % len(codes)].name
        name = self.new_name() if is_new else name
        self.step(coding.decide(self.project, {row: [name]}))
        self.ledger.codes[row] = name

    @rule(pick=NUMBERS)
    def rename_a_code(self, pick):
        result, name = self.look(CODED), self.new_name()
        c = pick % result.clustering.k
        self.correct(result, corrections.rename(result, c, name))
        old, ledger = result.names[c], self.ledger
        ledger.codes = {row: name if was == old else was for row, was in ledger.codes.items()}
        ledger.keywords = {name if was == old else was: w for was, w in ledger.keywords.items()}

    @rule(keywords=st.sampled_from([(), ("soup",)]))
    def import_a_codebook(self, keywords):
        self.look(CODED)
        names = [*(code.name for code in self.project.setup.seeds), self.new_name()]
        codebook = (*(Seed(name, ()) for name in names[:-1]), Seed(names[-1], keywords))
        self.step(coding.use_codebook(self.project, codebook, "a file"))
        self.ledger.keywords[names[-1]] = keywords

    @rule(question=st.sampled_from([CLUSTERED, CODED]), where=st.sampled_from(FILTERS))
    def filter_the_rows(self, question, where):
        self.look(question)
        self.step(choices.select(self.project, question, Selection(where=where)))

    @rule(question=st.sampled_from([CLUSTERED, CODED]), k=st.sampled_from([2, 3]))
    def run_again(self, question, k):
        self.look(question)
        self.step(choices.change_settings(self.project, k=k))

    @precondition(lambda self: not self.project.table.batch_column)
    @rule()
    def add_a_batch(self):
        self.step(batches.add_batch(self.project, load(survey(2, 5), text="text").table))

    @precondition(lambda self: self.past)
    @rule()
    def undo(self):
        self.future.append((self.ledger, exports(self.project)))
        self.project, (self.ledger, expected) = self.project.undo(), self.past.pop()
        self.project = self.project.run()  # a file keeps only the runs that hold work
        assert exports(self.project) == expected

    @precondition(lambda self: self.future)
    @rule()
    def redo(self):
        self.past.append((self.ledger, exports(self.project)))
        self.project, (self.ledger, expected) = self.project.redo().run(), self.future.pop()
        assert exports(self.project) == expected

    @rule()
    def save_and_reopen(self):
        opened = read_file("p.strata", io.BytesIO(file_bytes(self.project)))
        assert exports(opened) == exports(self.project)
        assert opened.history == self.project.history
        self.project, self.future = opened, []

    @invariant()
    def every_name_and_description_is_shown_or_said_to_be_in_an_earlier_run(self):
        project = self.project.show(question=CLUSTERED).run()
        result = project.finished()
        shown = {t.name: t.description for level in result.tree.levels for t in level.topics}
        elsewhere = {name for _, run in project.earlier for name in lost_names(run, result)}
        for name, description in self.ledger.descriptions.items():
            assert shown[name] == description if name in shown else name in elsewhere

    @invariant()
    def the_export_marks_just_the_rows_set_aside(self):
        result = self.project.show(question=CLUSTERED).run().finished()
        marked = result_frame(result).query("cluster_name == 'Set aside'").index
        assert set(marked) >= self.ledger.aside & set(result.corpus.rows.tolist())
        assert {row for row in marked if row < 36} <= self.ledger.aside

    @invariant()
    def the_export_has_every_code_and_the_codebook_its_keywords(self):
        project = self.project.show(question=CODED).run()
        themes = result_frame(project.finished()).themes
        assert {row: themes[row] for row in self.ledger.codes} == self.ledger.codes
        keywords = {code.name: code.keywords for code in project.setup.seeds}
        assert self.ledger.keywords.items() <= keywords.items()


def test_no_order_of_steps_loses_work(tiny):
    project = cluster(load(survey(12, 0), text="text", label=""), k=3, model=tiny)._project
    project = coding.choose_themes(choices.select(project, CODED, Selection()), True).run()
    project = coding.with_codebook(project)
    quick = settings(max_examples=12, stateful_step_count=14, phases=[Phase.generate])
    run_state_machine_as_test(lambda: Study(project), settings=quick)
