"""The lesson's steps through the attentive model: one sentence, then its text."""

import pandas as pd
import streamlit as st

from engine.core.arrays import Floats
from engine.teaching.lesson.choices import KEYWORDS, SHARPNESSES, Choices
from engine.teaching.lesson.lesson import Attended, Lesson, exponentials
from pages.charts import lesson as charts
from pages.charts.style import draw

from .parts import choose_text, control, panels

NAMES = tuple(KEYWORDS)


def _attended(lesson: Lesson, choices: Choices) -> Attended:
    return lesson.attention.of(choices.trained, choices.sharpness)[choices.read - 1]


def _stage(choices: Choices) -> str:
    return f"{'after' if choices.trained else 'before'} training"


def _sums(rows: dict[str, Floats], columns: tuple[str, ...]) -> None:
    """Show a calculation, with a row for each line of it."""
    table = pd.DataFrame.from_dict(rows, orient="index", columns=columns)
    st.dataframe(table.style.format(precision=3))


def words(lesson: Lesson, choices: Choices) -> None:
    read = lesson.attention.words[choose_text("read")]
    draw(
        charts.words_chart(_attended(lesson, choices).cos_it, read, NAMES),
        f"The cosine of each word of the first sentence with each centroid, {_stage(choices)}. "
        "Blue is alike, and orange is unlike.",
        "words",
    )
    seeds = "; ".join(f"**{name}** ({', '.join(words)})" for name, words in KEYWORDS.items())
    st.write(
        f"The second method starts from groups that you name, each with a few keywords: {seeds}. "
        "The mean of a group's keywords is its **centroid**. Every word gets a vector too, which "
        "depends on the words around it, and is compared with each centroid. A word need not be a "
        "keyword to be like one."
    )


def weights(lesson: Lesson, choices: Choices) -> None:
    st.select_slider("Sharpness", SHARPNESSES, **control("sharpness"))
    seen, read = _attended(lesson, choices), lesson.attention.words[choices.read - 1]
    draw(
        charts.weights_chart(seen.alpha_it, read, NAMES, "Word"),
        f"Each cluster reads the sentence in its own way, {_stage(choices)}. The bars of one "
        "colour add up to 1.",
        "weights",
    )
    penalty = lesson.attention.recipe.stop_word_penalty
    st.write(
        f"A word's score is its cosine times the sharpness, less {penalty:g} for a **stop word** "
        "such as “the”. A **softmax** turns scores into **attention**: raise e to each, and divide "
        "by the sum. The sentence's vector, for this cluster, is the mean of its words with these "
        "weights. The paper has a sharpness of 1, and no penalty."
    )
    for j, tab in enumerate(st.tabs([f"The sums for {name}" for name in NAMES])):
        raised = exponentials(seen.score_it[:, j])
        rows = {
            "cosine": seen.cos_it[:, j],
            f"× {choices.sharpness}, − {penalty:g} for a stop word = score": seen.score_it[:, j],
            "exp(score)": raised,
            f"÷ {raised.sum():.3f} = attention": seen.alpha_it[:, j],
        }
        with tab:
            _sums(rows, tuple(f"{i}. {word}" for i, word in enumerate(read, 1)))


def decision(lesson: Lesson, choices: Choices) -> None:
    attention = lesson.attention
    st.toggle("After training", **control("trained"))
    seen, sentences = _attended(lesson, choices), attention.sentences[choices.read - 1]
    left, right = panels(2)
    with left:
        chart = charts.weights_chart(seen.alpha_i, sentences, NAMES, "Sentence")
        caption = f"The attention that each cluster pays to the sentences of text {choices.read}."
        draw(chart.update_layout(height=charts.HEIGHT), caption, "sentences")
    with right:
        p = attention.probabilities(choices.trained, choices.sharpness)
        draw(charts.probabilities_chart(p, NAMES), "A text joins its longest bar.", "p")
    sharpness = attention.recipe.cluster_sharpness
    st.write(
        "Sentences are weighed as words were, which gives the text one vector for each cluster. "
        "Its cosine with that cluster's centroid is the **similarity**, and a last softmax makes "
        "probabilities of those. **Training** takes the model's surest answers as true and learns "
        f"from them, here for {attention.epochs} rounds. It never sees a label."
    )
    raised = exponentials(seen.s_kj, sharpness)
    rows = {
        f"similarity of text {choices.read}": seen.s_kj,
        f"exp({sharpness:g} × similarity)": raised,
        f"÷ {raised.sum():.3f} = probability": seen.p_kj,
    }
    _sums(rows, NAMES)
