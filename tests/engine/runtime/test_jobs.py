import threading
import time
from unittest.mock import Mock

import pytest

from engine import TextstrataError
from engine.runtime import jobs, memo


def endless(log):
    def work(progress):
        while True:
            log.append(threading.get_ident())
            time.sleep(0.005)
            progress("Working", 1, 2)

    return work


def test_a_quick_job_passes_a_long_one_which_stops_when_its_last_owner_leaves():
    runner = jobs.Runner()
    long = runner.submit("long", "ann", endless([]))
    assert runner.submit("long", "bo", endless([])) is long
    runner.cancel(long, "ann")
    quick = runner.submit("quick", "ann", lambda progress: 42)
    assert quick.ended.wait(20)
    assert quick.result == 42
    assert long.state == "running"
    runner.cancel(long, "bo")
    assert long.ended.wait(20)
    assert long.state == "cancelled"


def test_work_that_yields_shows_each_value_and_ends_with_the_last():
    is_seen, may_end = threading.Event(), threading.Event()

    def work(progress):
        yield "first"
        is_seen.set()
        assert may_end.wait(20)
        yield "last"

    job = jobs.Runner().submit("key", "ann", work)
    assert is_seen.wait(20)
    assert (job.state, job.result) == ("running", "first")
    may_end.set()
    assert job.ended.wait(20)
    assert (job.state, job.result) == ("done", "last")


def test_jobs_never_run_at_the_same_moment():
    runner, inside, most = jobs.Runner(), [], []

    def work(progress):
        for step in range(10):
            inside.append(1)
            time.sleep(0.002)
            most.append(len(inside))
            inside.pop()
            progress("Working", step, 10)

    started = [runner.submit(str(i), "ann", work) for i in range(6)]
    assert all(job.ended.wait(20) for job in started)
    assert most == [1] * 60


def test_long_jobs_past_the_limit_queue_and_then_go_on(monkeypatch):
    monkeypatch.setattr(jobs, "QUICK_SECONDS", 0.01)
    runner, log = jobs.Runner(), []
    others = [runner.submit(str(i), "ann", endless([])) for i in range(jobs.LONG_JOBS_AT_ONCE)]
    last = runner.submit("last", "ann", endless(log))
    deadline = time.monotonic() + 20
    while not runner.ahead_of(last):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    steps = len(log)
    time.sleep(0.1)
    assert len(log) <= steps + 1
    runner.cancel(others[0], "ann")
    assert others[0].ended.wait(20)
    assert runner.ahead_of(last) == 0
    for job in (*others, last):
        runner.cancel(job, "ann")


def test_a_failure_is_reported_and_can_be_tried_again():
    def fail(progress):
        raise TextstrataError("No such model.", "model")

    runner = jobs.Runner()
    job = runner.submit("key", "ann", fail)
    assert job.ended.wait(20)
    assert job.error == "No such model."
    again = runner.submit("key", "ann", lambda progress: "fine")
    assert again.ended.wait(20)
    assert again.result == "fine"


class Panic(BaseException):
    """As a Rust library raises."""


@pytest.mark.parametrize("kind", [Panic, SystemExit, KeyboardInterrupt, MemoryError, ValueError])
def test_no_failure_keeps_the_turn_or_a_lock(kind):
    def work(progress, error=None):
        with memo.exclusive("shared", progress):
            if error:
                raise error
        return "fine"

    runner = jobs.Runner()
    failed = runner.submit("first", "ann", lambda progress: work(progress, kind))
    assert failed.ended.wait(20)
    assert failed.state == "failed"
    assert failed.error
    after = runner.submit("second", "bo", work)
    assert after.ended.wait(20)
    assert after.result == "fine"
    assert not runner.running()


def test_a_job_that_gets_no_thread_holds_up_no_other(monkeypatch):
    runner = jobs.Runner()
    with monkeypatch.context() as patch:
        patch.setattr(threading.Thread, "start", Mock(side_effect=RuntimeError))
        failed = runner.submit("first", "ann", lambda progress: 1)
    after = runner.submit("second", "bo", lambda progress: 2)
    assert after.ended.wait(20)
    assert (failed.state, after.result) == ("failed", 2)
