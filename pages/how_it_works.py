"""Both methods on a dozen short texts, a step at a time."""

import streamlit as st

from engine.core.catalog import title
from engine.teaching.lesson.choices import Choices
from engine.teaching.lesson.lesson import lesson_encoder, run_lesson
from pages.shared import say
from pages.shared.session import project
from pages.shared.work import need
from pages.teaching import attention, ensemble
from pages.teaching.parts import choices, choose, control, text_list

STEPS = (
    ("Tokens", "A text is cut into tokens", ensemble.tokens),
    ("Vectors", "Each layer makes a vector of it", ensemble.vectors),
    ("Whitening", "Whitening keeps the main directions", ensemble.whitening),
    ("Partitions", "Each layer groups the texts", ensemble.partitions),
    ("Votes", "The layers' votes add up", ensemble.adding_up),
    ("τ", "Votes that luck could give are dropped", ensemble.threshold),
    ("Communities", "The links that are left make the clusters", ensemble.communities),
    ("Words", "Each word is compared with the keywords", attention.words),
    ("Attention", "Likeness becomes attention", attention.weights),
    ("Decision", "Sentences make a text, and it joins a cluster", attention.decision),
)
ENSEMBLE_STEPS = 7

chosen, model = choices(), project().setup.ensemble.encoder.model
step = chosen.step
st.title("How do the two methods work?")
st.pills(
    "Step",
    range(1, len(STEPS) + 1),
    format_func=lambda number: f"{number} {STEPS[number - 1][0]}",
    required=True,
    label_visibility="collapsed",
    **control("step", width="stretch"),
)
_, heading, show = STEPS[step - 1]
method = "The layer ensemble" if step <= ENSEMBLE_STEPS else "Guided by keywords"
st.subheader(f":gray[{method} ·] {heading}", anchor=False)
show(need("lesson", run_lesson, lesson_encoder(model)), chosen)

with st.container(horizontal=True, vertical_alignment="center"):
    st.button("Back", disabled=step == 1, on_click=choose, kwargs={"step": step - 1})
    if step < len(STEPS):
        st.button("Next", type="primary", on_click=choose, kwargs={"step": step + 1})
    else:
        st.page_link("pages/corpus.py", label="Try it on a corpus", icon=":material/arrow_forward:")
    if chosen != (fresh := Choices(step)):
        st.button("Undo my changes", type="tertiary", on_click=choose, kwargs=vars(fresh))
st.divider()
text_list()
say.small(
    f"The texts are model-written. {title(model)} reads them, and every number comes from the code "
    "that clusters your own texts. A change in one step carries on into the later ones."
)
