"""Both methods on a dozen short texts, a step at a time."""

import streamlit as st

from engine.core.catalog import title
from engine.teaching.lesson.choices import SORTING, Choices
from engine.teaching.lesson.lesson import lesson_encoder, run_lesson
from pages.how_it_works_parts import attention, ensemble
from pages.how_it_works_parts.parts import choices, choose, control, text_list, texts_to_sort
from pages.shared import say
from pages.shared.fresh import start_lesson
from pages.shared.session import project
from pages.shared.work import need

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
with st.container(horizontal=True, vertical_alignment="center", key="heading"):
    st.title("How do the two methods work?")
    st.button("Start afresh", icon=":material/restart_alt:", on_click=start_lesson)
st.pills(
    "Step",
    range(SORTING, len(STEPS) + 1),
    format_func=lambda number: "Sort" if number == SORTING else f"{number} {STEPS[number - 1][0]}",
    required=True,
    label_visibility="collapsed",
    **control("step", width="stretch"),
)
if step == SORTING:
    st.subheader("Your turn · Which texts belong together?", anchor=False)
    texts_to_sort()
else:
    _, heading, show = STEPS[step - 1]
    method = "The layer ensemble" if step <= ENSEMBLE_STEPS else "Guided by keywords"
    st.subheader(f"{method} · {heading}", anchor=False)
    show(need("lesson", run_lesson, lesson_encoder(model)), chosen)

with st.container(horizontal=True, vertical_alignment="center"):
    st.button("Back", disabled=step == SORTING, on_click=choose, kwargs={"step": step - 1})
    if step < len(STEPS):
        st.button("Next", type="primary", on_click=choose, kwargs={"step": step + 1})
    else:
        st.page_link("pages/corpus.py", label="Try it on a corpus", icon=":material/arrow_forward:")
    if chosen != (fresh := Choices(step)):
        st.button("Undo my changes", type="tertiary", on_click=choose, kwargs=vars(fresh))
st.divider()
if step != SORTING:
    text_list()
say.small(
    f"The texts are model-written. {title(model)} reads them, and every number comes from the code "
    "that clusters your own texts. A change in one step carries on into the later ones. "
    "“Start afresh” resets them all, and opens the news sample anew. Your own work stays saved."
)
