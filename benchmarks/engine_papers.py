"""Fictional papers of 8 KB for the engine benchmark, each made from its number alone."""

import math
import random

FIELDS = "name, radius[kpc], distance[Mpc]"
MEAN_DELAY, SIGMA = 0.1, 1.0
_SIZE = 8000
_SENTENCES = (
    "The images were taken over {} nights in good seeing, and reduced with the standard pipeline.",
    "We masked {} foreground stars before fitting a smooth model to the diffuse light.",
    "The sky level was measured in {} empty boxes around each source and then subtracted.",
    "Earlier surveys missed such objects, of which about {} are now known in nearby groups.",
    "A sample of {} simulated sources shows that the fit recovers its inputs without bias.",
    "Their colours point to old and metal-poor stars, as in {} per cent of the comparison sample.",
    "Tidal stripping could explain the shapes, although {} of the candidates show no such feature.",
    "Spectra of {} globular clusters would settle whether these systems are rich in dark matter.",
)


def items(number):
    """What a careful reader would report: the first object is in a sentence, the others in a table."""
    draw = random.Random(number)
    return [
        {
            "name": f"UDG {number}-{index}",
            "radius": f"{draw.uniform(1, 9):.2f} ± {draw.uniform(0.1, 0.9):.2f} kpc",
            "distance": f"{draw.uniform(10, 200):.1f} Mpc",
        }
        for index in (1, 2, 3)
    ]


def delay(number):
    return random.Random(f"delay {number}").lognormvariate(math.log(MEAN_DELAY) - SIGMA**2 / 2, SIGMA)


def paper(number):
    draw = random.Random(f"text {number}")

    def paragraphs(count):
        sentences = (draw.sample(_SENTENCES, 6) for _ in range(count))
        return [" ".join(s.format(draw.randrange(2, 99)) for s in chosen) for chosen in sentences]

    first, *others = items(number)
    rows = (f"| {o['name']} | {o['radius'][:-4]} | {o['distance'][:-4]} |" for o in others)
    blocks = [
        f"# Faint galaxies in survey field {number}",
        *(
            "## Abstract",
            *paragraphs(1),
            "## Introduction",
            *paragraphs(4),
            "## Observations",
            *paragraphs(4),
        ),
        "## Results",
        f"{first['name']} has a radius of {first['radius']} and lies at a distance of {first['distance']}.",
        "Table 1. The other galaxies in the field.",
        "\n".join(["| Name | Radius (kpc) | Distance (Mpc) |", "|---|---|---|", *rows]),
        "## Discussion",
    ]
    while sum(map(len, blocks)) < _SIZE - 300:
        blocks += paragraphs(1)
    return "\n\n".join(blocks) + "\n"
