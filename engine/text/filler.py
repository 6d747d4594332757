"""Passages that say nothing on any theme: courtesies, non-answers, and when a thing was bought."""

import re

from .passages import FUNCTION_WORDS, WORD, word_set

COURTESIES = word_set(
    """thanks thank thankyou thx ty cheers regards sincerely hi hello hey dear bye please
    many again advance danke vielen dank merci beaucoup gracias muchas grazie obrigado
    obrigada bedankt спасибо"""
)
NON_ANSWERS = word_set(
    """n na nil nope null blank idk dk dunno see above same ditto x xx xxx test etc nichts nein
    keine rien non aucun nada ninguno niente nessuno niets geen nee нет ничего"""
)
DENIALS = word_set("no not none nothing don't dont didn't can't cant cannot")
DENIED = word_set(  # these make a non-answer only with a denial: "not sure"
    """comment comments applicable answer answered know think sure idea say add further
    particular moment mind comes"""
)
EVENTS = word_set("""bought purchased ordered got stayed visited went came booked""")
CIRCUMSTANCES = word_set(
    """january february march april may june july august september october november december
    monday tuesday wednesday thursday friday saturday sunday yesterday today last ago
    recently day days night nights week weeks weekend month months year years couple few two
    three four five first christmas birthday gift present wife husband son daughter mother
    mum mom father dad friend friends family"""
)
# These carry a complaint or praise when they stand with no other word: "It was too much".
JUDGEMENTS = word_set("""too over off out down more well ok everything""")
SYMBOL = re.compile("[☀-➿\U0001f300-\U0001faff]")  # an emoji is an answer


def is_filler(passage: str) -> bool:
    """Whether every word of it is of those kinds. One other word makes it a real passage."""
    words = set(WORD.findall(passage.lower().replace("’", "'")))
    if not words:
        return not SYMBOL.search(passage)
    rest = words - (FUNCTION_WORDS - JUDGEMENTS) - COURTESIES
    if rest & EVENTS and rest - EVENTS:
        return all(word in EVENTS or word in CIRCUMSTANCES or word.isdigit() for word in rest)
    is_rude = "answer" in rest and bool(words & {"they", "he", "she", "one"})
    empty = NON_ANSWERS | DENIALS | DENIED if words & DENIALS else NON_ANSWERS
    return rest <= empty and not is_rude


def is_courtesy(passage: str) -> bool:
    return not COURTESIES.isdisjoint(WORD.findall(passage.lower())) and is_filler(passage)
