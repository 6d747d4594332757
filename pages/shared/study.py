"""What every page says of the project as a whole: its question, and whether it is still saved."""

import streamlit as st

from engine.project.project import Project

from . import say
from .controls import bound
from .session import act, opened, project


def choose_question() -> None:
    """Name the question in view and offer the others, if the project has several."""
    now = project()
    if len(now.questions) > 1:
        st.selectbox(
            "Question",
            now.questions,
            format_func=lambda question: ", ".join(map(now.table.title, question)),
            help="Each keeps its own topics and corrections. The report and the workbook cover "
            "them all.",
            width=640,
            **bound("question", now.setup.question, lambda new: act(Project.show, question=new)),
        )


def say_if_deleted() -> None:
    if opened().was_deleted:
        with st.container(horizontal=True, vertical_alignment="center"):
            say.warning("This project was deleted in another tab. Nothing here is being saved.")
            st.button("Save it as a new project", on_click=opened().save_as_new)
