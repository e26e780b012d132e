"""Following all the hands together: the order in which they show, and when each is compared."""

from collections.abc import Collection, Mapping
from dataclasses import replace

from paigow.rules.ranking import Tier
from paigow.rules.rulesets import RuleSet
from paigow.table.reasons import Reason
from paigow.table.rounds import thresholds
from paigow.table.rounds.hands import (
    follow_hand,
    is_laid,
    is_replaced,
    lies_as_read,
    read_by_spacing,
)
from paigow.table.rounds.seat_view import SeatView, SeatViews
from paigow.table.rounds.state import NO_HAND, SHOWN_LATE, Basis, Phase, Round, SeatHand

_NOT_COMPARED = Reason("not_compared")


def live_seats(played: Round) -> set[str]:
    """Return the seats that are expected to show. An empty seat may be dealt a dead hand."""
    count = played.count
    live = set(played.shown)
    for seat, hand in played.hands.items():
        is_newly_set = hand.deal == "set" and count.dead_hands.get(seat) != "set"
        if hand.lies != "lost" and (is_newly_set or (hand.deal != "none" and seat in count.played)):
            live.add(seat)
    return live


def seats_with_hands(played: Round) -> set[str]:
    """Return the seats that show a hand, and not some tiles that happen to lie there."""
    count = played.count
    is_deal_expected = count.habit in ("at_once", "in_order") and not played.lapse
    takes_undealt = not is_deal_expected or 2 * len(played.shown) > len(count.steady)
    return {
        seat
        for seat, hand in played.shown.items()
        if hand.is_told or hand.first or hand.deal != "none" or (hand.is_laid and takes_undealt)
    }


def seats_open_together(played: Round) -> set[str]:
    """Return the seats that lay open beside another, even if they have been turned down since."""
    return {seat for seat, hand in played.hands.items() if hand.is_open and hand.met}


def count_final(played: Round) -> int:
    return sum(hand.is_final for hand in played.hands.values())


def is_majority(seats: Collection[str], played: Round) -> bool:
    return len(seats) >= 2 and 2 * len(seats) > len(live_seats(played) | set(seats))


def was_majority(seats: Collection[str], played: Round) -> bool:
    """Once the tiles have gone, the stacks that nobody touched are known to have been dead."""
    live = {s for s in live_seats(played) if played.hand(s).was_set or s in played.shown}
    return len(seats) >= 2 and 2 * len(seats) > len(live | set(seats))


def follow_hands(
    rules: RuleSet, played: Round, views: SeatViews, banker: str, camera_pose: int
) -> Round:
    """Return the round after one more look at every seat. `banker` is the likely one."""
    hands = dict(played.hands)
    is_compared = played.phase == Phase.COMPARED
    for seat, view in views.items():
        before = played.hand(seat)
        if before.camera_pose not in played.trusted_poses and camera_pose in played.trusted_poses:
            before = NO_HAND if not before.is_told else before  # it was read at the wrong seat
        is_new = before == NO_HAND
        if is_new and not view.tiles:
            hands.pop(seat, None)
            continue
        if camera_pose not in played.trusted_poses and before.is_final:
            continue
        if is_compared and is_new and not is_laid(rules, view):
            continue  # tiles that are swept to an empty seat
        if played.is_on_table:
            before = _note_if_taken_away(before, view, has_played=seat in played.count.played)
        hand = _reopen_if_still_being_set(rules, played, before, view)
        hand = follow_hand(rules, hand, view, None if seat == banker else banker)
        if is_compared and _stays_unread(hand, view):
            hand = replace(hand, is_overdue=True)
        if hand.reading is not before.reading or hand.first is not before.first:
            hand = replace(hand, camera_pose=camera_pose)
        hands[seat] = hand
    hands = _note_order(rules, hands, views)
    is_same = hands.keys() == played.hands.keys() and all(
        hand is played.hands[seat] or hand == played.hands[seat] for seat, hand in hands.items()
    )
    return played if is_same else replace(played, hands=hands)


def _note_if_taken_away(hand: SeatHand, view: SeatView, *, has_played: bool) -> SeatHand:
    """An unshown stack that goes was a dead hand. One that had been set is missing."""
    if hand.lies != "unshown" or hand.is_told or not view.is_empty:
        return hand
    if view.quiet_s < thresholds.TAKEN_AWAY_S:
        return hand
    return (
        replace(hand, lies="lost")
        if hand.deal == "set" or (has_played and hand.deal != "none")
        else NO_HAND
    )


def _stays_unread(hand: SeatHand, view: SeatView) -> bool:
    is_in_sight = hand.lies == "up" and view.face_up >= 2 and not view.is_covered
    has_lasted = view.time_s - hand.read_s >= thresholds.PATIENCE_S
    return is_in_sight and has_lasted and not hand.is_shown


def _reopen_if_still_being_set(
    rules: RuleSet, played: Round, hand: SeatHand, view: SeatView
) -> SeatHand:
    """A casino's dealer may lay a hand out anew just after opening it, before going on."""
    if rules.showing != "banker_first" or hand.final_s is None or hand.is_told or hand.fault:
        return hand
    delay_s = view.changed_s - hand.final_s
    if hand.is_in_order or not 0 < delay_s <= thresholds.DEALER_SETS_S or not view.is_at_rest:
        return hand
    others = [each for each in played.hands.values() if each is not hand]
    has_gone_on = any((each.open_s or 0) >= (hand.open_s or 0) for each in others)
    if has_gone_on or not live_seats(played) - played.shown.keys() or view.faces != hand.faces:
        return hand
    if read_by_spacing(rules, view).setting in (None, hand.setting):
        return hand
    return replace(hand, final_s=None)


def _note_order(
    rules: RuleSet, hands: dict[str, SeatHand], views: SeatViews
) -> dict[str, SeatHand]:
    """Record, for each hand in sight, how far the others have got. Only what is seen counts."""
    up = {seat for seat, hand in hands.items() if hand.lies == "up" and views[seat].face_up >= 2}
    if not up:
        return hands
    down = {
        seat
        for seat, hand in hands.items()
        if views[seat].only_backs and not views[seat].is_covered and not hand.is_shown
    }
    half = {
        seat
        for seat in up
        if hands[seat].first and not hands[seat].is_open and views[seat].face_up == 2
    }
    clearly_half = {seat for seat in half if views[seat].backs and not views[seat].is_covered}
    opened = {
        seat
        for seat, hand in hands.items()
        if hand.is_open and _is_present(rules, hand, views[seat])
    }
    for seat in up:
        hand = hands[seat]
        if not down <= hand.ahead_of:
            hand = replace(hand, ahead_of=hand.ahead_of | down)
        if hand.first and seat in half and not half - {seat} <= hand.first.beside:
            beside = (hand.first.beside | half) - {seat}
            hand = replace(hand, first=replace(hand.first, beside=frozenset(beside)))
        if hand.is_open and not clearly_half <= hand.open_before:
            hand = replace(hand, open_before=hand.open_before | clearly_half)
        hands[seat] = hand
    for seat in opened:
        if not opened - {seat} <= hands[seat].met:
            hands[seat] = replace(hands[seat], met=(hands[seat].met | opened) - {seat})
    return hands


def _is_present(rules: RuleSet, hand: SeatHand, view: SeatView) -> bool:
    if hand.lies == "down":
        return hand.is_final or hand.is_in_order
    is_there = view.face_up >= 2 or view.is_covered
    return hand.lies == "up" and is_there and not is_replaced(rules, hand, view)


def may_be_strays(rules: RuleSet, played: Round, banker: str) -> bool:
    """Any two tiles look like a hand of two, so such hands must also lie where hands should."""
    if rules.tiles_each != 2 or count_final(played) >= 2:
        return False
    holders = seats_with_hands(played)
    are_few = 2 * len(holders) <= len(played.count.steady) and banker not in holders
    odd = [
        hand
        for hand in played.shown.values()
        if len(hand.reading.tiles) > 2 or (hand.deal == "none" and played.deal == "seen")
    ]
    return are_few or (len(odd) >= 2 and 3 * len(odd) >= len(played.shown))


def compare_hands(
    rules: RuleSet, played: Round, views: SeatViews, banker: str, now_s: float
) -> Round:
    """Make final each hand that is now being compared with the banker's."""
    holders = seats_with_hands(played)
    if len(holders) < 2 or may_be_strays(rules, played, banker):
        return played
    waiting = [
        seat
        for seat, hand in played.shown.items()
        if hand.setting and not hand.is_final and hand.lies != "gone"
        if seat in holders or count_final(played) >= 2
    ]
    # The banker comes last, since a player's hand being compared makes the banker's so too.
    for seat in sorted(waiting, key=lambda seat: seat == banker):
        hand = played.hand(seat)
        if not lies_as_read(hand, views[seat]):
            continue
        if basis := _comparison_basis(rules, played, seat, banker, now_s):
            played = played.with_hand(seat, _make_final(rules, played, seat, basis, now_s))
    return played


def _comparison_basis(
    rules: RuleSet, played: Round, seat: str, banker: str, now_s: float
) -> Basis | None:
    """Return what the hand's groups would rest on, or None while it may only be looked at."""
    hand = played.hand(seat)
    shown = played.shown
    has_waited = now_s - hand.read_s >= thresholds.LOOK_S
    if hand.is_in_order:
        return "seen" if is_majority(shown, played) or has_waited else None
    if played.deal == "unseen" and _are_all_pairs(rules, shown) and not has_waited:
        return None  # so begins a spread
    if rules.showing == "banker_first" and banker in shown:
        return _basis_when_bank_shows_first(played, seat, banker, now_s)
    is_bank_awaited = banker not in shown and played.hand(banker).deal != "none"
    all_show = live_seats(played) <= shown.keys() and not is_bank_awaited
    opened = [each for each, other in shown.items() if other.is_open]
    if banker in shown and banker not in opened:
        return None
    if count_final(played) >= 2 or any(each.is_in_order for each in shown.values()):
        return "seen" if all_show or played.hand(banker).is_final or has_waited else None
    if len(opened) < 2:
        return None
    expects_order = played.count.habit in ("unknown", "in_order") and played.deal != "unseen"
    may_be_a_look = expects_order and rules.hands_each > 1
    if all_show and not may_be_a_look:
        return "seen"
    return "seen" if has_waited and is_majority(opened, played) else None


def _basis_when_bank_shows_first(
    played: Round, seat: str, banker: str, now_s: float
) -> Basis | None:
    hand, bank = played.hand(seat), played.hand(banker)
    if seat == banker:
        others = (each for other, each in played.shown.items() if other != seat)
        return "seen" if any(each.is_final for each in others) else None
    if not bank.is_open:
        return None
    # It lay open before the bank's, or was never set, so the dealer may be about to set it.
    may_be_unset = banker in hand.ahead_of or (hand.deal == "stack" and not hand.first)
    if not may_be_unset or len(hand.reading.tiles) == 2:
        return "seen"
    if live_seats(played) <= played.shown.keys():
        since_s = max(hand.read_s, *(each.open_s or 0 for each in played.shown.values()))
        return "assumed" if now_s - since_s >= thresholds.LOOK_S else None
    wait_s = thresholds.SETTING_S if banker in hand.ahead_of else thresholds.LOOK_S
    return "assumed" if now_s - max(hand.read_s, bank.open_s or 0) >= wait_s else None


def _are_all_pairs(rules: RuleSet, hands: Mapping[str, SeatHand]) -> bool:
    groups = [group for hand in hands.values() for group in hand.setting or ()]
    return all(rules.rank(group).tier >= Tier.PAIR for group in groups)


def _make_final(rules: RuleSet, played: Round, seat: str, basis: Basis, now_s: float) -> SeatHand:
    hand = replace(played.hand(seat), final_s=now_s, groups_basis=basis)
    if rules.showing == "by_hand" and _is_a_dead_hand(played, seat):
        reading = hand.reading.with_doubt(SHOWN_LATE)
        return replace(hand, reading=reading, fault=SHOWN_LATE, is_overdue=True)
    return hand


def _is_a_dead_hand(played: Round, seat: str) -> bool:
    """People turn up the tiles of an empty seat afterwards, to see what they were."""
    judged = [hand for hand in played.hands.values() if hand.is_final and hand.is_in_order]
    open_s = played.hand(seat).open_s or 0
    is_late = sum(seat in hand.ahead_of and (hand.final_s or 0) < open_s for hand in judged) >= 2
    may_be_slow = seat in played.count.played and played.hand(seat).was_set
    return is_late and not may_be_slow and not played.hand(seat).first


def _was_left_unshown(played: Round, seat: str) -> bool:
    """Someone set this hand, and its showing may have been out of sight."""
    hand, count = played.hand(seat), played.count
    if not hand.was_set or hand.is_shown or seat in count.dead_hands:
        return False
    return hand.lies in ("lost", "up") or (hand.lies == "unshown" and seat in count.played)


def finish_hands(rules: RuleSet, played: Round, banker: str, now_s: float) -> Round:
    """Decide the hands that were still undecided when the tiles left the table."""
    if may_be_strays(rules, played, banker) and not played.is_confirmed:
        return replace(
            played, hands={seat: hand.without_faces() for seat, hand in played.hands.items()}
        )
    opened = seats_open_together(played)
    was_compared = count_final(played) >= 2 or was_majority(opened, played)
    counts_down_hands = was_compared and banker in opened
    hands = {}
    for seat, hand in played.hands.items():
        partners = {other for other in hand.met if seat in played.hand(other).met}
        if hand.is_turned_down and not (counts_down_hands and banker in {seat, *partners}):
            continue
        if hand.is_turned_down:
            hand = replace(hand, lies="gone")
        if _was_left_unshown(played, seat):
            hand = replace(hand, is_overdue=was_compared)
        if hand.setting and not hand.is_final:
            has_met_bank = banker in partners or (seat == banker and bool(partners))
            in_turn = rules.showing == "banker_first" and has_met_bank
            if hand.is_in_order or in_turn or (partners and was_compared):
                hand = _make_final(
                    rules, played.with_hand(seat, hand), seat, hand.groups_basis, now_s
                )
            elif partners:
                reading = hand.reading.with_doubt(_NOT_COMPARED)
                hand = replace(hand, reading=reading, is_overdue=True)
        elif hand.lies != "unshown" and hand.deal != "none" and hand.met:
            hand = replace(hand, is_overdue=hand.is_overdue or not hand.setting)
        hands[seat] = hand
    return replace(played, hands=hands)
