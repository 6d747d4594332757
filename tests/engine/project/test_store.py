import io
import json
import zipfile
from dataclasses import replace

import numpy as np
import pytest
from engine.project.store import open_project, project_bytes, read_project
from hypothesis import given, settings
from hypothesis import strategies as st

from engine import TextstrataError
from engine.analysis.maps import Map
from engine.core.digests import fingerprint
from engine.export.report import report_html
from engine.project import corrections as fix
from tests.handmade import topic_result
from tests.support import ROOT


@pytest.fixture(scope="module")
def corrected(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TEXTSTRATA_CACHE", str(tmp_path_factory.mktemp("cache")))
        result = topic_result(note=["007", "é\n\x00日本"] * 31)
        result = fix.set_aside(fix.split(fix.rename(result, 1, "Space"), 0, 2), np.arange(4))
    return replace(result, points=Map(np.arange(62), result.space.vectors[:, :2]))


@pytest.fixture(scope="module")
def saved(corrected):
    return project_bytes([corrected])


def opened(data, **options):
    return read_project("p.strata", io.BytesIO(data), **options)[0]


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


def test_a_project_gives_back_the_result_and_its_undo(corrected, saved, tmp_path):
    corrected.save(path := tmp_path / "p.strata")
    again = open_project(path)
    assert fingerprint(again) == fingerprint(corrected)
    assert again.to_frame().equals(corrected.to_frame())
    assert fix.undo(again).clustering.digest == fix.undo(corrected).clustering.digest
    assert project_bytes([again]) == saved == path.read_bytes()
    for name, content in entries(saved).items():
        if name.endswith(".json"):
            json.loads(content)
        else:
            np.load(io.BytesIO(content), allow_pickle=False)


def test_settings_that_are_missing_take_defaults_and_unknown_ones_are_ignored(saved, corrected):
    data = manifest(saved)
    stored = data["results"][0]["ensemble"]["settings"]
    del stored["seed"], stored["reading"]["whole"]
    stored["from the future"] = 1
    again = opened(repacked(saved, {"project.json": json.dumps(data)}))
    assert again.ensemble[0] == corrected.ensemble[0]


def test_refusals_name_their_cause(saved, tmp_path):
    newer = json.dumps(manifest(saved) | {"version": 2, "corpus": "changed"})
    vectors = f"arrays/{manifest(saved)['results'][0]['space']['vectors']}.npy"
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
        ("too large", repacked(saved, {"cells.json": "[" + "[]," * 99_999 + "[]]"})),
    ]:
        with pytest.raises(TextstrataError, match=message):
            opened(data, budget=2_000_000)
    with pytest.raises(TextstrataError, match="Check the path"):
        open_project(tmp_path / "absent.strata")


def use_or_refuse(data):
    """Whatever opens must also work."""
    try:
        results = read_project("p.strata", io.BytesIO(data))
    except TextstrataError:
        return
    for result in results:
        assert len(result.to_frame()) == len(result.corpus.table)
        json.dumps(result.summary(), allow_nan=False)
        assert report_html(result).encode()
        while result.edits:
            result = fix.undo(result)
            assert result.clustering.in_use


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
def test_any_wrong_value_gives_a_result_or_our_error(data):
    saved = (ROOT / "tests" / "released" / "version-1.strata").read_bytes()  # it has both methods
    holder, key = data.draw(st.sampled_from(list(places(changed := manifest(saved)))))
    wrong = [None, -1, 0, 10**30, 0.5, float("nan"), "", "\ud800", [], {}, [[]], {"9": "x"}, True]
    holder[key] = data.draw(
        st.sampled_from(wrong) | st.integers(0, 77).map(str)
    )  # or another array
    use_or_refuse(repacked(saved, {"project.json": json.dumps(changed)}))
