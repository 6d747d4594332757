"""Names and descriptions by the user's own language model. Only `ask` sends anything."""

from collections.abc import Mapping
from dataclasses import dataclass

from ..core.clustering import ASIDE, Author
from ..core.errors import TextstrataError
from ..core.notices import Notice, warning
from ..core.progress import Progress, silent, steps
from ..core.wording import counted
from ..naming.chat import LanguageModel, configured, language_model
from ..naming.prompts import EXAMPLE, TEXTS_SENT, prompt, read_reply
from ..pipeline.names import telling_texts
from ..runtime import limits
from .edits import BY_MODEL, Change, Edit
from .naming import profiles
from .result import Result

STAGE = "Asking the language model"


@dataclass(frozen=True)
class Replies:
    model: str
    by_prompt: dict[str, str]
    failure: str = ""
    """Why the server was not asked the other prompts."""


def visitors_model(address: str, model: str, key: str) -> LanguageModel:
    """For the app. On a shared server nothing that a visitor gives counts."""
    if limits.is_shared():
        return language_model(*configured())
    return language_model(address, model, key)


def prompts(result: Result) -> dict[int, str]:
    """All that would be sent, by cluster. One that a person named and described is left out."""
    if result.coded:
        raise TextstrataError("These themes are a codebook's. Change their names in the codebook.")
    question = result.corpus.question
    texts = telling_texts(result.units.texts, result.clustering, TEXTS_SENT, question=question)
    return {
        one.cluster: prompt(texts[one.cluster], one.keywords, question)
        for one in profiles(result)
        if not (_is_given(result, one.cluster) and _is_described(result, one.cluster))
    }


def preview(asked: Mapping[int, str]) -> str:
    """The prompts for a person to read, and the example that goes with each."""
    parts = [f"--- Cluster {c} ---\n{text}" for c, text in asked.items()]
    return "\n\n".join([*parts, "--- An invented example, sent before each ---", *EXAMPLE])


def ask(model: LanguageModel, asked: Mapping[int, str], progress: Progress = silent) -> Replies:
    """One prompt after another, until the server fails."""
    replies: dict[str, str] = {}
    try:
        for text in steps(list(asked.values()), STAGE, progress):
            replies[text] = model.reply((*EXAMPLE, text), lambda: progress(STAGE, len(replies), 0))
    except TextstrataError as error:
        return Replies(model.model, replies, error.message)
    return Replies(model.model, replies)


def adopt(result: Result, replies: Replies) -> tuple[Edit, Notice | None]:
    """The edit that the replies make, and what is to be said of those that were of no use.

    What a person or a seed gave stays. So does a name whose replacement another cluster has, and
    that of a cluster which has changed since it was asked about.
    """
    clustering, names, lines, unusable = result.clustering, {}, {}, 0
    owners = {clustering.name(c).casefold(): c for c in (*clustering.in_use, ASIDE)}
    answered = {c: text for c, text in prompts(result).items() if text in replies.by_prompt}
    for c, text in answered.items():
        name, line = read_reply(replies.by_prompt[text])
        if not name or not (_is_given(result, c) or owners.setdefault(name.casefold(), c) == c):
            unusable += 1
            continue
        if not _is_given(result, c):
            names[c] = name
        if line and not _is_described(result, c):
            lines[c] = line
    faults = [replies.failure] if replies.failure else []
    if unusable:
        count = counted(unusable, "reply", "replies")
        faults.append(f"In {count} the name was missing, too long, or that of another cluster.")
    if not (done := names | lines):
        cause = " ".join(faults) or "The language model gave nothing new."
        raise TextstrataError(f"The names stay as they were. {cause}")
    authors: dict[int, Author] = dict.fromkeys(names, "model")
    summary = f"Had {replies.model or 'a language model'} word {counted(len(done), 'cluster')}"
    edit = Edit(BY_MODEL, summary, (Change(result.level, names, authors, descriptions=lines),))
    return edit, warning(" ".join(["Some names stay as they were.", *faults])) if faults else None


def _is_given(result: Result, cluster: int) -> bool:
    return result.clustering.author(cluster) in ("person", "seed")


def _is_described(result: Result, cluster: int) -> bool:
    """By a person. One model's description gives way to the next."""
    changes = (edit.changes[0] for edit in result.edits if edit.action == BY_MODEL)
    written = (line for change in changes for line in change.descriptions.values())
    return result.clustering.descriptions.get(cluster) not in (None, *written)
