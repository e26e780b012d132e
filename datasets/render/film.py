"""Filming whole rounds of the traditional game, from the piles to the sweep."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator

from paigow.datasets.render import props
from paigow.datasets.render.arms import Arm
from paigow.datasets.render.camera import aim_camera, rectangle, rotation
from paigow.datasets.render.canvas import Thing
from paigow.datasets.render.chance import any_angle, new_seed, pick, sometimes
from paigow.datasets.render.makes import random_make
from paigow.datasets.render.scene import Scene, random_stage, render
from paigow.datasets.render.tiles import LaidTile
from paigow.rules import Hand, Tile, ruleset
from paigow.rules.hands import Setting
from paigow.rules.tiles import FULL_SET
from paigow.rules.verdicts import high_first
from paigow.vision.arrays import Floats
from paigow.vision.frames import Frame
from paigow.vision.sighting import Point

SEATS = ("south", "east", "north", "west")  # counterclockwise, as seen from above
_FILM_STREAM = 2  # training draws from another
_SIZE_WH = (1280, 720)
_AREA_HALF = (4.5, 2.3)
# A round's moments, in seconds from its start.
_DEAL_S, _SET_S, _SHOW_S = 0.7, 1.9, 3.2
_MOVE_S, _TURN_EVERY_S = 0.9, 0.3
SHOWN_S = _SHOW_S + 8 * _TURN_EVERY_S
_CLEARING_S = 2.2


@dataclass(frozen=True, slots=True)
class _Journey:
    """One tile's way through a round."""

    piled: LaidTile
    dealt: LaidTile
    shown: LaidTile
    turned_s: float


@dataclass(frozen=True, slots=True)
class FilmedRound:
    banker: str
    settings: dict[str, Setting]  # the high hand first
    journeys: list[_Journey]
    idle: list[Thing]  # the other pile, dice and stakes
    reaches: list[tuple[float, str]]  # when the dealer's hand is over which seat


class Film:
    """One table, camera, lamp and set of tiles, and any number of rounds on it."""

    def __init__(self, seed: int, linger_s: float = 3.0) -> None:
        self._seed = seed
        self._sweep_s = SHOWN_S + linger_s
        self.round_s = self._sweep_s + _CLEARING_S
        rng = self._rng()
        tile_px = rng.uniform(25, 33)
        tilt = np.radians(rng.uniform(0, 25))
        camera = aim_camera(_SIZE_WH, tile_px, rng.uniform(55, 90), tilt, any_angle(rng))
        spots = camera.to_table(
            np.array([[0.5, 0.82], [0.82, 0.5], [0.5, 0.18], [0.18, 0.5]]) * _SIZE_WH
        )
        self._places = {
            seat: (spots[index], -index * np.pi / 2 + rng.normal(0, 0.06))
            for index, seat in enumerate(SEATS)
        }
        areas = {seat: self._at_seat(seat, rectangle(*_AREA_HALF)) for seat in SEATS}
        self.areas: dict[str, tuple[Point, ...]] = {
            seat: tuple((x, y) for x, y in (camera.project(area) / _SIZE_WH).tolist())
            for seat, area in areas.items()
        }
        printed = list(areas.values()) if rng.random() < 0.5 else []
        self._stage = random_stage(rng, camera, printed, mounted=True)
        self._make = random_make(rng)

    def frames(self, index: int, per_s: float) -> Iterator[Frame]:
        """The frames of one round, counting rounds from zero."""
        filmed = self.round(index)
        for time_s in np.arange(0, self.round_s, 1 / per_s).tolist():
            yield Frame(self.scene(filmed, time_s).image_rgb, index * self.round_s + time_s)

    def scene(self, filmed: FilmedRound, time_s: float) -> Scene:
        things = [*filmed.idle, *(self._tile_at(journey, time_s) for journey in filmed.journeys)]
        for reach_s, seat in filmed.reaches:
            if abs(time_s - reach_s) <= _TURN_EVERY_S / 2:
                xy, angle = self._places[seat]
                palm = xy + rotation(angle)[1] * (3 - (time_s - reach_s) * 8)
                things.append(Arm(palm, angle + np.pi + 0.3, 1.2, self._seed))
        return render(self._stage, things, self._rng(3, round(time_s * 1000)))

    def round(self, index: int) -> FilmedRound:
        """Each shuffle gives two rounds, and then the bank passes."""
        shuffle, pile = divmod(index, 2)
        faces = [FULL_SET[n] for n in self._rng(1, shuffle).permutation(32)[pile * 16 :][:16]]
        rng = self._rng(2, index)
        banker = SEATS[shuffle % len(SEATS)]
        showing_order = [seat for seat in SEATS if seat != banker] + [banker]
        settings, journeys, reaches = {}, [], []
        for stack, seat in enumerate(showing_order):
            a, b, c, d = faces[stack * 4 : stack * 4 + 4]
            settings[seat] = high_first(ruleset("traditional"), (Hand(a, b), Hand(c, d)))
            for level, shown in enumerate(self._laid_out(rng, seat, settings[seat])):
                piled = self._piled(pile, stack, level, shown.seed)
                dealt = replace(piled, xy=self._places[seat][0], angle=self._places[seat][1])
                turned_s = _SHOW_S + (stack + level // 2 * 4) * _TURN_EVERY_S
                journeys.append(_Journey(piled, dealt, shown, turned_s))
                if level % 2:
                    reaches.append((turned_s, seat))
        if rng.random() < 0.5:
            reaches.append((self._sweep_s - 0.8, pick(rng, SEATS)))
        return FilmedRound(banker, settings, journeys, self._idle(rng, pile, banker), reaches)

    def _rng(self, *purpose: int) -> Generator:
        return np.random.default_rng([_FILM_STREAM, self._seed, *purpose])

    def _at_seat(self, seat: str, points: Floats) -> Floats:
        xy, angle = self._places[seat]
        placed: Floats = points @ rotation(angle) + xy
        return placed

    def _piled(self, pile: int, stack: int, level: int, seed: int) -> LaidTile:
        xy = np.array([(stack - 1.5) * 1.02 + (pile - 0.5) * 5, 0.0])
        return LaidTile(None, xy, 0.0, self._make, seed, level)

    def _laid_out(self, rng: Generator, seat: str, setting: Setting) -> Iterator[LaidTile]:
        """Two groups, each lengthwise or crosswise. Groups at right angles may touch."""
        crosswise = [rng.random() < 0.4 for _ in setting]
        gap = rng.uniform(0.6 if crosswise[0] == crosswise[1] else 0.15, 1.8)
        for hand, turned, side in zip(setting, crosswise, rng.permutation([-1, 1]), strict=True):
            pitch = 1 + sometimes(rng, 0.6, 0, 0.12)
            half_extent = (self._make.length if turned else pitch + 1) / 2
            centre = np.array([side * (gap / 2 + half_extent), rng.normal(0, 0.2)])
            angle = turned * np.pi / 2 + rng.normal(0, 0.05)
            tiles: tuple[Tile, ...] = hand.tiles[:: pick(rng, [1, -1])]
            for face, across in zip(tiles, (-pitch / 2, pitch / 2), strict=True):
                offset = np.array([across, rng.normal(0, 0.06)]) @ rotation(angle)
                facing = self._places[seat][1] + angle + pick(rng, [0, np.pi])
                yield LaidTile(
                    face, self._at_seat(seat, centre + offset), facing, self._make, new_seed(rng)
                )

    def _idle(self, rng: Generator, pile: int, banker: str) -> list[Thing]:
        die = replace(
            props.die(self._rng(4), np.zeros(2)), half_u=0.33, half_v=0.33, heights=(0, 0.66)
        )
        things: list[Thing] = [
            replace(die, xy=rng.normal((6.5, y), 0.2), angle=any_angle(rng), seed=new_seed(rng))
            for y in (-1.5, 0, 1.5)
        ]
        things += [
            props.chip(
                rng, self._at_seat(seat, np.array([pick(rng, [-1, 1]) * rng.uniform(4.9, 5.8), 1]))
            )
            for seat in SEATS
            if seat != banker
        ]
        if pile == 0:
            things += [self._piled(1, *divmod(place, 4), seed=place) for place in range(16)]
        return things

    def _tile_at(self, journey: _Journey, time_s: float) -> LaidTile:
        face_down = replace(journey.shown, face=None)
        if time_s < _SET_S:
            return _slid(journey.piled, journey.dealt, time_s - _DEAL_S)
        if time_s < journey.turned_s:
            return _slid(journey.dealt, face_down, time_s - _SET_S)
        return _slid(journey.shown, journey.piled, time_s - self._sweep_s)


def _slid(start: LaidTile, end: LaidTile, elapsed_s: float) -> LaidTile:
    share = max(elapsed_s / _MOVE_S, 0)
    if share >= 1:
        return end
    turn = (end.angle - start.angle + np.pi / 2) % np.pi - np.pi / 2
    return replace(
        start, xy=start.xy + (end.xy - start.xy) * share, angle=start.angle + turn * share
    )
