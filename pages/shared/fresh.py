"""A fresh start for the lesson."""

from engine.teaching.lesson.choices import SORTING, Choices

from . import session


def start_lesson() -> None:
    """Open the news sample with every setting and control as new. Earlier work stays saved."""
    session.open_sample()
    session.widgets()["lesson"] = Choices(step=SORTING)
