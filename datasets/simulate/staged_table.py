"""One table: its rules, its seats, its set of tiles and the camera over it."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator

from paigow.datasets.render.camera import Camera, aim_camera, rectangle_corners
from paigow.datasets.render.objects.tile_makes import TileMake, random_tile_make
from paigow.datasets.render.sampling import SeedStream, random_angle
from paigow.datasets.simulate.trajectories import Pose
from paigow.rules.rulesets import RuleSet
from paigow.vision.arrays import Floats
from paigow.vision.sighting import Polygon

SIZE_WH = (1920, 1080)
DEMO_SEED = 30  # green felt
_MOST_TILT_DEGREES = 30
_AREA_HALF, _SPOT_HALF, _DICE_HALF = (7.0, 3.5), 1.4, 2.4
DICE_PLACE = Pose(13.6, 0)
# Counterclockwise as seen from above: a share of the frame each way, and the seat's turn.
_RING = [
    (0.5, 0.84, 0),
    (0.8, 0.84, 0),
    (0.86, 0.5, -1),
    (0.8, 0.16, 2),
    (0.5, 0.16, 2),
    (0.2, 0.16, 2),
    (0.14, 0.5, 1),
    (0.2, 0.84, 0),
]


@dataclass(frozen=True, slots=True)
class StagedTable:
    seed: int
    rules: RuleSet
    camera: Camera
    make: TileMake
    places: dict[str, Pose]  # from the first banker

    def rng(self, *purpose: int) -> Generator:
        return SeedStream.FILMS.rng(self.seed, *purpose)

    def outline(self, seat: str) -> Floats:
        return _outline(self.places[seat], *_AREA_HALF)

    def spot(self, seat: str) -> Pose:
        return self.places[seat].shifted(0, -4.2)

    @property
    def areas(self) -> dict[str, Polygon]:
        return {seat: self._as_filed(self.outline(seat)) for seat in self.places}

    @property
    def spots(self) -> dict[str, Polygon]:
        outlines = {seat: _outline(self.spot(seat), _SPOT_HALF, _SPOT_HALF) for seat in self.places}
        return {seat: self._as_filed(outline) for seat, outline in outlines.items()}

    @property
    def dice_area(self) -> Polygon:
        return self._as_filed(_outline(DICE_PLACE, _DICE_HALF, _DICE_HALF))

    def _as_filed(self, outline: Floats) -> Polygon:
        """As a table file gives it."""
        return tuple(map(tuple, (self.camera.project(outline) / SIZE_WH).round(4).tolist()))


def _outline(place: Pose, half_across: float, half_along: float) -> Floats:
    return np.array([place.shifted(*at)[:2] for at in rectangle_corners(half_across, half_along)])


def random_staged_table(seed: int, rules: RuleSet, tile_length: float | None = None) -> StagedTable:
    rng = SeedStream.FILMS.rng(seed)
    tilt = np.radians(rng.uniform(0, _MOST_TILT_DEGREES))
    camera = aim_camera(SIZE_WH, rng.uniform(27, 32), rng.uniform(85, 135), tilt, random_angle(rng))
    if rules.bank != "rotates":
        spots = {"dealer": 4} | {str(number): (4 + number) % 8 for number in range(1, 8)}
    elif rules.seats == 4:
        spots = {"south": 0, "east": 2, "north": 4, "west": 6}
    else:
        taken = np.sort(rng.permutation(8)[: rng.integers(2, 9)]).tolist()
        spots = {str(number): spot for number, spot in enumerate(taken, start=1)}
    places = {}
    for seat, spot in spots.items():
        *shares, quarter_turns = _RING[spot]
        x, y = camera.to_table(np.array(shares) * SIZE_WH)[0].tolist()
        places[seat] = Pose(x, y, quarter_turns * np.pi / 2 + rng.normal(0, 0.04))
    make = random_tile_make(rng)
    return StagedTable(
        seed, rules, camera, replace(make, length=tile_length or make.length), places
    )
