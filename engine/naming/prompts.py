"""What a language model is asked about a cluster, and how its reply is read: as plain text."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from ..core.wording import shorten_quote
from ..text.masking import masked

MAX_NAME_WORDS, MAX_NAME_LENGTH, MAX_LINE_LENGTH = 8, 60, 200
MAX_MASKED = 1500  # characters: more than is sent, so that no address is cut before it is hidden
ROLES = "user", "assistant"
NAME_LABEL = "Name:"
REQUEST = (
    "Name this group of texts for a slide, in the language of the texts. Reply in two lines:\n"
    "Name: what the texts have in common, in two to five words\n"
    "Description: one short sentence about the group"
)
SERVER_EXAMPLES = [
    (
        "Texts:\n- The car park was full again.\n- Nowhere to park after nine.\n"
        f"- I drove round for ages to find a space.\n\nKeywords: car park, space\n\n{REQUEST}",
        "Name: Lack of parking\nDescription: Spaces are hard to find.",
    )
]
# The request stands once, in the part that all prompts share.
LOCAL_EXAMPLES = [
    (
        "I will show groups of texts. Give each group a short, general name that is true of all "
        "its texts, and one short sentence.\n\nTexts:\n- The car park was full again.\n"
        "- Nowhere to park after nine.\n- I drove round for ages to find a space.\n\n"
        "Keywords: car park, space",
        "Name: Lack of parking\nDescription: Spaces are hard to find.",
    ),
    (
        "Texts:\n- Brie is a soft cheese from the north of France that…\n"
        "- Rye bread is dark and dense, and is eaten in…\n- Miso is a paste of fermented soy…\n\n"
        "Keywords: cheese, made, flavour",
        "Name: Foods\nDescription: Entries on kinds of food.",
    ),
    (
        "Texts:\n- can i bring my locker key back tomorrow\n- how do i rent a locker\n"
        "- my locker at the north gym is jammed\n\nKeywords: locker, key, north gym",
        "Name: Gym lockers\nDescription: Questions on using lockers.",
    ),
    (
        "Texts:\n- We date the lava flows of Etna by…\n- Ash from the 1991 eruption was…\n"
        "- A model of magma chambers is proposed…\n\nKeywords: eruption, magma, samples",
        "Name: Volcano research\nDescription: Studies of eruptions.",
    ),
]
THOUGHTS = re.compile(r"\A.*</think>|<think>.*", re.DOTALL)  # a server may drop the opening tag
LABEL = re.compile(r"^\W*(?:\d[.)]\s+)?(name|description)\W{0,3}:", re.IGNORECASE)
# A line with no label that speaks of the model, or is a whole sentence, is a refusal or a remark.
REMARK = re.compile(r"\b(?:I|[Ss]orry)\b|(?:\S+ ){3}.*[.!]$")
TRIMMINGS = " \"'“”*`"


@dataclass(frozen=True)
class Style:
    """How a kind of model is asked."""

    texts: int
    length: int  # in characters, of each text
    keywords: int
    request: str  # at the end of each prompt
    examples: Sequence[tuple[str, str]]
    """Invented prompts with their replies. A small model rambles unless it has seen some."""

    def prompt(self, texts: Sequence[str], keywords: Sequence[str], question: str = "") -> str:
        """List a cluster's texts, one on each line, with contact details hidden."""
        lines = [f"- {shorten_quote(masked(text[:MAX_MASKED]), self.length)}" for text in texts]
        heading = f"Answers to “{shorten_quote(question, self.length)}”:" if question else "Texts:"
        words = f"Keywords: {masked(', '.join(keywords[: self.keywords]))}"
        return "\n\n".join(filter(None, ["\n".join([heading, *lines]), words, self.request]))

    def messages(self, prompt: str) -> list[dict[str, str]]:
        """Return a chat of the examples and then the prompt."""
        turns = [*(turn for example in self.examples for turn in example), prompt]
        return [{"role": ROLES[i % 2], "content": turn} for i, turn in enumerate(turns)]


SERVER = Style(10, 300, 12, REQUEST, SERVER_EXAMPLES)
LOCAL = Style(5, 85, 5, "", LOCAL_EXAMPLES)  # a laptop reads only some dozens of tokens a second


def read_reply(reply: str) -> tuple[str, str]:
    """Return the name and the description, or two blanks if the reply holds no name of its own."""
    labelled: dict[str, str] = {}
    plain = []
    for line in THOUGHTS.sub("", reply).splitlines():
        line = "".join(filter(str.isprintable, " ".join(line.split())))
        label = LABEL.match(line)
        if text := line[label.end() if label else 0 :].lstrip("#").strip(TRIMMINGS):
            if label:
                labelled.setdefault(label[1].lower(), text)
            elif not text.endswith(":"):
                plain.append(text)
    if "name" not in labelled and plain and not REMARK.search(plain[0]):
        labelled["name"] = plain.pop(0)
    name = labelled.get("name", "").rstrip(f".{TRIMMINGS}")
    description = labelled.get("description") or next(iter(plain), "")
    examples = [example for _, example in (*SERVER_EXAMPLES, *LOCAL_EXAMPLES)]
    is_long = len(name.split()) > MAX_NAME_WORDS or len(name) > MAX_NAME_LENGTH
    if not name or is_long or f"Name: {name}\nDescription: {description}" in examples:
        return "", ""
    return name, "" if description in "".join(examples) else shorten_quote(
        description, MAX_LINE_LENGTH
    )
