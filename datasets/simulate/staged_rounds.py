"""Staging rounds as they are really played, from the shuffle to the sweep."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Literal

from paigow.datasets.render.objects.dice import Die
from paigow.datasets.render.objects.distractors import Prop
from paigow.datasets.render.sampling import pick
from paigow.datasets.simulate.dice_and_chips import DiceAndChips
from paigow.datasets.simulate.play_simulator import REACH_S, PlaySimulator
from paigow.datasets.simulate.staged_table import StagedTable
from paigow.datasets.simulate.trajectories import Pose, Trajectory
from paigow.rules import Hand, Tile
from paigow.rules.hands import Setting, tiles_of
from paigow.rules.strategy.house_way import load_house_way
from paigow.rules.strategy.ways import as_deal
from paigow.rules.tiles import FULL_SET
from paigow.rules.verdicts import judge, sort_high_first

Fault = Literal["reset", "moved", "wrong_count", "impossible_tile"]
FAULTS: tuple[Fault, ...] = ("reset", "moved", "wrong_count", "impossible_tile")


@dataclass(frozen=True, slots=True)
class StagedRound:
    banker: str
    settings: dict[str, Setting]  # as first shown, and a group short where a tile is missing
    rested_s: dict[str, float]  # when each seat's last tile came to rest, still under a hand
    fault: Fault | None
    start_s: float  # other times count from this
    shown_s: float  # when the last seat had been shown
    duration_s: float
    faces: list[Tile]
    tiles: list[Trajectory]
    arms: list[Trajectory]
    props: list[tuple[Prop, Trajectory]]
    dice: list[Die]
    late_bettor: str | None


def stage_rounds(
    room: StagedTable, fault_chance: float, linger_s: float = 0, late_bet_chance: float = 0
) -> Iterator[StagedRound]:
    """Without end. The bank passes as the rules say."""
    rules, rng = room.rules, room.rng(1)
    seats = list(room.places)
    if rules.bank == "rotates" and len(seats) > 2 and rng.random() < 0.15:
        seats.pop(int(rng.integers(1, len(seats))))
    poses = PlaySimulator(rng, room.make.length, []).scatter(len(FULL_SET))
    start_s = 0.0
    dice: list[Die] = []
    for index in count():
        shuffle, pile = divmod(index, rules.piles)
        order = room.rng(2, shuffle).permutation(len(FULL_SET)).tolist()
        turns = index // rules.rounds_per_bank if rules.bank == "rotates" else 0
        play = _Play(room, index, poses, seats, seats[turns % len(seats)], dice)
        staged = play.stage(order, pile, (fault_chance, late_bet_chance), linger_s, start_s)
        dice = staged.dice
        poses, start_s = [path.last for path in staged.tiles], start_s + staged.duration_s
        yield staged


class _Play:
    def __init__(
        self,
        room: StagedTable,
        index: int,
        poses: Sequence[Pose],
        seats: list[str],
        banker: str,
        dice: list[Die],
    ) -> None:
        self._rules, self._places, self._banker = room.rules, room.places, banker
        self._rng = rng = room.rng(3, index)
        self._hand = PlaySimulator(rng, room.make.length, poses)
        self._sidelines = DiceAndChips(room, self._hand, room.rng(7, index), dice)
        self._spots = [room.spot(seat) for seat in room.places]
        self._late_bettor: str | None = None
        self._dealer = room.places[banker]
        self._house_banks = room.rules.bank != "rotates"
        first = seats.index(banker)
        self._players = seats[first + 1 :] + seats[:first]
        if self._house_banks:
            self._players = [seat for seat in self._players if rng.random() < 0.55] or ["4"]
        self._faces = list(FULL_SET)
        self._held: dict[str, list[int]] = {}
        self._laid: dict[str, list[Pose]] = {}
        self._settings: dict[str, Setting] = {}
        self._rested_s: dict[str, float] = {}
        self._heap = self._hand.scatter(len(FULL_SET))
        self._fault: Fault | None = None

    def stage(
        self,
        order: list[int],
        pile: int,
        chances: tuple[float, float],
        linger_s: float,
        start_s: float,
    ) -> StagedRound:
        """`chances` are of a fault, and of a late bet."""
        hand, sidelines, (fault_chance, late_bet_chance) = self._hand, self._sidelines, chances
        if self._rng.random() < late_bet_chance:
            self._late_bettor = pick(self._rng, self._players)
        if pile == 0:
            self._shuffle(order)
        if self._rules.stake_time == "before_dice":
            sidelines.stake(self._players)
        sidelines.throw_dice(self._dealer)
        self._deal(order[pile * len(order) // self._rules.piles :])
        wanted = pick(self._rng, FAULTS) if self._rng.random() < fault_chance else None
        self._spoil_the_deal(wanted)
        self._set_in_secret()
        if self._rules.stake_time == "after_setting":
            sidelines.stake(self._players)
        if self._rules.showing == "by_hand":
            self._show_by_hand()
        else:
            self._show_bank_first()
        shown_s = max(self._rested_s.values()) + REACH_S
        self._meddle(wanted)
        hand.wait(0.8 + linger_s, 1.6 + linger_s)
        sidelines.clear(self._dealer)
        for seat in self._rng.permutation(list(self._held)).tolist():
            self._sweep(seat, self._rng.uniform(0.1, 0.5))
        hand.wait(0.7, 1.0)
        return StagedRound(
            banker=self._banker,
            settings=self._settings,
            rested_s=self._rested_s,
            fault=self._fault,
            start_s=start_s,
            shown_s=shown_s,
            duration_s=hand.now_s,
            faces=self._faces,
            tiles=hand.tiles[: len(FULL_SET)],
            arms=hand.arms,
            props=sidelines.props,
            dice=sidelines.dice,
            late_bettor=self._late_bettor,
        )

    def _shuffle(self, order: list[int]) -> None:
        hand = self._hand
        for _ in range(2):
            washed = [p._replace(face_up=self._rng.random() < 0.04) for p in hand.scatter(32)]
            hand.carry(order, washed, 0.3, self._dealer)
        size = self._rules.tiles_each
        stacks = [
            pose
            for place in range(0, len(order), size)
            for pose in hand.stack(Pose((place - 14 + (place >= 16) * 2) / size * 1.02, 0), size)
        ]
        hand.carry(order, stacks, 0.4, self._dealer)

    def _deal(self, order: list[int]) -> None:
        hand, size = self._hand, self._rules.tiles_each
        seats = [self._banker, *(seat for seat in self._places if seat != self._banker)]
        if self._rules.empty_seats == "skipped":
            seats = [self._banker, *self._players]
        for number, seat in enumerate(seats):
            tiles = self._held[seat] = order[number * size : (number + 1) * size]
            if seat == self._banker and self._house_banks:
                # The house's tiles go to box 1, and from there to the tray.
                hand.carry(tiles, hand.stack(self._places["1"], size), 0.3, self._dealer)
                hand.wait(0.3, 0.8)
            hand.carry(tiles, hand.stack(self._places[seat], size), 0.3, self._dealer)
            hand.wait(-0.45, -0.3)
        hand.wait(0.5, 0.8)

    def _spoil_the_deal(self, wanted: Fault | None) -> None:
        victim = self._held[self._players[-1]]
        if wanted == "wrong_count":
            lost = victim.pop()
            self._hand.glide([lost], [self._heap[lost]], 0.3)
            self._fault = wanted
        if wanted == "impossible_tile":
            shown = [
                self._faces[t] for s in (self._banker, *self._players[:-1]) for t in self._held[s]
            ]
            if spent := [face for face in shown if shown.count(face) == FULL_SET.count(face)]:
                self._faces[victim[0]], self._fault = spent[0], wanted

    def _set_in_secret(self) -> None:
        hand, rng, began_s = self._hand, self._rng, self._hand.now_s
        ends_s = []
        for seat in (self._banker, *self._players):
            place, tiles = self._places[seat], self._held[seat]
            tiles[:] = rng.permutation(tiles).tolist()
            if seat == self._banker and self._house_banks:
                tiles[:] = self._the_house_way(tiles)
            laid = self._laid[seat] = hand.groups(place, self._rules.hands_each)[: len(tiles)]
            hands = [Hand(self._faces[a], self._faces[b]) for a, b in _pairs(tiles)]
            self._settings[seat] = sort_high_first(self._rules, hands)
            if hands and self._settings[seat][0] != hands[0]:
                tiles[:] = tiles[2:] + tiles[:2]
            if seat == self._banker and self._house_banks:
                continue
            hand.now_s = began_s + rng.uniform(0, 0.8)
            self._look_at(tiles, place)
            if self._house_banks and rng.random() < 0.3:
                laid = [laid[n - n % 2]._replace(level=n % 2) for n in range(len(laid))]
            hand.carry(tiles, laid, 0.3, place)
            ends_s.append(hand.now_s)
        hand.now_s = max(ends_s)
        if self._house_banks:
            for seat in [seat for seat in self._held if seat not in self._settings]:
                self._sweep(seat, 0.3)
                hand.wait(-0.5, -0.4)
        hand.wait(0.6, 1.0)

    def _the_house_way(self, tiles: list[int]) -> list[int]:
        way = load_house_way(self._rules)[as_deal(self._faces[tile] for tile in tiles)].way
        left = list(tiles)
        return [
            left.pop([self._faces[tile] for tile in left].index(face))
            for face in tiles_of(way.setting)
        ]

    def _look_at(self, tiles: list[int], place: Pose) -> None:
        """Tiles are lifted out of sight, or now and then held where the camera catches them."""
        hand, rng = self._hand, self._rng
        caught = rng.random() < 0.15
        lifted = place.shifted(0, 1.5 if caught else 5)._replace(level=3, face_up=caught)
        held = [pose._replace(in_sight=caught) for pose in hand.row(lifted, len(tiles))]
        shuffled = rng.permutation(tiles).tolist()
        hand.carry(shuffled, held, 0.25, place)
        for _ in range(3):
            sway = rng.normal(0, 0.15, 2).tolist()
            swayed = [pose.shifted(*sway) for pose in hand.poses(shuffled)]
            hand.glide(shuffled, swayed, rng.uniform(0.1, 0.3))

    def _show_by_hand(self) -> None:
        hand, rng = self._hand, self._rng
        seats = [*self._players, self._banker]
        for seat in seats:
            if len(self._held[seat]) == 4 and rng.random() < 0.1:
                # The low group will be laid against the high one, which only history tells apart.
                self._laid[seat] = hand.row(self._places[seat], 4)
                apart = [pose.shifted(2, 0) for pose in self._laid[seat][2:]]
                hand.carry(self._held[seat], self._laid[seat][:2] + apart, 0.2, self._places[seat])
        for first in range(0, self._rules.tiles_each, 2):
            for seat in seats:
                if seat == self._banker and not first:
                    self._bet_late()
                self._open(seat, slice(first, first + 2), self._places[seat])
                hand.wait(-0.2, 0.3)
            hand.wait(0.5, 1.0)

    def _show_bank_first(self) -> None:
        hand, rng, banker = self._hand, self._rng, self._banker
        # The dealer turns the house's tiles up in any order and shape, and only then sets them.
        unset = hand.row(self._dealer, 4) if rng.random() < 0.6 else hand.groups(self._dealer, 2)
        hand.turn_up(rng.permutation(self._held[banker]).tolist(), unset, self._dealer)
        hand.wait(0.5, 1.5)
        self._open(banker, slice(None), self._dealer)
        hand.wait(0.4, 1.0)
        self._bet_late()
        for seat in self._players:
            for part in [slice(None)] if rng.random() < 0.6 else [slice(2), slice(2, None)]:
                self._open(seat, part, self._dealer)
            hand.wait(0.8, 1.5)
            setting = self._settings[seat]
            won = (
                len(setting) == 2
                and judge(self._rules, setting, self._settings[banker]).outcome == "win"
            )
            if not won and seat not in self._players[-2:]:
                self._sidelines.collect(seat, self._dealer)
                self._sweep(seat, 0.4)

    def _bet_late(self) -> None:
        if self._late_bettor:
            self._hand.wait(0.5, 1.0)
            self._sidelines.bet_late(self._late_bettor)

    def _open(self, seat: str, part: slice, by: Pose) -> None:
        tiles, poses = self._held[seat][part], self._laid[seat][part]
        if not tiles:
            return
        if len(tiles) == 2 and self._rng.random() < 0.2:
            self._hand.turn_up(tiles[:1], poses[:1], by)
            tiles, poses = tiles[1:], poses[1:]
        self._hand.turn_up(tiles, poses, by)
        self._rested_s[seat] = self._hand.now_s - REACH_S

    def _meddle(self, wanted: Fault | None) -> None:
        """What hands do to shown tiles: harmless things, and the fault if one is wanted."""
        hand, rng = self._hand, self._rng
        hand.wait(0.6, 0.9)
        on_table = [seat for seat in self._settings if seat in self._held]
        seat = pick(rng, on_table)
        tiles, place = self._held[seat], self._places[seat]
        if rng.random() < 0.2:
            hand.cover(tiles, pick(rng, [0.5, 1.5, 5.0], [3, 2, 1]), place)
        if rng.random() < 0.3:
            x, y = rng.uniform(-0.6, 0.6, 2).tolist()
            slid = [pose._replace(x=pose.x + x, y=pose.y + y) for pose in hand.poses(tiles)]
            hand.carry(tiles, slid, 0.4, self._dealer)
        elif rng.random() < 0.15:
            hand.turn_up(tiles, hand.row(place, len(tiles)), self._dealer)
        if wanted in ("reset", "moved"):
            self._cheat(wanted, [seat for seat in on_table if seat != self._banker][-2:])
        if self._fault:
            hand.wait(3.0, 3.5)

    def _cheat(self, fault: Fault, seats: list[str]) -> None:
        """Two shown tiles change places: within a seat, or between two."""
        last = self._held[seats[-1]]
        if fault == "reset" and len(last) == 4:
            swapped, others = [last[0], last[2]], [last[1], last[3]]
            poses = self._hand.groups(self._places[seats[-1]], 2)
            tiles = [swapped[1], others[0], swapped[0], others[1]]
            faces = {self._faces[tile] for tile in last}
            if len(faces) == 4:
                self._hand.turn_up(tiles, poses, self._places[seats[-1]])
                self._fault = fault
        elif fault == "moved" and len(seats) == 2:
            swapped = [self._held[seats[0]][0], last[0]]
            if self._faces[swapped[0]] != self._faces[swapped[1]]:
                self._hand.carry(swapped, self._hand.poses(swapped[::-1]), 0.5, self._dealer)
                self._held[seats[0]][0], last[0] = swapped[::-1]
                self._fault = fault

    def _sweep(self, seat: str, seconds: float) -> None:
        tiles = self._held.pop(seat)
        face_up = self._hand.poses(tiles)[0].face_up and self._rng.random() < 0.7
        # The heap keeps clear of a pile that is still to be played.
        heap = [self._heap[tile] for tile in tiles]
        heap = [
            pose._replace(y=pose.y + (2 if pose.y > 0 else -2), face_up=face_up) for pose in heap
        ]
        self._hand.carry(tiles, list(map(self._off_the_spots, heap)), seconds, self._dealer)
        self._hand.wait(-0.35, -0.1)

    def _off_the_spots(self, pose: Pose) -> Pose:
        near = (spot for spot in self._spots if math.dist(spot[:2], pose[:2]) < 3.2)
        spot = next(near, None)
        return pose._replace(x=spot.x + math.copysign(4.5, pose.x - spot.x)) if spot else pose


def _pairs(tiles: list[int]) -> list[tuple[int, int]]:
    return list(zip(tiles[::2], tiles[1::2], strict=False))
