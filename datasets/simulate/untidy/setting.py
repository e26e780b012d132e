"""From the deal to the showing: looking at tiles, setting them, and pushing them out."""

import math

from paigow.datasets.simulate.trajectories import Pose
from paigow.datasets.simulate.untidy.dealing import Deal, DealtHand
from paigow.datasets.simulate.untidy.stage import Stage, distance_outside
from paigow.rules.hands import tiles_of
from paigow.rules.strategy.house_way import load_house_way
from paigow.rules.strategy.ways import as_deal
from paigow.rules.tiles import FULL_SET
from paigow.rules.verdicts import sort_high_first

# How long a look lies between the two arms. Turning the tiles adds about 0.7 s.
_MAX_LOOK_S = 3.0
_MAX_LOOK_BY_MANY_S = 1.6

# A pushed hand keeps out of the stock and the discards, of other outlines and of the frame's edge.
_PUSH_TRIES = 6
_MIDDLE_HALF_X_WIDTHS = 12.0
_MIDDLE_HALF_Y_WIDTHS = 5.8
_OTHER_SEAT_MARGIN_WIDTHS = 1.5
_FRAME_MARGIN_WIDTHS = 3.0


def set_hands(stage: Stage, deal: Deal) -> None:
    """Have every seat set its tiles, and leave the table ready for the showing."""
    if stage.does("shown_all_at_once"):
        deal.style = "shown_all_at_once"
    elif stage.does("shown_in_any_order"):
        deal.style = "shown_in_any_order"
    _leave_hands_to_dealer(stage, deal)
    for hand in deal.hands:
        _choose_groups(stage, deal, hand)
        _choose_shape(stage, deal, hand)

    lookers = _choose_lookers(stage, deal)
    if deal.banker not in lookers:
        _choose_open_player(stage, deal)
    are_many = 2 * sum(hand in lookers or hand.is_open for hand in deal.hands) >= len(deal.hands)
    for hand in stage.together(deal.hands, 0.7):
        if hand in lookers or hand.is_open:
            _look_on_table(stage, hand, _MAX_LOOK_BY_MANY_S if are_many else _MAX_LOOK_S)
        elif not hand.is_unset and stage.does("tiles_lifted_out_of_sight"):
            _lift(stage, hand)
        _lay(stage, hand)

    _fold(stage, deal, lookers)
    if deal.dead and stage.does("dead_hand_collected"):
        for hand in stage.in_turn(deal.dead, 0.1, 0.2):
            deal.sweep(stage, hand, face_up=False)
    _push_hands(stage, deal)
    stage.wait(0.5, 0.9)
    if stage.does("long_wait_before_showing"):
        stage.wait(8.0, 25.0)
    stage.maybe_drop_recording(max_s=8.0)


def _leave_hands_to_dealer(stage: Stage, deal: Deal) -> None:
    if stage.rules.showing != "banker_first" or stage.rules.hands_each == 1:
        return
    house = next((hand for hand in deal.hands if hand.seat == deal.plan.house), None)
    if house and stage.does("dealer_sets_house_in_the_open"):
        house.is_unset = True
    others = [hand for hand in deal.players if hand is not house]
    if not others:
        return
    hand = stage.random.choice(others)
    if house is deal.banker and stage.does("dealer_sets_open_hand"):
        hand.is_unset = hand.is_open = True
    elif stage.does("dealer_sets_closed_hand"):
        hand.is_unset = True


def _choose_groups(stage: Stage, deal: Deal, hand: DealtHand) -> None:
    """Order a hand's tiles into groups, the high one first. Only the dealer does it by rule."""
    rules = stage.rules
    remaining = stage.shuffled(hand.tiles)
    hand.tiles = list(remaining)
    setting = hand.setting
    if hand.is_unset or hand.seat == deal.plan.house:
        setting = load_house_way(rules)[as_deal(tiles_of(setting))].way.setting
    hand.tiles = []
    for group in sort_high_first(rules, setting):
        for face in stage.shuffled(group.tiles):
            tile = next(tile for tile in remaining if FULL_SET[tile] == face)
            remaining.remove(tile)
            hand.tiles.append(tile)


def _choose_shape(stage: Stage, deal: Deal, hand: DealtHand) -> None:
    """Choose how a hand will lie, and whether its groups will be shown one after the other."""
    if len(hand.tiles) == 4 and not hand.is_unset:
        if deal.style == "shown_in_order" and stage.rules.showing == "by_hand":
            hand.shows_by_group = True
        elif deal.style != "shown_all_at_once":
            hand.shows_by_group = stage.random.random() < 0.4
        has_depth = hand.seat not in stage.hand_offsets
        if hand.shows_by_group and stage.does("even_row"):
            hand.shape = "even_row"
        elif hand.shows_by_group and has_depth and stage.does("slack_block"):
            hand.shape = "slack_block"
        elif not hand.shows_by_group and stage.does("even_row_shown_at_once"):
            hand.shape = "even_row"
            deal.doubtful_seats.add(hand.seat)
        elif stage.does("t_shape"):
            hand.shape = "t_shape"
    hand.poses = hand.poses_in(stage, hand.shape)
    if hand.seat in deal.doubtful_seats and stage.random.random() < 0.3:
        hand.poses = stage.shuffled(hand.poses)


def _choose_lookers(stage: Stage, deal: Deal) -> list[DealtHand]:
    players = stage.shuffled(hand for hand in deal.players if not hand.is_unset)
    lookers = []
    if len(players) > 1 and stage.does("several_look"):
        lookers = players[: stage.random.randint(2, len(players))]
    elif players and stage.does("player_looks"):
        lookers = players[:1]
    # A hand that stays open would seem to meet the banker's.
    may_look = not deal.banker.is_unset and not any(hand.is_open for hand in deal.players)
    if may_look and stage.does("banker_looks"):
        lookers.append(deal.banker)
    return lookers


def _choose_open_player(stage: Stage, deal: Deal) -> None:
    """Perhaps have a player set face up, and leave the tiles so."""
    plain = [hand for hand in deal.players if hand.shape in ("apart", "t_shape")]
    if stage.rules.showing == "by_hand" and plain and stage.does("player_sets_in_the_open"):
        stage.random.choice(plain).is_open = True


def _look_on_table(stage: Stage, hand: DealtHand, max_s: float) -> None:
    """Lay a hand face up, often not as it will be set."""
    is_other_way = hand.is_unset or (len(hand.tiles) == 4 and stage.does("sets_again_after_look"))
    tiles = hand.regrouped if is_other_way else hand.tiles
    poses = hand.poses_in(stage, stage.random.choice(("apart", "apart", "even_row")))
    stage.turn_up(tiles, poses, hand.place)
    stage.wait(0.3, max_s)


def _lift(stage: Stage, hand: DealtHand) -> None:
    lifted = hand.place.shifted(0, 5)._replace(level=3, in_sight=False)
    stage.carry(hand.tiles, stage.row_poses(lifted, len(hand.tiles)), 0.25, hand.place)
    stage.wait(0.1, 0.8)


def _lay(stage: Stage, hand: DealtHand) -> None:
    """Lay a hand as it will wait for the showing."""
    if hand.is_unset:
        if not hand.is_open and stage.random.random() < 0.5:
            row = hand.poses_in(stage, "even_row")
            stage.carry(stage.shuffled(hand.tiles), row, 0.3, hand.place)
    elif hand.is_open:
        stage.turn_up(hand.tiles, hand.poses, hand.place)
        hand.rested_s = stage.rested_s
    elif stage.does("groups_stacked"):
        stacks = [hand.poses[n - n % 2]._replace(level=n % 2) for n in range(len(hand.tiles))]
        stage.carry(hand.tiles, stacks, 0.3, hand.place)
    else:
        if stage.does("fidgets_face_down"):
            stage.carry(hand.regrouped, hand.poses_in(stage, "apart"), 0.3, hand.place)
            stage.wait(0.3, 1.0)
        stage.carry(hand.tiles, hand.poses, 0.3, hand.place)


def _fold(stage: Stage, deal: Deal, lookers: list[DealtHand]) -> None:
    """Perhaps have a player give up, whose tiles then stay down or are thrown in."""
    closed = [hand for hand in deal.players if not hand.is_open and hand.seat != deal.plan.house]
    if deal.banker in lookers:
        closed = [hand for hand in closed if hand not in lookers]
    if len(deal.players) > 1 and closed and stage.does("player_folds"):
        hand = stage.random.choice(closed)
        deal.players.remove(hand)
        deal.folded.append(hand)
        if stage.random.random() < 0.5:
            deal.sweep(stage, hand, face_up=False)


def _push_hands(stage: Stage, deal: Deal) -> None:
    """Perhaps push some or all of the hands across or past their outlines."""
    habits = ["pushed_by_sliding", "pushed_under_an_arm"]
    habit = next((habit for habit in stage.shuffled(habits) if stage.would(habit)), None)
    if habit is None:
        return
    hands = stage.shuffled(hand for hand in deal.hands if not hand.is_unset and not hand.is_open)
    count = stage.random.choice([1, 2, len(hands)])
    stage.wait(0.3, 0.6)
    for hand in stage.together(hands[:count], 0.5):
        push = find_push(stage, hand)
        if push is None:
            continue
        stage.note(habit)
        pushed = translated(stage.poses(hand.tiles), push)
        if habit == "pushed_by_sliding":
            stage.glide(hand.tiles, pushed, stage.random.uniform(0.6, 1.1))
        else:
            stage.carry(hand.tiles, pushed, stage.random.uniform(0.3, 0.6), hand.place)
        hand.poses = translated(hand.poses, push)
        (hand.place,) = translated([hand.place], push)


def translated(poses: list[Pose], by_xy: tuple[float, float]) -> list[Pose]:
    """Return the poses moved by this much on the table."""
    return [pose._replace(x=pose.x + by_xy[0], y=pose.y + by_xy[1]) for pose in poses]


def find_push(stage: Stage, hand: DealtHand) -> tuple[float, float] | None:
    """Return a move roughly toward the middle for which a hand has room, if one is found."""
    inward = math.atan2(-hand.place.y, -hand.place.x)
    # The hand may yet be laid in another shape, so it claims the whole width.
    claim = [*hand.poses, hand.place.shifted(-3, 0), hand.place.shifted(3, 0)]
    for _ in range(_PUSH_TRIES):
        direction = inward + stage.random.gauss(0, 0.5)
        distance = stage.random.uniform(3.0, 8.0)
        push = distance * math.cos(direction), distance * math.sin(direction)
        poses = translated(claim, push)
        is_allowed = all(_may_lie_at(stage, hand.seat, pose) for pose in poses)
        if is_allowed and stage.has_room(hand.tiles, poses):
            return push
    return None


def _may_lie_at(stage: Stage, seat: str, pose: Pose) -> bool:
    if abs(pose.x) < _MIDDLE_HALF_X_WIDTHS and abs(pose.y) < _MIDDLE_HALF_Y_WIDTHS:
        return False
    others = [place for other, place in stage.places.items() if other != seat]
    if any(distance_outside(place, *pose.xy) < _OTHER_SEAT_MARGIN_WIDTHS for place in others):
        return False
    camera = stage.table.camera
    margin_px = _FRAME_MARGIN_WIDTHS * camera.tile_px
    x, y = camera.project([pose.xy])[0].tolist()
    width, height = camera.size_wh
    return bool(margin_px < x < width - margin_px and margin_px < y < height - margin_px)
