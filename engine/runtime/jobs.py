"""Background work that takes turns.

Each job has a thread, but only the one that holds the turn runs: tokenizers and numba are not
safe in parallel, and each job already uses every core. A job offers the turn whenever it reports
progress, and it goes to the job that has had least time, so a quick one never waits for a long one.
"""

import logging
import threading
import time
from collections.abc import Callable, Generator
from dataclasses import dataclass, field
from typing import Any, Literal

from ..core.errors import TextstrataError
from ..core.progress import Progress

QUICK_SECONDS = 2.0  # a job that has run for longer counts as long
LONG_JOBS_AT_ONCE = 3  # begun jobs hold memory, so further ones wait once they prove long
WAITING_SECONDS = 0.05  # between the turns of a job that only looks whether it can go on
ENDED_JOBS_KEPT = 32  # so that a class asking for the same thing finds it done

State = Literal["running", "done", "failed", "cancelled"]


class Cancelled(BaseException):
    """Raised inside a job that nobody waits for any more."""


@dataclass(eq=False)
class Job:
    """A piece of work, and how far it has come."""

    key: str
    owners: set[str]
    state: State = "running"
    stage: str = "Starting"
    fraction: float = 0.0
    seconds_left: float | None = None
    """For the present stage."""
    result: Any = None
    """Of work that yields, the latest value. The others are previews of the last."""
    error: str = ""
    ended: threading.Event = field(default_factory=threading.Event)
    served: float = 0.0
    ready: bool = True
    stage_start: tuple[float, float] = (0.0, 0.0)  # time, fraction

    def note(self, stage: str, done: float, total: float) -> None:
        now, fraction = time.monotonic(), min(1.0, done / total) if total else self.fraction
        if stage != self.stage or fraction < self.fraction:
            fraction = fraction if total else 0.0
            self.stage_start, self.seconds_left = (now, fraction), None
        elapsed, gained = now - self.stage_start[0], fraction - self.stage_start[1]
        if total and gained > 0 and elapsed > 1:
            self.seconds_left = elapsed / gained * (1 - fraction)
        self.stage, self.fraction = stage, fraction


class Runner:
    """Runs the jobs of all visitors. Jobs with equal keys are done once."""

    def __init__(self) -> None:
        self._jobs: dict[str, Job] = {}
        self._turn: Job | None = None
        self._turn_began = 0.0
        self._changed = threading.Condition()

    def submit(self, key: str, owner: str, work: Callable[[Progress], Any]) -> Job:
        """Start the work, or join the job that is doing or has done it."""
        with self._changed:
            job = self._jobs.get(key)
            if job is None or job.state in ("failed", "cancelled") or not job.owners:
                job = self._jobs[key] = Job(key, {owner})
                try:
                    threading.Thread(target=self._run, args=(job, work), daemon=True).start()
                except RuntimeError:  # all others would wait for a job that never takes its turn
                    job.error = "This machine has too much to do. Try again in a while."
                    self._end(job, "failed")
            job.owners.add(owner)
            return job

    def cancel(self, job: Job, owner: str) -> None:
        """Withdraw one owner. The job stops at its next step if no other is left."""
        with self._changed:
            job.owners.discard(owner)
            self._changed.notify_all()

    def ahead_of(self, job: Job) -> int:
        """Count the jobs that must end before this one goes on: 0 while it gets turns."""
        with self._changed:
            held = self._held_back()
            return held.index(job) + 1 if job in held else 0

    def running(self) -> int:
        with self._changed:
            return sum(job.state == "running" for job in self._jobs.values())

    def _held_back(self) -> list[Job]:
        long = [
            job
            for job in self._jobs.values()
            if job.state == "running" and job.served > QUICK_SECONDS and job.ready
        ]
        return long[LONG_JOBS_AT_ONCE:]

    def _take_turn(self, job: Job) -> None:
        with self._changed:
            job.ready = True
            while job.owners:
                held = self._held_back()
                ready = [j for j in self._jobs.values() if j.ready and j.owners and j not in held]
                if self._turn is None and min(ready, key=lambda j: j.served, default=None) is job:
                    self._turn, self._turn_began = job, time.monotonic()
                    return
                self._changed.wait()
            raise Cancelled

    def _end_turn(self, job: Job, ready: bool) -> None:
        with self._changed:
            if self._turn is job:
                job.served += time.monotonic() - self._turn_began
                self._turn = None
            job.ready = ready
            self._changed.notify_all()

    def _run(self, job: Job, work: Callable[[Progress], Any]) -> None:
        def progress(stage: str, done: float, total: float) -> None:
            job.note(stage, done, total)
            self._end_turn(job, ready=bool(total))
            if not total:
                time.sleep(WAITING_SECONDS)
            self._take_turn(job)

        state: State = "failed"
        try:
            self._take_turn(job)
            outcome = work(progress)
            for result in outcome if isinstance(outcome, Generator) else [outcome]:
                job.result = result
            state = "done"
        except Cancelled:
            state = "cancelled"
        except BaseException as error:  # a panic in a Rust library is no Exception
            job.error = _explained(error)
        finally:
            self._end(job, state)

    def _end(self, job: Job, state: State) -> None:
        with self._changed:
            job.state = state
            self._end_turn(job, ready=False)
            ended = [key for key, other in self._jobs.items() if other.state != "running"]
            for key in ended[:-ENDED_JOBS_KEPT]:
                del self._jobs[key]
        job.ended.set()


def _explained(error: BaseException) -> str:
    """Return the message that a page shows for a failure."""
    if isinstance(error, TextstrataError):
        return error.message
    if isinstance(error, MemoryError):
        return "This machine ran out of memory. Use a sample of rows or a smaller model."
    logging.getLogger(__name__).error("A job failed", exc_info=error)
    return f"textstrata hit an internal error ({type(error).__name__}). The terminal has details."
