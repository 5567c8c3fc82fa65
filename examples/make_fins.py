"""Write fins_synthetic.csv: invented measurements of heat sinks, with a planted structure.

No experiment lies behind these numbers. What is planted:

- `fin` matters most: each shape has its own level of heat transfer and pressure drop;
- `pitch` matters less, and only for pin fins, which is an interaction;
- `coating` raises heat transfer a little, at the highest air speed only;
- `supplier` does nothing.

Each outcome has 1.5% of noise.
"""

import csv
from itertools import product
from pathlib import Path

import numpy as np

FINS = {"plate": (40, 20), "wavy": (58, 36), "pin": (80, 70)}
PITCHES = ("coarse", "fine")
COATINGS = ("bare", "black")
SUPPLIERS = ("A", "B", "C")
AIR_SPEEDS = (1, 2, 3, 4)
COLUMNS = ("fin", "pitch", "coating", "supplier", "air_speed", "heat_transfer", "pressure_drop")


def rows():
    rng = np.random.default_rng(2022)
    for speed, fin, pitch, coating, supplier in product(
        AIR_SPEEDS, FINS, PITCHES, COATINGS, SUPPLIERS
    ):
        heat, drop = FINS[fin][0] * speed**0.6, FINS[fin][1] * speed**1.8
        if (fin, pitch) == ("pin", "fine"):
            heat, drop = 1.1 * heat, 1.6 * drop
        if (coating, speed) == ("black", 4):
            heat *= 1.15
        measured = np.array([heat, drop]) * (1 + 0.015 * rng.standard_normal(2))
        yield fin, pitch, coating, supplier, speed, *(f"{value:.1f}" for value in measured)


if __name__ == "__main__":
    with Path(__file__).with_name("fins_synthetic.csv").open("w", newline="") as out:
        csv.writer(out, lineterminator="\n").writerows([COLUMNS, *rows()])
