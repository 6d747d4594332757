"""What mail programs and their users write in a dozen languages, from mail-parser-reply.

Its own parser rewrites the text, gives no positions and backtracks over whole mails. So its
patterns are used here, and each is given one short line.
"""

import re
from functools import cache


@cache
def phrases(kind: str) -> list[str]:
    """Patterns of a kind: wrote_header, from_header, signatures, sent_from or disclaimers."""
    from mailparser_reply.constants import MAIL_LANGUAGES

    known = (language.get(kind) or [] for language in MAIL_LANGUAGES.values())
    return [phrase for own in known for phrase in ([own] if isinstance(own, str) else own)]


@cache
def patterns(kind: str) -> list[re.Pattern[str]]:
    return [re.compile(phrase, re.I) for phrase in phrases(kind)]
