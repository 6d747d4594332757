"""What columns are commonly called."""

import re


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


BODY = _set(
    "text texts body content contents abstract description comment comments review reviews "
    "message feedback answer response verbatim document article sentence paragraph tweet post "
    "complaint narrative transcript selftext utterance texte texto testo tekst kommentar "
    "commentaire comentario beschreibung inhalt текст 文本 内容 內容 评论 本文 コメント 내용"
)
TITLE = _set(
    "title subject headline heading summary articletitle documenttitle reviewtitle ticketsubject "
    "questiontitle shortdescription titel titre titulo título betreff 标题 タイトル 件名 제목"
)
PAPERS = (  # a title and its abstract, in the tables of Zotero, Web of Science, Scopus and others
    ("title", "abstractnote"),
    ("articletitle", "abstract"),
    ("documenttitle", "abstract"),
    ("title", "abstract"),
    ("ti", "ab"),
)
NOT_PROSE = _set(
    "author authors references reference cited affiliation affiliations address addresses url urls "
    "link links doi id ids email keywords tags funding agent file path editors sponsors copyright"
)
LABEL = (
    *("labeltext", "labelname", "label", "labels", "class", "category", "topic", "target"),
    *("folder", "kategorie", "catégorie", "categoría", "类别", "标签", "ラベル"),
)
COMMON = BODY | TITLE | NOT_PROSE | {*LABEL} | _set("date time year name rating score status type")


def key(name: str) -> str:
    """Equal for 'Start Date', 'start_date' and 'StartDate'."""
    return "".join(words(name))


def words(name: str) -> list[str]:
    return re.findall(r"[^\W_]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", name[:200]).lower())
