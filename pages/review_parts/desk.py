"""The text under review, and the keys that decide it."""

from collections import deque
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import streamlit as st

from engine.project.coding import choices
from engine.project.coding.coded import Coded
from engine.project.coding.queue import Queue
from engine.project.project import Project
from pages.shared.session import act
from pages.shared.work import recall

KEY = "review desk"
REMEMBERED = 200  # messages; the browser repeats one only until it hears that it was received
FILES = {
    kind: Path(__file__).with_suffix(f".{kind}").read_text("utf-8")
    for kind in ("html", "css", "js")
}


@dataclass
class Desk:
    queue: Queue = field(default_factory=Queue)
    done: deque[str] = field(default_factory=lambda: deque(maxlen=REMEMBERED))
    turn: int = 0
    """It grows when the browser must drop the text in view for the first of the queue."""

    def bring(self, row: int, names: tuple[str, ...]) -> None:
        self.queue.bring(row, names)
        self.turn += 1

    def hear(self) -> None:
        for message in st.session_state[KEY].get("sent") or ():
            if message["id"] not in self.done:
                act(self._obey, message)
                self.done.append(message["id"])

    def _obey(self, now: Project, message: dict[str, Any]) -> Project:
        if message["action"] == "undo":
            before, row = choices.undo_review(now)
            self.bring(row, now.coding.decided[row])
            return before
        if message["action"] == "skip":
            self.queue.skip(message["row"])
            return now
        decided = choices.decide(now, {message["row"]: message["names"]})
        self.queue.leave(message["row"])
        return decided


def desk_for(coded: Coded) -> Desk:
    return recall("desk", (coded.clusters.run.key, coded.corpus.rows.tobytes()), Desk)


def show(coded: Coded) -> None:
    desk, colour = desk_for(coded), coded.result.colour
    cards = desk.queue.cards(coded)
    skipped = " The skipped ones come back when you reload." if desk.queue.skipped else ""
    data = {
        "cards": [asdict(card) for card in cards],
        "themes": [
            (theme.name, {"colour": colour(c), "about": theme.description})
            for c, theme in enumerate(coded.coding.codes)
        ],
        "done": list(desk.done),
        "turn": desk.turn,
        "finished": f"No text is left to review.{skipped}",
    }
    component = st.components.v2.component("review_desk", **FILES)  # type: ignore[arg-type]
    component(key=KEY, data=data, on_sent_change=desk.hear)
