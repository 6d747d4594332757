"""Guess which columns hold the text and the known classes, by their cells and their names."""

import re
from dataclasses import dataclass

from ..core.notices import Notice, note, warning
from ..core.wording import listed
from ..runtime.memo import recall
from .table import Table
from .values import is_number_or_date

SAMPLE_CELLS = 120  # with their openings, enough to tell prose from lists
SAMPLE_CHARACTERS = 400
MAX_WORDS = 40  # length counts up to here, so that no list wins by being long
BODY_NAME_WEIGHT = 3.0  # a name such as "comment" decides between two columns of prose
OTHER_NAME_WEIGHT = 0.05  # one such as "references" wins only where nothing else is text
NAME_BONUS = 0.3  # a column called "text" beats codes and names, even if it is blank
_UNSPACED = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff]{1,2}")
_WORD = re.compile(r"""[(“"'¿¡]*([^\s\d_/@=;|<>{}.,!?:)”"]+)[.,!?:)”"]*""")
_LIST_PART = re.compile(r".*[\d;|].*|(?:[A-Z]\.-?)+,?")


def _names(words: str) -> frozenset[str]:
    return frozenset(words.split())


BODY_NAMES = _names(
    "text texts body content contents abstract description comment comments review reviews "
    "message feedback answer response verbatim document article sentence paragraph tweet post "
    "complaint narrative transcript selftext utterance texte texto testo tekst kommentar "
    "commentaire comentario beschreibung inhalt текст 文本 内容 內容 评论 本文 コメント 내용"
)
TITLE_NAMES = _names(
    "title subject headline heading summary articletitle documenttitle reviewtitle ticketsubject "
    "questiontitle shortdescription titel titre titulo título betreff 标题 タイトル 件名 제목"
)
PAPER_NAMES = (  # a title and its abstract, as Zotero, Web of Science and Scopus name them
    ("title", "abstractnote"),
    ("articletitle", "abstract"),
    ("documenttitle", "abstract"),
    ("title", "abstract"),
    ("ti", "ab"),
)
NOT_PROSE_NAMES = _names(
    "author authors references reference cited affiliation affiliations address addresses url urls "
    "link links doi id ids email keywords tags funding agent file path editors sponsors copyright"
)
LABEL_NAMES = (
    *("labeltext", "labelname", "label", "labels", "class", "category", "topic", "target"),
    *("folder", "kategorie", "catégorie", "categoría", "类别", "标签", "ラベル"),
)
COMMON_NAMES = (
    BODY_NAMES
    | TITLE_NAMES
    | NOT_PROSE_NAMES
    | {*LABEL_NAMES}
    | _names("date time year name rating score status type")
)


@dataclass(frozen=True)
class Profile:
    """How much a column is like prose."""

    purity: float
    """The share of its words that are plain and not capitalised, less numbers and initials."""
    words: float
    distinct: float
    score: float

    @property
    def is_prose(self) -> bool:
        return self.purity > 0.4 and self.words >= 3 and self.distinct > 0.25


def guess_text_columns(table: Table) -> tuple[str, ...]:
    """Return the column that is most like prose, or a title with its body, or else nothing."""
    if paper := _title_and_abstract(table):
        return paper
    profiles = _profile_all(table)
    ranked = sorted(profiles, key=lambda name: -profiles[name].score)
    named = [n for n in ranked if name_key(n) in BODY_NAMES and (table.frame[n] != "").any()]
    best = named[0] if named and not prose_columns(table) else ranked[0]
    if not profiles[best].score and len(ranked) > 1:
        return ()
    titles = [n for n in ranked if name_key(n) in TITLE_NAMES and _is_title(profiles[n])]
    bodies = [
        n for n in ranked if _is_body(n) and profiles[n].is_prose and n not in table.questions
    ]
    if titles and bodies and best in (titles[0], bodies[0]):
        return min(titles, key=table.columns.index), bodies[0]
    return (best,)


def prose_columns(table: Table) -> list[str]:
    """Return every column worth clustering on its own, such as a survey's open questions."""
    profiles = _profile_all(table)
    return [name for name in profiles if profiles[name].is_prose and not _is_other(name)]


def doubt_about(table: Table, guess: tuple[str, ...]) -> Notice | None:
    """Return what a user should know before trusting the guess of the text."""
    if guess and guess == _title_and_abstract(table):
        return None
    prose = prose_columns(table)
    if others := [name for name in prose if name not in guess]:
        return note(
            f"The text is taken from {listed(guess)}. There is also prose in {listed(others)}: "
            "each can be clustered on its own.",
            "text",
        )
    if guess and not prose and len(table.columns) > 1 and not _is_body(guess[-1]):
        return warning(
            f"No column reads like prose, so the text is taken from {listed(guess)}, the nearest. "
            "Another column can be chosen.",
            "text",
        )
    return None


def guess_label_column(table: Table, text_columns: tuple[str, ...]) -> str | None:
    """Return a column that is named like a label."""
    others = {name_key(name): name for name in table.columns[::-1] if name not in text_columns}
    return next((others[key] for key in LABEL_NAMES if key in others), None)


def _title_and_abstract(table: Table) -> tuple[str, ...]:
    """Find these two by name, since capitals and missing abstracts don't look like prose."""
    named = {name_key(name): name for name in table.columns[::-1]}
    for pair in PAPER_NAMES:
        if set(pair) <= named.keys() and _profile_all(table)[named[pair[0]]].words >= 1.5:
            return tuple(named[key] for key in pair)
    return ()


def _is_title(profile: Profile) -> bool:
    return profile.words >= 1.5 and profile.distinct > 0.25  # not Mrs or Dr, nor a school subject


def _is_body(name: str) -> bool:
    named = not BODY_NAMES.isdisjoint(_name_words(name)[-1:])
    return named and not _is_other(name) and name_key(name) not in TITLE_NAMES


def _is_other(name: str) -> bool:
    """Tell whether the name promises something other than prose. A question promises nothing."""
    words = _name_words(name)
    if name_key(name) in LABEL_NAMES:
        return True
    described = bool(words) and words[-1] in BODY_NAMES and "funding" not in words
    return len(words) <= 4 and not described and not NOT_PROSE_NAMES.isdisjoint(words)


def _profile_all(table: Table) -> dict[str, Profile]:
    return recall(table, "profiles", (), lambda: {c: _profile(table, c) for c in table.columns})


def _profile(table: Table, name: str) -> Profile:
    column = table.frame[name]
    filled = column[column != ""]
    step = max(1, len(filled) // SAMPLE_CELLS)
    cells = [cell[:SAMPLE_CHARACTERS].strip() for cell in filled.iloc[::step]]
    texts = [cell for cell in dict.fromkeys(cells) if cell and not is_number_or_date(cell)]
    bonus = NAME_BONUS if name_key(name) in BODY_NAMES else 0
    if not texts:
        return Profile(0, 0, 0, bonus)
    tokens = [token for text in texts for token in _tokens(text)]
    purity = max(0.05, sum(map(_plainness, tokens)) / len(tokens))
    words, distinct = len(tokens) / len(texts), len(texts) / len(cells)
    score = purity**2 * min(words, MAX_WORDS) ** 0.7 * (distinct * len(filled) / len(table)) ** 0.5
    if _is_body(name):
        score *= BODY_NAME_WEIGHT
    elif _is_other(name):
        score *= OTHER_NAME_WEIGHT
    return Profile(purity, words, distinct, score + bonus)


def _tokens(text: str) -> list[str]:
    shouted = text.isupper() and text.count(" ") > 2 and "., " not in text
    return _UNSPACED.sub(r" \g<0> ", text.lower() if shouted else text).split()


def _plainness(token: str) -> float:
    """Return 1 for a word of running text, and -1 for a number, initials or a list item."""
    if _LIST_PART.fullmatch(token):
        return -1
    word = _WORD.fullmatch(token)
    if not word or not word[1][0].isalpha():
        return 0
    return 0.15 if word[1][0].isupper() else 1


def header_words(header: str) -> str:
    """Return "start date" for 'Start Date', 'start_date' and 'StartDate' alike."""
    return re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", header[:1000]).lower().strip()


def name_key(name: str) -> str:
    """Return one key for 'Start Date', 'start_date' and 'StartDate'."""
    return "".join(_name_words(name))


def _name_words(name: str) -> list[str]:
    return re.findall(r"[^\W_]+", header_words(name[:200]))
