"""Simulates rounds as they are really played, from the shuffle to the sweep."""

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
from paigow.datasets.simulate.staged_table import RngPurpose, StagedTable
from paigow.datasets.simulate.trajectories import Pose, Trajectory
from paigow.rules import Hand, Tile
from paigow.rules.hands import Setting, tiles_of
from paigow.rules.strategy.house_way import load_house_way
from paigow.rules.strategy.ways import as_deal
from paigow.rules.tiles import FULL_SET
from paigow.rules.verdicts import judge, sort_high_first

Fault = Literal["reset", "moved", "wrong_count", "impossible_tile"]
FAULTS: tuple[Fault, ...] = ("reset", "moved", "wrong_count", "impossible_tile")

# A swept tile that would land this near a betting spot's middle goes this far to its side.
_MIN_SPOT_DISTANCE_WIDTHS = 3.2
_SPOT_DETOUR_WIDTHS = 4.5


@dataclass(frozen=True, slots=True)
class StagedRound:
    """One simulated round: how everything moved, and the ground truth to score against."""

    banker: str
    settings: dict[str, Setting]  # as first shown, and a group short where a tile is missing
    rested_s: dict[str, float]  # when each seat's last tile came to rest, still under a hand
    fault: Fault | None
    start_s: float  # other times count from this
    shown_s: float  # when the last seat had been shown
    duration_s: float
    faces: list[Tile]
    tiles: list[Trajectory]  # in the order of `faces`
    arms: list[Trajectory]
    props: list[tuple[Prop, Trajectory]]
    dice: list[Die]
    late_bettor: str | None

    def frame_times(self, per_s: float) -> Iterator[tuple[float, float]]:
        """Yield the time of each frame in the round: from the evening's start, and from its own."""
        end_s = self.start_s + self.duration_s
        for tick in range(math.ceil(self.start_s * per_s), math.ceil(end_s * per_s)):
            time_s = tick / per_s
            yield time_s, max(0, time_s - self.start_s)


def stage_rounds(
    table: StagedTable, fault_chance: float, linger_s: float = 0, late_bet_chance: float = 0
) -> Iterator[StagedRound]:
    """Yield rounds without end. The bank passes as the rules say.

    Shown tiles lie for `linger_s` longer than usual before the sweep.
    """
    rules = table.rules
    rng = table.rng(RngPurpose.EVENING)
    bank_rotates = rules.bank == "rotates"
    seats = list(table.places)
    if bank_rotates and len(seats) > 2 and rng.random() < 0.15:
        seats.pop(int(rng.integers(1, len(seats))))  # it stays empty all evening

    # What each round leaves to the next.
    poses = PlaySimulator(rng, table.make.length, []).scattered_poses(len(FULL_SET))
    dice: list[Die] = []
    start_s = 0.0
    for index in count():
        shuffle, pile = divmod(index, rules.piles)
        order = table.rng(RngPurpose.SHUFFLE, shuffle).permutation(len(FULL_SET)).tolist()
        bank_passes = index // rules.rounds_per_bank if bank_rotates else 0
        banker = seats[bank_passes % len(seats)]
        builder = _RoundBuilder(table, index, poses, seats, banker, dice)
        staged = builder.build(order, pile, fault_chance, late_bet_chance, linger_s, start_s)
        poses = [trajectory.last for trajectory in staged.tiles]
        dice = staged.dice
        start_s += staged.duration_s
        yield staged


class _RoundBuilder:
    """Plays one round on a simulator. A tile is its index in the set."""

    def __init__(
        self,
        table: StagedTable,
        index: int,
        poses: Sequence[Pose],
        seats: list[str],
        banker: str,
        last_throw: list[Die],
    ) -> None:
        self._rules = table.rules
        self._places = table.places
        self._spots = [table.spot(seat) for seat in table.places]
        self._rng = table.rng(RngPurpose.ROUND, index)
        self._simulator = PlaySimulator(self._rng, table.make.length, poses)
        bets_rng = table.rng(RngPurpose.THROWS_AND_BETS, index)
        self._dice_and_chips = DiceAndChips(table, self._simulator, bets_rng, last_throw)

        self._banker = banker
        self._dealer = table.places[banker]  # where the dealer's arm comes from
        self._house_banks = table.rules.bank != "rotates"
        first = seats.index(banker)
        self._players = seats[first + 1 :] + seats[:first]
        if self._house_banks:
            self._players = [seat for seat in self._players if self._rng.random() < 0.55] or ["4"]

        self._faces = list(FULL_SET)
        self._held: dict[str, list[int]] = {}  # each seat's tiles, until they are swept
        self._shown_poses: dict[str, list[Pose]] = {}  # where those will lie face up
        self._discard_poses = self._simulator.scattered_poses(len(FULL_SET))

        self._settings: dict[str, Setting] = {}
        self._rested_s: dict[str, float] = {}
        self._fault: Fault | None = None
        self._late_bettor: str | None = None

    def build(
        self,
        order: list[int],
        pile: int,
        fault_chance: float,
        late_bet_chance: float,
        linger_s: float,
        start_s: float,
    ) -> StagedRound:
        """Play the round from this pile of the shuffled set, whose tiles are in this order."""
        simulator = self._simulator
        dice_and_chips = self._dice_and_chips
        if self._rng.random() < late_bet_chance:
            self._late_bettor = pick(self._rng, self._players)

        if pile == 0:
            self._shuffle(order)
        if self._rules.stake_time == "before_dice":
            dice_and_chips.place_stakes(self._players)
        dice_and_chips.throw_dice(self._dealer)
        pile_start = pile * len(order) // self._rules.piles
        self._deal(order[pile_start:])
        wanted_fault = pick(self._rng, FAULTS) if self._rng.random() < fault_chance else None
        self._spoil_deal(wanted_fault)
        self._set_hands()
        if self._rules.stake_time == "after_setting":
            dice_and_chips.place_stakes(self._players)

        if self._rules.showing == "by_hand":
            self._show_by_hand()
        else:
            self._show_bank_first()
        shown_s = max(self._rested_s.values()) + REACH_S
        self._disturb_shown_tiles(wanted_fault)
        simulator.wait(0.8 + linger_s, 1.6 + linger_s)

        dice_and_chips.collect_all_stakes(self._dealer)
        for seat in self._rng.permutation(list(self._held)).tolist():
            self._sweep(seat, self._rng.uniform(0.1, 0.5))
        simulator.wait(0.7, 1.0)
        return StagedRound(
            banker=self._banker,
            settings=self._settings,
            rested_s=self._rested_s,
            fault=self._fault,
            start_s=start_s,
            shown_s=shown_s,
            duration_s=simulator.now_s,
            faces=self._faces,
            tiles=simulator.pieces[: len(FULL_SET)],
            arms=simulator.arms,
            props=dice_and_chips.props,
            dice=dice_and_chips.dice,
            late_bettor=self._late_bettor,
        )

    def _is_house(self, seat: str) -> bool:
        return seat == self._banker and self._house_banks

    def _shuffle(self, order: list[int]) -> None:
        """Mix the tiles, with a few turning face up, and build a row of stacks from them."""
        simulator = self._simulator
        for _ in range(2):
            scattered = simulator.scattered_poses(len(FULL_SET))
            mixed = [pose._replace(face_up=self._rng.random() < 0.04) for pose in scattered]
            simulator.carry(order, mixed, 0.3, self._dealer)
        size = self._rules.tiles_each
        stacks = []
        for first in range(0, len(order), size):
            gap = 2 if first >= len(order) // 2 else 0  # between the row's two halves
            x = (first - 14 + gap) / size * 1.02
            stacks += simulator.stack_poses(Pose(x, 0), size)
        simulator.carry(order, stacks, 0.4, self._dealer)

    def _deal(self, order: list[int]) -> None:
        simulator = self._simulator
        size = self._rules.tiles_each
        if self._rules.empty_seats == "skipped":
            others = self._players
        else:
            others = [seat for seat in self._places if seat != self._banker]
        for number, seat in enumerate([self._banker, *others]):
            tiles = order[number * size : (number + 1) * size]
            self._held[seat] = tiles
            if self._is_house(seat):
                # The house's tiles go to box 1, and from there to the tray.
                self._deal_stack(tiles, "1")
                simulator.wait(0.3, 0.8)
            self._deal_stack(tiles, seat)
            simulator.wait(-0.45, -0.3)
        simulator.wait(0.5, 0.8)

    def _deal_stack(self, tiles: list[int], seat: str) -> None:
        stack = self._simulator.stack_poses(self._places[seat], self._rules.tiles_each)
        self._simulator.carry(tiles, stack, 0.3, self._dealer)

    def _spoil_deal(self, wanted_fault: Fault | None) -> None:
        """Stage a fault of the deal, if one is wanted, in the last player's tiles."""
        tiles = self._held[self._players[-1]]
        if wanted_fault == "wrong_count":
            lost = tiles.pop()
            self._simulator.glide([lost], [self._discard_poses[lost]], 0.3)
            self._fault = wanted_fault
        elif wanted_fault == "impossible_tile":
            others = [self._banker, *self._players[:-1]]
            dealt = [self._faces[tile] for seat in others for tile in self._held[seat]]
            used_up = [face for face in dealt if dealt.count(face) == FULL_SET.count(face)]
            if used_up:
                self._faces[tiles[0]] = used_up[0]
                self._fault = wanted_fault

    def _set_hands(self) -> None:
        """Have the players look at their tiles and lay them face down, all at about one time."""
        simulator = self._simulator
        began_s = simulator.now_s
        ends_s = []
        for seat in (self._banker, *self._players):
            self._choose_setting(seat)
            if self._is_house(seat):
                continue
            simulator.now_s = began_s + self._rng.uniform(0, 0.8)
            self._look_at_tiles(seat)
            self._lay_face_down(seat)
            ends_s.append(simulator.now_s)
        simulator.now_s = max(ends_s)
        if self._house_banks:
            empty_seats = [seat for seat in self._held if seat not in self._settings]
            for seat in empty_seats:
                self._sweep(seat, 0.3)
                simulator.wait(-0.5, -0.4)
        simulator.wait(0.6, 1.0)

    def _choose_setting(self, seat: str) -> None:
        """Order a seat's tiles into groups, the high one first. Only the house does it by rule."""
        tiles: list[int] = self._rng.permutation(self._held[seat]).tolist()
        if self._is_house(seat):
            tiles = self._order_by_house_way(tiles)
        poses = self._simulator.group_poses(self._places[seat], self._rules.hands_each)
        self._shown_poses[seat] = poses[: len(tiles)]

        pairs = zip(tiles[::2], tiles[1::2], strict=False)
        hands = [Hand(self._faces[one], self._faces[other]) for one, other in pairs]
        self._settings[seat] = sort_high_first(self._rules, hands)
        if hands and self._settings[seat][0] != hands[0]:
            tiles = tiles[2:] + tiles[:2]
        self._held[seat] = tiles

    def _order_by_house_way(self, tiles: list[int]) -> list[int]:
        deal = as_deal(self._faces[tile] for tile in tiles)
        way = load_house_way(self._rules)[deal].way
        remaining = list(tiles)
        ordered = []
        for face in tiles_of(way.setting):
            tile = next(tile for tile in remaining if self._faces[tile] == face)
            remaining.remove(tile)
            ordered.append(tile)
        return ordered

    def _look_at_tiles(self, seat: str) -> None:
        """Lift a seat's tiles out of sight, or now and then to where the camera catches them."""
        simulator = self._simulator
        rng = self._rng
        place = self._places[seat]
        is_seen = rng.random() < 0.15
        lifted = place.shifted(0, 1.5 if is_seen else 5)
        lifted = lifted._replace(level=3, face_up=is_seen, in_sight=is_seen)
        row = simulator.row_poses(lifted, len(self._held[seat]))
        tiles = rng.permutation(self._held[seat]).tolist()
        simulator.carry(tiles, row, 0.25, place)
        for _ in range(3):
            across, along = rng.normal(0, 0.15, 2).tolist()
            swayed = [pose.shifted(across, along) for pose in simulator.poses(tiles)]
            simulator.glide(tiles, swayed, rng.uniform(0.1, 0.3))

    def _lay_face_down(self, seat: str) -> None:
        poses = self._shown_poses[seat]
        if self._house_banks and self._rng.random() < 0.3:
            # Each group is a stack of two.
            poses = [poses[n - n % 2]._replace(level=n % 2) for n in range(len(poses))]
        self._simulator.carry(self._held[seat], poses, 0.3, self._places[seat])

    def _show_by_hand(self) -> None:
        """Show every seat's high group, with the banker's last, and then every low group."""
        simulator = self._simulator
        seats = [*self._players, self._banker]
        for seat in seats:
            if len(self._held[seat]) == 4 and self._rng.random() < 0.1:
                # The low group will be laid against the high one, which only history tells apart.
                row = simulator.row_poses(self._places[seat], 4)
                self._shown_poses[seat] = row
                apart = [pose.shifted(2, 0) for pose in row[2:]]
                simulator.carry(self._held[seat], row[:2] + apart, 0.2, self._places[seat])
        for first in range(0, self._rules.tiles_each, 2):
            for seat in seats:
                if seat == self._banker and first == 0:
                    self._bet_late()
                self._show(seat, slice(first, first + 2), self._places[seat])
                simulator.wait(-0.2, 0.3)
            simulator.wait(0.5, 1.0)

    def _show_bank_first(self) -> None:
        """Have the dealer show the bank's tiles, and then each player's in turn."""
        simulator = self._simulator
        rng = self._rng
        # The dealer turns the house's tiles up in any order and shape, and only then sets them.
        if rng.random() < 0.6:
            unset = simulator.row_poses(self._dealer, 4)
        else:
            unset = simulator.group_poses(self._dealer, 2)
        simulator.turn_up(rng.permutation(self._held[self._banker]).tolist(), unset, self._dealer)
        simulator.wait(0.5, 1.5)
        self._show(self._banker, slice(None), self._dealer)
        simulator.wait(0.4, 1.0)
        self._bet_late()
        for seat in self._players:
            parts = [slice(None)] if rng.random() < 0.6 else [slice(2), slice(2, None)]
            for part in parts:
                self._show(seat, part, self._dealer)
            simulator.wait(0.8, 1.5)
            # The last two seats stay on the table, for a fault to be staged on.
            if not self._wins(seat) and seat not in self._players[-2:]:
                self._dice_and_chips.collect_stake(seat, self._dealer)
                self._sweep(seat, 0.4)

    def _wins(self, seat: str) -> bool:
        setting = self._settings[seat]
        if len(setting) != 2:
            return False
        return judge(self._rules, setting, self._settings[self._banker]).outcome == "win"

    def _bet_late(self) -> None:
        if self._late_bettor:
            self._simulator.wait(0.5, 1.0)
            self._dice_and_chips.bet_late(self._late_bettor)

    def _show(self, seat: str, part: slice, by: Pose) -> None:
        """Turn up a part of a seat's tiles, now and then one at a time."""
        tiles = self._held[seat][part]
        poses = self._shown_poses[seat][part]
        if not tiles:
            return
        if len(tiles) == 2 and self._rng.random() < 0.2:
            self._simulator.turn_up(tiles[:1], poses[:1], by)
            self._simulator.turn_up(tiles[1:], poses[1:], by)
        else:
            self._simulator.turn_up(tiles, poses, by)
        self._rested_s[seat] = self._simulator.now_s - REACH_S

    def _disturb_shown_tiles(self, wanted_fault: Fault | None) -> None:
        """Perhaps cover, slide or line up a seat's tiles, harmlessly. Then stage any swap."""
        simulator = self._simulator
        rng = self._rng
        simulator.wait(0.6, 0.9)
        on_table = [seat for seat in self._settings if seat in self._held]
        seat = pick(rng, on_table)
        tiles = self._held[seat]
        place = self._places[seat]
        if rng.random() < 0.2:
            simulator.cover(tiles, pick(rng, [0.5, 1.5, 5.0], [3, 2, 1]), place)
        if rng.random() < 0.3:
            x, y = rng.uniform(-0.6, 0.6, 2).tolist()
            slid = [pose._replace(x=pose.x + x, y=pose.y + y) for pose in simulator.poses(tiles)]
            simulator.carry(tiles, slid, 0.4, self._dealer)
        elif rng.random() < 0.15:
            simulator.turn_up(tiles, simulator.row_poses(place, len(tiles)), self._dealer)

        players = [seat for seat in on_table if seat != self._banker]
        if wanted_fault == "reset":
            self._swap_within_seat(players[-1])
        elif wanted_fault == "moved" and len(players) >= 2:
            self._swap_between_seats(players[-2], players[-1])
        if self._fault:
            simulator.wait(3.0, 3.5)

    def _swap_within_seat(self, seat: str) -> None:
        """Swap a tile of each shown group, if the seat has four different faces."""
        tiles = self._held[seat]
        if len(tiles) != 4:
            return
        poses = self._simulator.group_poses(self._places[seat], 2)
        if len({self._faces[tile] for tile in tiles}) == 4:
            swapped = [tiles[2], tiles[1], tiles[0], tiles[3]]
            self._simulator.turn_up(swapped, poses, self._places[seat])
            self._fault = "reset"

    def _swap_between_seats(self, seat: str, other_seat: str) -> None:
        """Swap the first shown tiles of two seats, if their faces differ."""
        tile = self._held[seat][0]
        other_tile = self._held[other_seat][0]
        if self._faces[tile] == self._faces[other_tile]:
            return
        poses = self._simulator.poses([other_tile, tile])
        self._simulator.carry([tile, other_tile], poses, 0.5, self._dealer)
        self._held[seat][0] = other_tile
        self._held[other_seat][0] = tile
        self._fault = "moved"

    def _sweep(self, seat: str, seconds: float) -> None:
        """Move a seat's tiles to the middle, where shown ones often stay face up."""
        tiles = self._held.pop(seat)
        face_up = self._simulator.poses(tiles)[0].face_up and self._rng.random() < 0.7
        poses = [self._discard_pose(tile)._replace(face_up=face_up) for tile in tiles]
        self._simulator.carry(tiles, poses, seconds, self._dealer)
        self._simulator.wait(-0.35, -0.1)

    def _discard_pose(self, tile: int) -> Pose:
        """Return a tile's place in the middle, clear of any pile still to play and of the spots."""
        pose = self._discard_poses[tile]
        pose = pose._replace(y=pose.y + (2 if pose.y > 0 else -2))
        for spot in self._spots:
            if math.dist(spot.xy, pose.xy) < _MIN_SPOT_DISTANCE_WIDTHS:
                return pose._replace(x=spot.x + math.copysign(_SPOT_DETOUR_WIDTHS, pose.x - spot.x))
        return pose
