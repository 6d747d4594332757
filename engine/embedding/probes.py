"""Model-written texts on which a fast backend is calibrated, and others that check it."""

CALIBRATION = (
    "The Harlow Viaduct (built 1887-91) carries two tracks over the river. Why was it closed? "
    '"I don\'t know," said Dr. Okafor, who studies how salt, frost and traffic weaken old iron; '
    "repairs would cost $4.5 million. Le pont rouvrira en mai."
)
CHECKS = (
    "Refund please",
    "My card was charged twice and nobody answers the phone!",
    "How do I sort a dict by value in Python 3?",
    "United won 2-1 after a late penalty, and now lead the league by four points.",
    "Shares fell 3% on Tuesday as the central bank warned that inflation would stay high.",
    "We measured the boundary layer of a flat plate at supersonic speeds. Heat transfer rose "
    "with the angle of attack, in agreement with theory.",
    "loved the soup, but the bread was stale :(",
    "Die Regierung plant ein neues Gesetz für Schulen.",
)
