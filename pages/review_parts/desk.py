"""The text under review, and the keys that decide it."""

from collections import deque
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import streamlit as st

from engine import TextstrataError
from engine.project.coding import choices
from engine.project.coding.coded import Coded
from engine.project.coding.queue import Queue
from engine.project.project import Project
from pages.shared.session import project, update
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
    refusal: str = ""
    """Why the latest key did nothing."""

    def reopen(self, row: int, names: tuple[str, ...]) -> None:
        self.queue.reopen(row, names)
        self.turn += 1

    def receive(self) -> None:
        for message in st.session_state[KEY].get("sent") or ():
            if message["id"] not in self.done:
                self.refusal = ""
                try:
                    update(self._apply(project(), message))
                except TextstrataError as error:
                    self.refusal = error.message
                    if message["action"] == "accept":  # so that the ticks are not lost
                        self.reopen(message["row"], tuple(message["names"]))
                self.done.append(message["id"])

    def _apply(self, now: Project, message: dict[str, Any]) -> Project:
        if message["action"] == "undo":
            self.turn += 1
            return self.queue.undo(now)
        if message["action"] == "skip":
            self.queue.skip(now, message["row"])
            return now
        decided = choices.decide(now, {message["row"]: message["names"]})
        self.queue.close(message["row"])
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
        "refusal": desk.refusal,
        "finished": f"No text is left to review.{skipped}",
    }
    component = st.components.v2.component("review_desk", **FILES)  # type: ignore[arg-type]
    component(key=KEY, data=data, on_sent_change=desk.receive)
