import errno
import stat
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import pytest

from engine import open_project
from engine.corpus.samples import SAMPLES
from engine.project import choices
from engine.project.coding.choices import type_codebook
from engine.project.corrections import merge, rename
from engine.storage import stores
from engine.storage.autosave import OpenProject
from engine.storage.stores import FolderStore, MemoryStore, data_folder, default_store
from tests.handmade import fixed, topic_project


@pytest.fixture(params=["folder", "memory"])
def store(request):
    return FolderStore(data_folder()) if request.param == "folder" else MemoryStore()


def tab(store, project=None):
    if project is None:
        return OpenProject.load(store, "ann", store.entries("ann")[0])
    opened = OpenProject(store, "ann", project)
    opened.save()
    return opened


def correct(opened, *correction):
    opened.update(fixed(opened.project, *correction))


def files():
    return {path: path.stat() for path in data_folder().rglob("*")}


def test_each_step_is_saved_with_its_undo_for_that_visitor_alone(store):
    first = tab(store, topic_project())
    correct(first, rename, 0, "Food")
    correct(first, merge, 0, [1])
    second = tab(store)
    assert second.project.result().clustering.digest == first.project.result().clustering.digest
    assert second.project.undo().result().clustering.in_use == [0, 1, 2]
    assert [entry.corrections for entry in store.entries("ann")] == [2]
    assert store.entries("bob") == []
    correct(second, rename, 2, "Sport")
    assert second.id == first.id
    assert second.notice is None
    store.delete("ann", first.id)
    assert store.entries("ann") == []


def test_two_tabs_that_change_one_project_both_keep_their_work(store):
    first, second = tab(store, topic_project()), tab(store)
    correct(first, rename, 0, "First")
    second.update(second.project.with_run(replace(second.project.result().run)))
    assert len(store.entries("ann")) == 1
    correct(second, rename, 0, "Second")
    names = {store.load("ann", entry.id).result().names[0] for entry in store.entries("ann")}
    assert names == {"First", "Second"}
    assert "copy" in second.notice.message


def test_only_its_user_can_read_a_project_and_a_correction_writes_little():
    opened = tab(FolderStore(data_folder()), topic_project())
    before = files()
    correct(opened, rename, 0, "Food")
    after = files()
    assert {stat.S_IMODE(found.st_mode) for found in after.values()} == {0o600, 0o700}
    arrays = [path for path in before if path.suffix == ".npy"]
    assert arrays
    assert all(after[p].st_ino == before[p].st_ino for p in arrays)
    assert all(after[p].st_mtime_ns == before[p].st_mtime_ns for p in arrays)
    opened.update(opened.project.undo())
    assert files().keys() == before.keys()


def test_a_full_disk_is_reported_and_loses_neither_state(monkeypatch):
    store = FolderStore(data_folder())
    opened = tab(store, topic_project())

    before = files().keys()

    def full(*_):
        raise OSError(errno.ENOSPC, "No space left")

    with monkeypatch.context() as patch:
        patch.setattr(Path, "rename", full)
        correct(opened, rename, 0, "Food")
    assert "disk is full" in opened.notice.message
    assert opened.project.result().names[0] == "Food"
    assert tab(store).project.corrections == []
    assert files().keys() == before
    correct(opened, rename, 1, "Space")
    assert opened.notice is None
    assert tab(store).project.result().names[:2] == ("Food", "Space")


def test_a_sample_takes_one_place_until_it_holds_work(store):
    news = choices.sample_project(SAMPLES["news"])
    assert tab(store, news).id is None
    assert store.entries("ann") == []
    for k in (4, 5):
        tab(store, news).update(choices.change_settings(news, k=k))
    assert len(store.entries("ann")) == 1
    assert tab(store).project.setup.ensemble.k == 5
    typed = tab(store)
    typed.update(type_codebook(typed.project, news.setup.seeds[:2]))
    assert typed.id
    assert len(store.entries("ann")) == 2


def test_a_shared_server_writes_nothing_unless_its_operator_says_so(monkeypatch):
    monkeypatch.setenv("TEXTSTRATA_SHARED", "1")
    tab(default_store(), topic_project())
    assert not data_folder().exists()
    monkeypatch.setenv("TEXTSTRATA_KEEP", "1")
    tab(default_store(), topic_project())
    assert files()


def test_memory_forgets_what_is_worth_least_first(monkeypatch):
    plain = topic_project()
    projects = {
        "corrected": fixed(plain, rename, 0, "Food"),
        "upload": plain,
        "sample": choices.sample_project(SAMPLES["news"]),
        "latest": plain,
    }
    for most, gone in ((4, []), (3, ["sample"]), (2, ["upload", "sample"])):
        monkeypatch.setattr(stores, "MAX_HELD", most)
        store = MemoryStore()
        for visitor, project in projects.items():
            store.save(visitor, "a", project)
        assert [visitor for visitor in projects if not store.entries(visitor)] == gone


def test_the_command_recovers_a_project_whose_browser_is_gone(cli, tmp_path):
    opened = tab(FolderStore(data_folder()), fixed(topic_project(), rename, 0, "Food"))
    assert opened.id in cli("projects").out
    assert cli("projects", opened.id, "--save", tmp_path / "p.strata").code == 0
    assert open_project(tmp_path / "p.strata").names[0] == "Food"
    assert "no project 'x'" in cli("projects", "x", "--save", tmp_path / "q.strata").err


def test_a_project_that_another_tab_deleted_stays_deleted(store):
    first = tab(store, topic_project())
    store.delete("ann", first.id)
    assert first.was_deleted
    correct(first, rename, 0, "Food")
    assert store.entries("ann") == []
    first.save_as_new()
    assert not first.was_deleted
    assert tab(store).project.result().names[0] == "Food"


def test_servers_that_save_one_project_at_once_lose_nothing():
    tab(FolderStore(data_folder()), topic_project())
    tabs = [tab(FolderStore(data_folder())) for _ in range(4)]  # they share only the folder
    changed = [fixed(one.project, rename, 0, f"Name {i}") for i, one in enumerate(tabs)]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(OpenProject.update, tabs, changed, timeout=60))
    store = FolderStore(data_folder())
    names = [store.load("ann", entry.id).result().names[0] for entry in store.entries("ann")]
    assert sorted(names) == [f"Name {i}" for i in range(4)]


def test_a_first_save_that_fails_leaves_no_folder(monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left")

    monkeypatch.setattr("os.fsync", full)
    opened = tab(FolderStore(data_folder()), topic_project())
    assert "disk is full" in opened.notice.message
    assert list(data_folder().glob("*/*")) == []


@pytest.mark.parametrize("damage", [Path.unlink, lambda path: path.write_bytes(b"")])
def test_a_part_that_was_emptied_is_written_again(damage):
    opened = tab(FolderStore(data_folder()), topic_project())
    for path in data_folder().glob("*/*/parts/*/*"):
        damage(path)
    correct(opened, rename, 0, "Food")
    assert tab(FolderStore(data_folder())).project.result().names[0] == "Food"
