"""Tables told in sightings, with no pixels. Tiles are 20 x 50 px, and seats 400 px apart."""

import numpy as np

from paigow.rules import Tile, ruleset
from paigow.table.layout import Seat, Table
from paigow.vision.boxes import Box
from paigow.vision.sighting import Sighting, View

SIZE_WH = (1600, 200)
NAMES = ("south", "east", "north", "west")
TABLE = Table(
    ruleset("traditional"),
    "south",
    tuple(
        Seat(name, ((n / 4, 0), ((n + 1) / 4, 0), ((n + 1) / 4, 0.9), (n / 4, 0.9)))
        for n, name in enumerate(NAMES)
    ),
)


def tile(name, x, y=100, degrees=90):
    """A name that ends in "?" is unsure."""
    face = None if name == "back" else Tile.parse(name.rstrip("?"))
    corners = Box(x, y, 50, 20, np.radians(degrees)).corners().tolist()
    return Sighting(face, tuple(map(tuple, corners)), 0.99, not name.endswith("?"))


def laid(**seats):
    """Each seat's tiles lie in a row, and a slash leaves a gap."""
    return [
        tile(name, NAMES.index(seat) * 400 + 100 + place * 21)
        for seat, text in seats.items()
        for place, name in enumerate(text.split())
        if name != "/"
    ]


def views(*spells, per_s=5):
    """Each spell is (seconds, the tiles in sight)."""
    frames = [tiles for seconds, tiles in spells for _ in range(round(seconds * per_s))]
    return [View(index / per_s, SIZE_WH, tuple(tiles)) for index, tiles in enumerate(frames)]
