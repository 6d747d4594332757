"""Names and descriptions by a language model. Only `ask` sends or downloads anything."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from ..core.clustering import ASIDE, RESIDUAL_NAMES, Author
from ..core.errors import TextstrataError
from ..core.notices import Notice, warning
from ..core.progress import Progress, silent
from ..core.wording import counted
from ..naming.chat import LanguageModel, configured, language_model
from ..naming.local import LocalModel
from ..naming.namer import name_key
from ..naming.prompts import LOCAL, SERVER, read_reply
from ..pipeline.names import telling_texts, true_names
from ..runtime import limits
from .edits import BY_MODEL, Change, Edit
from .naming import profiles
from .result import Result

NUMBERED = re.compile(r"[\s(#]+\d+\)?$")


@dataclass(frozen=True)
class Replies:
    model: LanguageModel
    by_prompt: dict[str, str]
    untrue: frozenset[str] = frozenset()
    """The prompts whose reply has a name that failed the check."""
    failure: str = ""
    """Why some prompts have no reply."""


def visitors_model(address: str, model: str, key: str) -> LanguageModel:
    """Choose the app's model. On a shared server nothing that a visitor gives counts."""
    if limits.is_shared():
        return language_model(*configured())
    return language_model(address, model, key)


def prompts(result: Result, model: LanguageModel | None = None) -> dict[int, str]:
    """Return all that a model would read, by cluster.

    A cluster is left out if it has no subject, or if a person named and described it.
    """
    if result.coded:
        raise TextstrataError("These themes are a codebook's. Change their names in the codebook.")
    style, question = LOCAL if isinstance(model, LocalModel) else SERVER, result.corpus.question
    texts = telling_texts(result.units.texts, result.clustering, style.texts, question=question)
    return {
        c: style.prompt(texts[c], profile.keywords, question)
        for c, profile in ((profile.cluster, profile) for profile in profiles(result))
        if not result.clustering.is_residual(c)
        and not (_is_named(result, c) and _is_described(result, c))
    }


def preview(asked: Mapping[int, str]) -> str:
    """Lay out the prompts for a person to read, with the example that a server gets too."""
    parts = [f"--- Cluster {c} ---\n{text}" for c, text in asked.items()]
    heading = "--- An invented example, sent before each ---"
    return "\n\n".join([*parts, heading, *SERVER.examples[0]])


def ask(
    model: LanguageModel,
    result: Result,
    progress: Progress = silent,
    received: dict[str, str] | None = None,
) -> Replies:
    """Put each prompt to the model, until it fails. A local model's names are checked too.

    `received` gains each reply as it comes, so that a stopped call can be resumed.
    """
    asked, received, failure = prompts(result, model), {} if received is None else received, ""
    waiting = [prompt for prompt in asked.values() if prompt not in received]
    try:
        for i, reply in enumerate(model.replies(waiting, progress)):
            received[waiting[i]] = reply
    except TextstrataError as error:
        failure = error.message
    if not isinstance(model, LocalModel):
        return Replies(model, received, failure=failure)
    names = {c: read_reply(received.get(prompt, ""))[0] for c, prompt in asked.items()}
    new = {c: n for c, n in names.items() if n and name_key(n) != name_key(result.names[c])}
    passed = true_names(result.units.texts, result.clustering, new, result.run.encoder, progress)
    return Replies(model, received, frozenset(asked[c] for c in new if c not in passed), failure)


def adopt(result: Result, replies: Replies) -> tuple[Edit, Notice | None]:
    """Return the edit that the replies make, and a warning of those that were of no use.

    What a person or a seed gave stays. So does a name whose replacement another cluster has, and
    that of a cluster which has changed since it was asked about.
    """
    clustering, names, lines, unusable, untrue = result.clustering, {}, {}, 0, 0
    owners = {name_key(name): ASIDE for name in RESIDUAL_NAMES}
    owners |= {name_key(clustering.name(c)): c for c in (*clustering.in_use, ASIDE)}
    for c, prompt in prompts(result, replies.model).items():
        if prompt not in replies.by_prompt:
            continue
        name, line = read_reply(replies.by_prompt[prompt])
        keys = name_key(name), name_key(NUMBERED.sub("", name))
        is_repeat = any(owners.get(key, c) != c for key in keys)
        if prompt in replies.untrue:
            untrue += 1
        elif not name or (is_repeat and not _is_named(result, c)):
            unusable += 1
        else:
            if not _is_named(result, c):
                names[c], owners[keys[0]] = name, c
            if line and not _is_described(result, c):
                lines[c] = line
    faults = [replies.failure] if replies.failure else []
    if unusable:
        count = counted(unusable, "reply", "replies")
        faults.append(f"In {count} the name was missing, too long, or that of another cluster.")
    if untrue:
        faults.append(f"{counted(untrue, 'name')} did not pass the check against the texts.")
    if not (changed := names | lines):
        cause = " ".join(faults) or "The language model gave nothing new."
        raise TextstrataError(f"The names stay as they were. {cause}")
    authors: dict[int, Author] = dict.fromkeys(names, "model")
    writer = replies.model.model.rstrip("/\\").replace("\\", "/").rpartition("/")[2]  # no path
    summary = f"Had {writer or 'a language model'} word {counted(len(changed), 'cluster')}"
    edit = Edit(BY_MODEL, summary, (Change(result.level, names, authors, descriptions=lines),))
    return edit, warning(" ".join(["Some names stay as they were.", *faults])) if faults else None


def _is_named(result: Result, cluster: int) -> bool:
    return result.clustering.author(cluster) in ("person", "seed")


def _is_described(result: Result, cluster: int) -> bool:
    """Tell whether a person described it. One model's description gives way to the next."""
    changes = (edit.changes[0] for edit in result.edits if edit.action == BY_MODEL)
    written = (line for change in changes for line in change.descriptions.values())
    return result.clustering.descriptions.get(cluster) not in (None, *written)
