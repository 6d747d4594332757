"""What a language model is asked about a cluster, and how its reply is read: as plain text."""

import re
from collections.abc import Sequence

from ..text.masking import masked
from ..text.words import shortened

TEXTS_SENT, TEXT_LENGTH = 10, 300
MAX_NAME_WORDS, MAX_NAME_LENGTH, MAX_LINE_LENGTH = 8, 60, 200
REQUEST = (
    "Name this group of texts for a slide, in the language of the texts. Reply in two lines:\n"
    "Name: what the texts have in common, in two to five words\n"
    "Description: one short sentence about the group"
)
# Invented, and sent before each prompt. A small model rambles unless it has seen a reply.
EXAMPLE = (
    "Texts:\n- The car park was full again.\n- Nowhere to park after nine.\n"
    f"- I drove round for ages to find a space.\n\nKeywords: car park, space\n\n{REQUEST}",
    "Name: Lack of parking\nDescription: Spaces are hard to find.",
)
THOUGHTS = re.compile(r"<think>.*?(?:</think>|\Z)", re.DOTALL)
LABEL = re.compile(r"^\W*(?:\d[.)]\s+)?(?:(name|description)\W{0,3}:)?", re.IGNORECASE)
TRIMMINGS = " \"'“”*`"


def prompt(texts: Sequence[str], keywords: Sequence[str], question: str = "") -> str:
    """Each text is one line of a list, with its e-mail addresses and telephone numbers hidden."""
    lines = [f"- {shortened(masked(text[: 5 * TEXT_LENGTH]), TEXT_LENGTH)}" for text in texts]
    about = f"Answers to “{shortened(question, TEXT_LENGTH)}”:" if question else "Texts:"
    return "\n".join([about, *lines, "", f"Keywords: {masked(', '.join(keywords))}", "", REQUEST])


def read_reply(reply: str) -> tuple[str, str]:
    """The name and the description. Both are empty if the reply holds no short name, or only
    repeats the example."""
    labelled: dict[str, str] = {}
    plain = []
    for line in THOUGHTS.sub("", reply).splitlines():
        line = "".join(filter(str.isprintable, " ".join(line.split())))
        label = LABEL.match(line)
        assert label
        if text := line[label.end() if label[1] else 0 :].lstrip("#").strip(TRIMMINGS):
            if label[1]:
                labelled.setdefault(label[1].lower(), text)
            elif not text.endswith(":"):
                plain.append(text)
    name = (labelled.get("name") or (plain.pop(0) if plain else "")).rstrip(f".{TRIMMINGS}")
    description = labelled.get("description") or next(iter(plain), "")
    if not name or len(name.split()) > MAX_NAME_WORDS or len(name) > MAX_NAME_LENGTH:
        return "", ""
    if EXAMPLE[1].startswith(f"Name: {name}\nDescription: {description}") and description:
        return "", ""
    return name, "" if description in "".join(EXAMPLE) else shortened(description, MAX_LINE_LENGTH)
