"""Deals a round, and holds what the later steps need to know of each hand."""

from dataclasses import dataclass, field

from paigow.datasets.simulate.trajectories import Pose
from paigow.datasets.simulate.untidy.seating import RoundPlan
from paigow.datasets.simulate.untidy.shapes import Shape, shape_poses
from paigow.datasets.simulate.untidy.shuffling import shuffle_set, stack_stock
from paigow.datasets.simulate.untidy.stage import TILES, Stage
from paigow.rules import Hand
from paigow.rules.hands import Setting
from paigow.rules.tiles import FULL_SET


@dataclass(slots=True, eq=False)
class DealtHand:
    """One seat's tiles, from the deal to the sweep."""

    seat: str
    tiles: list[int]  # once they are set, group by group with the high one first
    place: Pose  # about which they lie
    shape: Shape = "apart"
    poses: list[Pose] = field(default_factory=list)  # where they will lie when shown
    shows_by_group: bool = False
    is_unset: bool = False  # it is left for the dealer to set in the open
    is_open: bool = False  # it was laid face up before its turn
    rested_s: float = 0.0

    @property
    def setting(self) -> Setting:
        faces = [FULL_SET[tile] for tile in self.tiles]
        return tuple(Hand(*faces[first : first + 2]) for first in range(0, len(faces), 2))

    @property
    def regrouped(self) -> list[int]:
        """The tiles with one of each group swapped. Two tiles stay as they are."""
        return self.tiles[::2] + self.tiles[1::2]

    def poses_in(self, stage: Stage, shape: Shape) -> list[Pose]:
        """Return fresh poses for the tiles in this shape."""
        length = stage.table.make.length
        return shape_poses(stage.random, shape, self.place, len(self.tiles), length)


@dataclass(slots=True)
class Deal:
    """The hands of the round in play."""

    plan: RoundPlan
    start_s: float
    banker: DealtHand
    players: list[DealtHand]  # those who will show, in dealing order
    dead: list[DealtHand]
    folded: list[DealtHand] = field(default_factory=list)
    swept: list[DealtHand] = field(default_factory=list)
    style: str = "shown_in_order"
    doubtful_seats: set[str] = field(default_factory=set)
    tampered_seats: set[str] = field(default_factory=set)

    @property
    def hands(self) -> list[DealtHand]:
        """The hands that are shown, with the banker's last."""
        return [*self.players, self.banker]

    def on_table(self, hands: list[DealtHand]) -> list[DealtHand]:
        """Return those of these hands that have not been swept."""
        return [hand for hand in hands if hand not in self.swept]

    def sweep(self, stage: Stage, hand: DealtHand, *, face_up: bool) -> None:
        """Sweep one hand to the middle."""
        stage.discard(hand.tiles, face_up=face_up)
        self.swept.append(hand)


def deal_round(stage: Stage, plan: RoundPlan) -> Deal:
    """Deal a stack to each seat of the plan, after any misdeal."""
    if "misdeal" in plan.habits:
        _misdeal(stage, plan)
    start_s = stage.now_s
    hands = _deal_stacks(stage, plan, len(plan.dealt_seats))
    if stage.does("tile_exposed_in_deal"):
        hand = hands[stage.random.choice(plan.dealt_seats)]
        _expose_top_tile(stage, hand)
        stage.carry(hand.tiles, stage.stack_poses(hand.place, len(hand.tiles)), 0.2, stage.dealer)
    stage.wait(0.2, 0.5)
    players = [hands[seat] for seat in plan.players]
    dead = [hands[seat] for seat in plan.dead_seats]
    return Deal(plan, start_s, hands[plan.banker], players, dead)


def first_of_pile(stage: Stage, pile: int) -> int:
    """Return the index in the stock at which this pile begins."""
    return (pile - 1) * len(TILES) // stage.rules.piles


def _deal_stacks(stage: Stage, plan: RoundPlan, count: int) -> dict[str, DealtHand]:
    """Deal this many stacks, counterclockwise from wherever the dice would say."""
    random = stage.random
    size = stage.rules.tiles_each
    seats = [seat for seat in stage.places if seat in plan.dealt_seats]
    begin = random.randrange(len(seats))
    first = first_of_pile(stage, plan.pile)
    hands = {}
    for seat in stage.in_turn((seats[begin:] + seats[:begin])[:count], 0.15, 0.3):
        tiles = stage.stock[first : first + size]
        first += size
        along = stage.hand_offsets.get(seat) or random.uniform(-0.6, 0.6)
        place = stage.places[seat].shifted(random.uniform(-0.25, 0.25), along)
        stage.carry(tiles, stage.stack_poses(place, size), 0.3, stage.dealer)
        hands[seat] = DealtHand(seat, tiles, place)
    return hands


def _expose_top_tile(stage: Stage, hand: DealtHand) -> None:
    beside = hand.place.shifted(1.8, 0, stage.random.gauss(0, 0.2))
    stage.turn_up(hand.tiles[-1:], [beside], stage.dealer)
    stage.wait(0.5, 1.5)


def _misdeal(stage: Stage, plan: RoundPlan) -> None:
    """Deal some or all of the stacks, stop, and take them back."""
    random = stage.random
    count = random.choice([len(plan.dealt_seats), random.randint(2, len(plan.dealt_seats))])
    hands = list(_deal_stacks(stage, plan, count).values())
    stage.wait(1.0, 2.0)
    if random.random() < 0.5:
        _expose_top_tile(stage, random.choice(hands))
    else:
        for hand in stage.together(hands, 0.5):
            stage.carry(hand.tiles, hand.poses_in(stage, "apart"), 0.3, hand.place)
        stage.wait(0.5, 1.5)

    if plan.pile == 1:
        shuffle_set(stage, is_opening=False)
    else:
        first = first_of_pile(stage, plan.pile)
        stage.stock[first:] = stage.shuffled(stage.stock[first:])
        stack_stock(stage, first)
    stage.wait(0.5, 1.0)
