"""Text that answers nothing: courtesies, non-answers, and when a thing was bought.

A text is filler only if set phrases cover all of it. Any word outside them makes it an answer,
however short or plain: "Never again", "No one came". The phrases are model-written.
"""

import re

from .passages import WORD

_COURTESY = r"""
    (many\ )?(thanks|thank\ ?you)(\ (so|very)\ much|\ a\ lot|\ again|\ all|\ in\ advance)*
    | thx | ty | cheers | ((kind|best|many)\ )?regards | (yours\ )?sincerely | please | sorry
    | (hi|hello|hey|dear)(\ (all|there))? | (good)?bye
    | danke | vielen\ dank | merci(\ beaucoup)? | (muchas\ )?gracias | grazie | obrigad[oa]
    | bedankt | спасибо
"""
_NON_ANSWER = r"""
    (i\ (have\ )?)?no\ ((further|other|more)\ )?(comments?|idea|opinion|answer|response)
    | (i\ )?(cant|cannot|can\ not)\ (think\ of\ (any|anything)|say)
    | (i\ )?(dont|do\ not)\ (know|think\ so) | (i\ am\ |im\ )?(not\ sure|unsure) | idk | dk | dunno
    | (i\ )?(did\ not|didnt)\ answer | not\ (applicable|answered|really|much|at\ the\ moment)
    | (i\ have\ )?(nothing|none|not(?=\ that))(\ (else|more|further))?
        (\ to\ (add|say) | \ (that\ )?(i\ can\ think\ of|comes\ to\ mind))?
    | (see|same\ as|as)\ above | same | ditto | n\ ?a | no | nope | nil | null | blank | test | x+
    | nichts | nein | keine | rien | non | aucun | nada | ninguno | niente | nessuno | niets | geen
    | etc | nee | нет | ничего
"""
_HEDGE = r"at\ all | really | (in\ )?particular | at\ (the\ moment|this\ time) | for\ (me|now)"
_MONTH = "january|february|march|april|may|june|july|august|september|october|november|december"
_OCCASION = rf"""
    (in|on|last|this|over\ the|at|for)\ (my\ )?
        ({_MONTH}|\w+day|night|week(end)?|month|year|christmas)(\ \d{{4}})?
    | (for\ )?(a\ few|a\ couple\ of|a|two|three|four|\d+)\ (day|night|week|month|year)s?(\ ago)?
    | yesterday | today | recently | as\ a\ (birthday\ |christmas\ )?(gift|present)
    | (for|with)\ (a|my|our)\ (wife|husband|son|daughter|mother|mum|mom|father|dad|friends?|family)
"""
_CIRCUMSTANCE = rf"""
    ((i|we)\ )?(bought|purchased|ordered|got|stayed|visited|went|booked)
    (\ (it|this|one|them|t?here))? (\ ({_OCCASION}))+
"""
COURTESY = re.compile(rf"\b({_COURTESY})\b", re.VERBOSE)
NON_ANSWER = re.compile(rf"\b({_COURTESY} | ({_NON_ANSWER})(\ ({_HEDGE}))*)\b", re.VERBOSE)
CIRCUMSTANCE = re.compile(rf"\b{_CIRCUMSTANCE}\b", re.VERBOSE)
EMOJI = re.compile("[☀-➿\U0001f300-\U0001faff]")
MAX_CHARACTERS = 200  # no run of set phrases is longer, so long texts need not be read


def plain_words(text: str) -> str:
    """Return the words in lower case, with single spaces and no apostrophes."""
    return " ".join(WORD.findall(re.sub("['’]", "", text.lower())))


def is_non_answer(text: str) -> bool:
    """Tell whether a text only declines to answer or is only polite: "n/a", "Nothing, thanks"."""
    return _is_covered(text, NON_ANSWER)


def is_filler(passage: str) -> bool:
    """Tell whether a passage belongs in no theme: a non-answer, or "Bought it in May"."""
    return _is_covered(passage, CIRCUMSTANCE, NON_ANSWER)


def is_courtesy(passage: str) -> bool:
    """Tell whether a passage is filler with a greeting or thanks in it."""
    return is_filler(passage) and bool(COURTESY.search(plain_words(passage)))


def _is_covered(text: str, *phrases: re.Pattern[str]) -> bool:
    if len(text) > MAX_CHARACTERS or EMOJI.search(text):  # an emoji is an answer
        return False
    rest = plain_words(text)
    for phrase in phrases:
        rest = phrase.sub("", rest)
    return not rest.strip()
