import io
import json
import zipfile
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine import TextstrataError, cluster, open_project
from engine.core.digests import fingerprint
from engine.export.report import report_html
from engine.export.summary import summary
from engine.export.tables import result_frame
from engine.project import choices
from engine.project.corrections import rename, set_aside, split
from engine.storage.files import file_bytes, read_file
from engine.views.maps import Map
from tests.handmade import finish, fixed, topic_project
from tests.support import ROOT, topic_rows


@pytest.fixture(scope="module")
def corrected(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TEXTSTRATA_CACHE", str(tmp_path_factory.mktemp("cache")))
        project = fixed(topic_project(note=["007", "é\n\x00日本"] * 31), rename, 1, "Space")
        project = finish(choices.change_settings(project, seed=1))
        project = fixed(fixed(project, split, 0, 2), set_aside, np.arange(4))
    result = project.result()
    return project.with_run(replace(result.run, map=Map(np.arange(62), result.vectors[:, :2])))


@pytest.fixture(scope="module")
def saved(corrected):
    return file_bytes(corrected)


def opened(data, **options):
    return read_file("p.strata", io.BytesIO(data), **options)


def record_with(data, field):
    """The name of the first record that has this field, and the record."""
    records = ((n, json.loads(c)) for n, c in entries(data).items() if n.endswith("record.json"))
    return next((name, record) for name, record in records if field in record)


def entries(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def repacked(data, changes):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in (entries(data) | changes).items():
            archive.writestr(name, content)
    return file.getvalue()


def manifest(data):
    return json.loads(entries(data)["project.json"])


def npy(array):
    np.save(file := io.BytesIO(), array, allow_pickle=True)
    return file.getvalue()


def test_a_project_gives_back_every_run_and_every_step(corrected, saved):
    again = opened(saved)
    assert file_bytes(again) == saved
    assert again.history == corrected.history
    assert fingerprint(again.result().run) == fingerprint(corrected.result().run)
    for _ in range(len(corrected.history) + 1):
        assert result_frame(again.result()).equals(result_frame(corrected.result()))
        again, corrected = again.undo(), corrected.undo()
    for name, content in entries(saved).items():
        if name.endswith(".json"):
            json.loads(content)
        else:
            np.load(io.BytesIO(content), allow_pickle=False)


def test_settings_that_are_missing_take_defaults_and_unknown_ones_are_ignored(saved, corrected):
    name, setup = record_with(saved, "coding")
    del setup["ensemble"]["method"], setup["ensemble"]["encoder"]["whole"], setup["coding"]
    setup["from the future"] = 1
    assert opened(repacked(saved, {name: json.dumps(setup)})).revision == corrected.revision


def test_refusals_name_their_cause(saved, tmp_path):
    newer = json.dumps(manifest(saved) | {"version": 4, "table": None})
    name, space = record_with(saved, "layer_means")
    vectors = name.replace("record.json", f"{space['vectors']}.npy")
    boastful = npy(np.zeros((1, 1))).replace(b"(1, 1), }" + b" " * 10, b"(99999999999, 9), }")
    for message, data in [
        ("not a textstrata project", b"text,label\n"),
        ("only part of one", saved[:-100]),
        ("not a textstrata project", repacked(saved, {"project.json": "{}"})),
        ("newer textstrata", repacked(saved, {"project.json": newer})),
        ("damaged: its vectors", repacked(saved, {vectors: npy(np.zeros((3, 24)))})),
        ("damaged", repacked(saved, {vectors: npy(np.array([print], dtype=object))})),
        ("too large", repacked(saved, {vectors: boastful})),
        ("too large", repacked(saved, {vectors: bytes(3_000_000)})),
        (
            "too large",
            repacked(saved, {record_with(saved, "cells")[0]: "[" + "[]," * 99_999 + "[]]"}),
        ),
    ]:
        with pytest.raises(TextstrataError, match=message):
            opened(data, budget=2_000_000)
    with pytest.raises(TextstrataError, match="Check the path"):
        open_project(tmp_path / "absent.strata")


def use_or_refuse(data):
    """Whatever opens must also work, after any number of undos."""
    try:
        project = opened(data)
    except TextstrataError:
        return
    for _ in range(len(project.history) + 1):
        for result in filter(None, map(project.result, project.setup.configs)):
            assert len(result_frame(result)) == len(project.table)
            assert result.clustering.in_use
            json.dumps(summary(result), allow_nan=False)
            if not project.undone and result.run.space:
                assert report_html([result]).encode()
        project = project.undo()


@settings(max_examples=150)
@given(st.data())
def test_damaged_bytes_give_a_result_or_our_error(saved, data):
    name = data.draw(st.sampled_from([None, None, *entries(saved)]))
    content = bytearray(saved if name is None else entries(saved)[name])
    start = data.draw(st.integers(0, len(content) - 1))
    content[start : start + data.draw(st.integers(0, 4))] = data.draw(st.binary(max_size=4))
    use_or_refuse(bytes(content) if name is None else repacked(saved, {name: bytes(content)}))


def places(value):
    """Every (container, key) in some JSON."""
    for key in value if isinstance(value, dict) else range(len(value)):
        if (
            isinstance(key, int) and key > 1
        ):  # so that long lists of words do not crowd out the rest
            return
        yield value, key
        if isinstance(value[key], dict | list):
            yield from places(value[key])


@settings(max_examples=150)
@given(st.data())
def test_any_wrong_value_gives_a_result_or_our_error(both_versions, data):
    saved = data.draw(st.sampled_from(both_versions))
    name = data.draw(st.sampled_from([name for name in entries(saved) if name.endswith(".json")]))
    holder, key = data.draw(
        st.sampled_from(list(places(changed := json.loads(entries(saved)[name]))))
    )
    wrong = [None, -1, 0, 10**30, 0.5, float("nan"), "", "\ud800", [], {}, [[]], {"9": "x"}, True]
    arrays = st.integers(0, 77).map(str)
    parts = st.sampled_from([name.split("/")[1] for name in entries(saved) if "/" in name])
    holder[key] = data.draw(st.sampled_from(wrong) | arrays | parts)
    use_or_refuse(repacked(saved, {name: json.dumps(changed)}))


@pytest.fixture(scope="module")
def both_versions():
    old = (ROOT / "tests" / "released" / "version-1.strata").read_bytes()  # it has both methods
    return [old, file_bytes(opened(old))]


def test_a_project_whose_k_was_estimated_opens_with_its_estimate(tmp_path, tiny):
    result = cluster([text for text, _ in topic_rows()], model=tiny)
    result.save(tmp_path / "p.strata")
    saved, opened = result._result, open_project(tmp_path / "p.strata")._result
    assert saved.run.consensus.evidence.estimate
    assert opened.run.consensus.evidence == saved.run.consensus.evidence
