"""After the verdicts: meddling with the shown tiles, and getting them out of the way."""

import math

from paigow.datasets.simulate.untidy.dealing import Deal, DealtHand, first_of_pile
from paigow.datasets.simulate.untidy.seating import RoundPlan
from paigow.datasets.simulate.untidy.setting import find_push, translated
from paigow.datasets.simulate.untidy.stage import Stage, facing
from paigow.rules.tiles import FULL_SET

_MIN_MEDDLING_DELAY_S = 3.0  # from the last hand's coming to rest
_MIN_CLEAR_VIEW_S = 1.8  # on top of the usual wait, for an arm may have lain on the tiles

# Along a seat: where a first pile is left, and where the second is then played.
_LEFT_PILE_WIDTHS = 2.2
_SECOND_PILE_WIDTHS = -1.6


def meddle(stage: Stage, deal: Deal) -> None:
    """Perhaps move or turn tiles that have been judged. None of it changes a verdict."""
    hands = stage.shuffled(deal.on_table(deal.hands))
    face_up = [hand for hand in hands if _is_face_up(stage, hand)]
    if face_up:
        _disturb_shown_hands(stage, deal, face_up)
    _turn_up_unplayed_tiles(stage, deal)


def _disturb_shown_hands(stage: Stage, deal: Deal, face_up: list[DealtHand]) -> None:
    hand = face_up[0]
    faces = {FULL_SET[tile] for tile in hand.tiles}
    if len(faces) == 4 and stage.does("regrouped_after_verdict"):
        _let_verdicts_stand(stage, deal)
        stage.turn_up(hand.regrouped, hand.poses_in(stage, "apart"), hand.place)
        deal.tampered_seats.add(hand.seat)
        stage.wait(1.5, 3.0)
    elif len(face_up) > 1 and stage.would("swapped_after_verdict"):
        _swap(stage, deal, hand, face_up[1])
    elif stage.does("slid_after_verdict"):
        _let_verdicts_stand(stage, deal)
        push = find_push(stage, hand) or (0.0, 0.3)
        stage.carry(hand.tiles, translated(stage.poses(hand.tiles), push), 0.5, stage.dealer)
        stage.wait(1.0, 2.0)
    elif len(hand.tiles) == 4 and stage.does("closed_up_after_verdict"):
        _let_verdicts_stand(stage, deal)
        stage.turn_up(hand.tiles, hand.poses_in(stage, "even_row"), hand.place)
        stage.wait(1.0, 2.0)
    elif stage.does("shown_again_after_verdict"):
        _show_again(stage, deal, face_up)


def clear_table(stage: Stage, deal: Deal, following: RoundPlan) -> None:
    """Sweep the round's tiles, or leave them wherever the next round can do without the room."""
    shown = deal.on_table(deal.hands)
    if stage.does("turned_down_before_sweep"):
        for hand in stage.together(shown, 0.4):
            stage.turn_down(hand.tiles, hand.place)
        stage.wait(0.2, 1.2)
    _maybe_park(stage, deal, following)

    is_first_pile = following.pile > 1
    if is_first_pile and stage.does("first_pile_left_face_up"):
        _leave_at_seats(stage, deal, face_up=True)
    elif is_first_pile and stage.does("first_pile_left_face_down"):
        _leave_at_seats(stage, deal, face_up=False)

    left = stage.shuffled(deal.on_table([*deal.hands, *deal.folded, *deal.dead]))
    face_up = any(_is_face_up(stage, hand) for hand in left) and stage.does("discards_face_up")
    for hand in stage.in_turn(left, 0.1, 0.3):
        deal.sweep(stage, hand, face_up=face_up and _is_face_up(stage, hand))
    _scatter_discards(stage, deal, is_first_pile)
    stage.wait(0.4, 0.9)


def _is_face_up(stage: Stage, hand: DealtHand) -> bool:
    return all(pose.face_up for pose in stage.poses(hand.tiles))


def _let_verdicts_stand(stage: Stage, deal: Deal) -> None:
    met_s = max(hand.rested_s for hand in deal.hands)
    stage.now_s = max(stage.now_s + _MIN_CLEAR_VIEW_S, met_s + _MIN_MEDDLING_DELAY_S)


def _swap(stage: Stage, deal: Deal, hand: DealtHand, other: DealtHand) -> None:
    """Swap one tile between two seats, unless the two look alike."""
    tiles = [hand.tiles[0], other.tiles[0]]
    if FULL_SET[tiles[0]] == FULL_SET[tiles[1]]:
        return
    stage.note("swapped_after_verdict")
    _let_verdicts_stand(stage, deal)
    stage.carry(tiles, stage.poses(tiles[::-1]), 0.5, stage.dealer)
    other.tiles[0], hand.tiles[0] = tiles
    deal.tampered_seats |= {hand.seat, other.seat}
    stage.wait(1.5, 3.0)


def _show_again(stage: Stage, deal: Deal, hands: list[DealtHand]) -> None:
    """Turn the hands down, and up again for someone who missed them."""
    _let_verdicts_stand(stage, deal)
    for hand in stage.together(hands, 0.4):
        stage.turn_down(hand.tiles, hand.place)
    stage.wait(1.0, 2.5)
    for hand in stage.together(hands, 0.8):
        stage.turn_up(hand.tiles, stage.poses(hand.tiles), hand.place)
    stage.wait(1.5, 2.5)


def _turn_up_unplayed_tiles(stage: Stage, deal: Deal) -> None:
    """Perhaps look at a dead hand, or at the stock that nobody was dealt."""
    rules = stage.rules
    dead = deal.on_table(deal.dead)
    has_plain_end = rules.showing == "by_hand" and stage.leanings.always_shows_in_order
    if dead and has_plain_end and stage.does("dead_hand_turned_up"):
        _let_verdicts_stand(stage, deal)
        poses = dead[0].poses_in(stage, stage.random.choice(("apart", "even_row")))
        stage.turn_up(dead[0].tiles, poses, stage.dealer)
        stage.wait(1.5, 3.0)

    dealt_count = len(deal.plan.dealt_seats) * rules.tiles_each
    rest = stage.stock[first_of_pile(stage, deal.plan.pile) + dealt_count :]
    if rest and deal.plan.pile == rules.piles and stage.does("stock_turned_up"):
        stage.discard(rest, face_up=True)
        stage.wait(1.0, 2.0)


def _maybe_park(stage: Stage, deal: Deal, following: RoundPlan) -> None:
    """Perhaps move a played hand, face up, to a seat that has no tiles now or in the next round."""
    busy = deal.plan.dealt_seats + (following.dealt_seats if following.pile > 1 else [])
    empty = [seat for seat in stage.places if seat not in busy]
    if not empty or not stage.would("hand_parked_at_empty_seat"):
        return
    hand = stage.random.choice(deal.on_table(deal.hands))
    hand.place = stage.places[stage.random.choice(empty)]
    poses = hand.poses_in(stage, "apart")
    if stage.has_room(hand.tiles, poses):
        stage.note("hand_parked_at_empty_seat")
        stage.carry(hand.tiles, facing(poses, up=True), 0.5, stage.dealer)
        deal.swept.append(hand)
        stage.wait(0.3, 2.0)


def _leave_at_seats(stage: Stage, deal: Deal, *, face_up: bool) -> None:
    """Move each shown hand to the back or the front of its outline."""
    side = stage.random.choice([1, 1, -1])
    for hand in stage.together(deal.on_table(deal.hands), 0.6):
        hand.place = stage.places[hand.seat].shifted(0, side * _LEFT_PILE_WIDTHS)
        poses = hand.poses_in(stage, stage.random.choice(("apart", "even_row")))
        stage.carry(hand.tiles, facing(poses, up=face_up), 0.4, hand.place)
        stage.hand_offsets[hand.seat] = side * _SECOND_PILE_WIDTHS
        deal.swept.append(hand)


def _scatter_discards(stage: Stage, deal: Deal, is_first_pile: bool) -> None:
    """Perhaps let some of the discards end up face up near the outlines, or in one."""
    random = stage.random
    in_middle = [hand for hand in deal.hands if hand.tiles[0] in stage.discards]
    if not in_middle:
        return
    hand = random.choice(in_middle)
    if not is_first_pile and stage.would("discards_into_outline"):
        hand.place = random.choice(list(stage.places.values()))
        poses = hand.poses_in(stage, random.choice(("apart", "even_row")))
        if stage.has_room(hand.tiles, poses):
            stage.note("discards_into_outline")
            stage.turn_up(hand.tiles, poses, stage.dealer)
            stage.wait(0.8, 2.5)
    elif stage.would("discards_near_outlines"):
        place = random.choice(list(stage.places.values()))
        for tile in stage.together(hand.tiles, 0.2):
            # In a near corner or just outside, where the next hand and the marker will not lie.
            corner = random.choice([-1, 1]) * random.uniform(5.6, 6.6), random.uniform(-3.4, -2.7)
            outside = random.uniform(-6, 6), random.uniform(-6.0, -5.3)
            pose = place.shifted(*random.choice([corner, outside]), random.uniform(0, math.tau))
            if stage.has_room([tile], [pose]):
                stage.note("discards_near_outlines")
                stage.turn_up([tile], [pose], stage.dealer)
