"""A small parallel manual, in which terms stand in many settings."""

from itertools import product

TERMS = {
    "database": "base de données",
    "potato": "pomme de terre",
    "primary key": "clé primaire",
    "primary colour": "couleur primaire",
    "public key": "clé publique",
    "red line": "ligne rouge",
    "table": "table",
    "colour": "couleur",
    "line": "ligne",
    "page": "page",
    "window": "fenêtre",
    "image": "image",
}
FRAMES = {
    "Open the {}.": "Ouvrez la {}.",
    "You can see the {} in the {}.": "Vous pouvez voir la {} dans la {}.",
    "The {} is on the {}.": "La {} est sur la {}.",
    "Copy the {}, and close the {}.": "Copiez la {}, et fermez la {}.",
}
PAIRS = [
    (english.format(a, b), french.format(TERMS[a], TERMS[b]))
    for (english, french), a, b in product(FRAMES.items(), TERMS, TERMS)
    if a != b
]
