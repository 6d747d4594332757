"""English text that judges without naming a subject: "Great, thanks", "Not good", "Awful".

The judging words come from Pattern's lexicon of adjectives (De Smedt and Daelemans 2012): those
that the default encoder puts nearest to "good" and "bad", less any that name a quality, as
"delicious" and "slow" do. The set phrases and the neutral words are model-written.
"""

import re

from .filler import COURTESY, MAX_CHARACTERS, plain_words

_PRAISE = r"""
    great | good | excellent | wonderful | fantastic | amazing | awesome | tremendous | incredible
    | nice | splendid | outstanding | brilliant | magnificent | marvell?ous | perfect | superb
    | fab(ulous)? | fine | (the\ )?best | enjoy(able|ed)? | spectacular | ok(ay)? | delight(ful|ed)
    | lovely | exceptional | phenomenal | impress(ed|ive) | terrific | super | thrilled
    | love[ds]? | liked | like(?=\ (it|them|this)$) | happy | pleased | satisf(ied|actory)
    | recommend(ed)? | (five|5)\ stars? | (first|top)\ (class|rate|notch) | well\ done | went\ well
    | keep\ (it\ )?up
"""
_COMPLAINT = r"""
    terrible | horrible | bad | awful | disappoint(ing|ed|ment) | dreadful | crap | (the\ )?worst
    | sucks | horrific | atrocious | hated? | disastrous | lousy | pathetic | shoddy | poor
    | mediocre | appalling | rubbish | useless | unhappy | (dis|un)satisf(ied|actory) | avoid
    | (one|1)\ star | never\ again
"""
_FAULT = r"complaints? | complain | faults? | problems? | issues?"
_NEGATION = r"""
    no | not | never | nothing | cannot | dont | doesnt
    | (ca|could|did|is|are|was|were|wo|would|have|has|should)nt
"""
_PRONOUN = r"i(m|ve)? | we | you | they(re)? | its? | this | thats? | all | everything"
_NEUTRAL = r"""
    a | an | am | is | are | was | were | be | been | have | has | had | do | did | does | done | to
    | can | could | will | would | and | but | so | of | with | at | in | as | any | anything | them
    | me | us | my | our | very | really | just | quite | pretty | highly | much | always | ever
    | absolutely | extremely | totally | simply | definitely | truly | overall | generally | here
    | (the\ )?(whole\ )?(experience|product|item|purchase|thing) | job | stuff
    | (the\ good\ )?work | far
"""
TERM = re.compile(
    rf"""\b(?: (?P<praise>{_PRAISE}) | (?P<complaint>{_COMPLAINT}) | (?P<fault>{_FAULT})
    | (?P<better>better) | (?P<negation>{_NEGATION}) | (?P<pronoun>{_PRONOUN})
    | (?P<neutral>{_NEUTRAL}) | (?P<other>\w+) )\b""",
    re.VERBOSE,
)
CLAUSE_END = re.compile(r"[,.;:!?\n]|\s-\s|\bbut\b", re.IGNORECASE)


def verdict(text: str, spare_words: int = 0) -> int:
    """Return 1 for a text that only praises, -1 for one that only complains, and else 0.

    With `spare_words`, that many other words are overlooked: "My son loves it". A negation among
    them could apply to any, so such a text is left undecided.
    """
    if len(text) > MAX_CHARACTERS:
        return 0
    signs, n_other, has_negation = set[int](), 0, False
    for clause in CLAUSE_END.split(text):
        words, is_negated = COURTESY.sub("", plain_words(clause)), False
        for term in TERM.finditer(words):
            match term.lastgroup:
                case "negation" | "pronoun":  # a new pronoun ends a negation: "No it was good"
                    is_negated = term.lastgroup == "negation"
                    has_negation |= is_negated
                case "praise":
                    signs.add(-1 if is_negated else 1)
                case "complaint":
                    signs.add(1 if is_negated else -1)
                case "fault" if is_negated:  # "No problems" praises, but "Issues" is no verdict
                    signs.add(1)
                case "better" if "could" in words:  # "Could be better", "Couldn't be better"
                    signs.add(1 if is_negated else -1)
                case "fault" | "better" | "other":
                    if (n_other := n_other + 1) > spare_words:
                        return 0
    if n_other and has_negation:
        return 0
    if signs == {-1} and "nothing" in text.lower():  # "Nothing great" may be "Nothing. Great!"
        return 0
    return signs.pop() if len(signs) == 1 else 0


def can_be_subject(word: str) -> bool:
    """Tell whether a word in lower case is none of those that verdicts and thanks are made of."""
    term = TERM.fullmatch(word)
    return (term is None or term.lastgroup == "other") and word not in ("thank", "thanks")
