"""English answers such as "Strongly agree" or "Very poor", put in their order."""

import re
from collections.abc import Iterable

GOOD = "agree satisfied likely good happy easy important helpful useful positive confident well"
BAD = "disagree dissatisfied unsatisfied unlikely poor bad unhappy difficult hard unimportant"
BAD += " unhelpful useless negative"
POLES = dict.fromkeys(GOOD.split(), 1) | dict.fromkeys(BAD.split(), -1)
DEGREES = {
    **dict.fromkeys(("slightly", "a little", "a bit"), 0.5),
    **dict.fromkeys(("somewhat", "tend to", "fairly", "rather", "partly"), 1),
    **dict.fromkeys(("moderately", "quite", "mostly"), 1.5),
    "": 2,
    **dict.fromkeys(("very", "strongly", "highly"), 3),
    **dict.fromkeys(("extremely", "completely", "totally", "definitely"), 4),
    **dict.fromkeys(("not very", "not so", "not too"), -1),
    "not": -2,
    "not at all": -3,
}
WHOLE_ANSWERS = {
    **dict.fromkeys(("excellent", "outstanding"), 4),
    **dict.fromkeys(("great", "always"), 3),
    **dict.fromkeys(("often", "usually", "frequently"), 2),
    "above average": 1,
    **dict.fromkeys(("neutral", "undecided", "average", "fair", "ok", "okay", "sometimes"), 0),
    "below average": -1,
    **dict.fromkeys(("rarely", "seldom"), -2),
    "never": -3,
    **dict.fromkeys(("terrible", "awful"), -4),
}
NO_ANSWER = re.compile(
    r"don.?t know|do not know|not (sure|applicable)|unsure|no opinion|prefer not"
)


def strength(answer: str) -> float | None:
    """Above 0 for a favourable answer, below for an unfavourable one, and None for other text."""
    words = answer.casefold().strip(" .").split()
    if (phrase := " ".join(words)) in WHOLE_ANSWERS:
        return WHOLE_ANSWERS[phrase]
    if words[:1] == ["neither"]:
        return 0
    for pole, degree in ((words[-1:], words[:-1]), (words[:1], words[1:])):  # "Agree strongly"
        if pole and pole[0] in POLES and " ".join(degree) in DEGREES:
            return POLES[pole[0]] * DEGREES[" ".join(degree)]
    return None


def rungs(strengths: Iterable[float]) -> dict[float, int]:
    """A number from 1 up for each strength. An answer that nobody gave keeps its place."""
    given = set(strengths)
    mirrored = given | {-one for one in given}
    ladder = mirrored if len(mirrored) <= max(5, len(given) + 1) else given
    return {one: place for place, one in enumerate(sorted(ladder), 1)}
