"""The lesson's texts and keywords, all model-written. Four texts on each topic stand in a row."""

from ...core.texts import Texts

TAGGED = {
    "soup": "Simmer the onion soup with garlic. Serve it hot.",
    "bread": "She bakes sourdough bread in a hot oven.",
    "pasta": "Cook the pasta, then add butter and cheese.",
    "cake": "This cake recipe needs flour, eggs and sugar.",
    "rocket": "The rocket carried a satellite into orbit.",
    "comet": "Astronomers saw a comet through the telescope.",
    "Mars": "Two tiny moons orbit the planet Mars.",
    "astronaut": "The astronaut ate cold pizza in orbit. Her spacecraft then reached the moon.",
    "goal": "The striker scored a late goal. The fans cheered.",
    "referee": "The referee sent off the goalkeeper.",
    "tennis": "She won the tennis match in three sets.",
    "star": "The team's young star rocketed up the league.",
}
TEXTS = Texts(TAGGED.values())
TAGS = tuple(f"{number} {tag}" for number, tag in enumerate(TAGGED, 1))
SHUFFLED = (5, 10, 2, 8, 3, 11, 7, 9, 6, 1, 4, 0)
"""An order in which no two neighbours share a topic, nor does a column of a grid of them."""
KEYWORDS = {
    "Food": ["food", "cook", "recipe"],
    "Space": ["space", "planet", "orbit"],
    "Sport": ["sport", "match", "team"],
}
