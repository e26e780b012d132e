"""Who banks a round: by a person's word, the marker, the count and the order of showing.

The count is every turn that the round may be. It is sure while they all have one banker.
"""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace

from paigow.rules.play.bank import Turn, next_taken_seat, next_turn
from paigow.table.layout.table import Table
from paigow.table.reasons import Reason
from paigow.table.rounds import thresholds
from paigow.table.rounds.showing import live_seats
from paigow.table.rounds.state import Basis, Count, Habit, NamedBanker, Phase, Play, Round

_NOT_SECOND_PILE = Reason("not_second_pile")
_SMALL_DOUBTS = ("seat_changed", "unjudged_deal")  # the count has probably held


@dataclass(frozen=True, slots=True)
class BankCall:
    """Who banks a round, or who is likeliest to."""

    banker: str
    turns: tuple[Turn, ...]  # the likeliest first
    basis: Basis = "assumed"
    doubt: Reason | None = None  # verdicts wait for a person
    is_pending: bool = False  # verdicts wait for the showing to say more
    is_contradicted: bool = False
    co_bank: bool = False

    @property
    def pile(self) -> int:
        return self.turns[0].pile


def first_count(table: Table) -> Count:
    return Count(first_turn=Turn(table.seat_names.index(table.banker)))


def call_banker(table: Table, played: Round) -> BankCall:
    """Weigh all that is known of who banks this round."""
    names = table.seat_names
    turns, doubt = _weigh_tiles(table, played, *_count_on(table, played))
    if named := played.named:
        turns = _named_turns(table, played, named, turns)
        return BankCall(named.seat, turns, named.basis, co_bank=named.co_bank)
    if table.rules.bank == "house":
        return BankCall(table.banker, turns)
    if table.banker_by == "marker":
        call = _call_by_marker(table, played, turns)
    else:
        is_sure = len({turn.seat for turn in turns}) == 1
        is_pending = (
            not turns[0].rounds_banked and not table.house_seat and _may_have_come_or_gone(played)
        )
        doubt = None if is_sure else doubt
        call = BankCall(names[turns[0].seat], turns, doubt=doubt, is_pending=is_pending)
    call = _weigh_order(table, played, call)
    may_have_passed = played.count.last_turns and any(not t.rounds_banked for t in call.turns)
    if table.banker_by == "ask" and may_have_passed and not call.doubt:
        return replace(call, doubt=Reason("confirm_banker"), is_pending=False)
    if not call.doubt and table.house_seat is None and _is_absent(played, call.banker):
        everyone = _distinct([*call.turns, *_all_turns(table)])
        return replace(call, turns=everyone, doubt=Reason("banker_absent", {"seat": call.banker}))
    return call


def _is_absent(played: Round, banker: str) -> bool:
    """The others have been compared, and the banker has no hand that may yet be shown."""
    if played.phase not in (Phase.COMPARED, Phase.OVER) or banker in played.playing_seats:
        return False
    return not played.is_on_table or played.hand(banker).deal == "none"


def _count_on(table: Table, played: Round) -> tuple[list[Turn], Reason | None]:
    """Return each turn that may follow the last round, and why there may be several."""
    count = played.count
    turns = [count.first_turn] if count.first_turn else []
    doubt = count.doubt
    for turn in count.last_turns:
        following, changed_seat = _following(table, played, turn)
        turns += following
        if changed_seat:
            doubt = Reason("seat_changed", {"seat": changed_seat})
    if played.unjudged_deals:
        redealt = [Turn(t.seat, 1, t.rounds_banked - t.pile + 1) for t in turns]
        turns, doubt = [*turns, *redealt, *_all_turns(table)], Reason("unjudged_deal")
    if played.lapse:
        return [*turns, *_all_turns(table)], played.lapse
    return turns, doubt


def _following(table: Table, played: Round, turn: Turn) -> tuple[list[Turn], str | None]:
    """Return the turns that may follow one, and any seat whose coming or going makes it several."""
    names, count = table.seat_names, played.count
    showing = played.playing_seats if played.phase == Phase.OVER else live_seats(played)
    taken = [played.seating.get(name, name in count.played or not count.played) for name in names]
    following = next_turn(table.rules, turn, taken)
    if table.house_seat:
        house = names.index(table.house_seat)
        keeps_it = following.rounds_banked and turn.seat != house
        return [following if keeps_it else Turn(house, following.pile)], None
    if following.rounds_banked:
        if played.seating.get(names[turn.seat], True):
            return [following], None
        return [Turn(next_taken_seat(turn.seat, taken))], None
    changed = [
        name
        for name in table.seats_from(names[turn.seat])[1:]
        if name not in played.seating and _has_come_or_gone(played, name, showing)
    ]
    if not changed:
        return [following], None
    others = [Turn(seat, following.pile) for seat in range(len(names))]
    return list(_distinct([following, *others])), changed[0]


def _has_come_or_gone(played: Round, seat: str, showing: Collection[str]) -> bool:
    count = played.count
    if not count.played:
        return False
    if seat not in count.steady:
        return seat in count.played or seat in showing
    has_tiles = seat in showing or played.hand(seat).was_set
    return not has_tiles and played.phase in (Phase.COMPARED, Phase.OVER)


def _may_have_come_or_gone(played: Round) -> bool:
    """An untouched stack waits at a seat, and only the showing will tell whether it is played."""
    count = played.count
    dead = {seat for seat, deal in count.dead_hands.items() if deal == "stack"}
    known = dead | played.shown.keys() | played.seating.keys()
    stacks = (s for s, hand in played.hands.items() if hand.deal != "none" and not hand.was_set)
    return played.is_on_table and bool(count.played) and not known.issuperset(stacks)


def _all_turns(table: Table) -> list[Turn]:
    """Return every turn that the bank could have reached unseen."""
    rules, names = table.rules, table.seat_names
    if table.house_seat:
        return [Turn(names.index(table.house_seat), pile + 1) for pile in range(rules.piles)]
    return [turn for seat in range(len(names)) for turn in _turns_of(table, seat)]


def _turns_of(table: Table, seat: int) -> list[Turn]:
    rules = table.rules
    return [Turn(seat, done % rules.piles + 1, done) for done in range(rules.rounds_per_bank)]


def _weigh_tiles(
    table: Table, played: Round, turns: Sequence[Turn], doubt: Reason | None
) -> tuple[tuple[Turn, ...], Reason | None]:
    """A second pile is the rest of the first one's set, and a new shuffle hardly ever is."""
    count = played.count
    if table.rules.piles == 1 or not count.last_faces or not played.hands:
        return _distinct(turns), doubt
    clashes = played.clashes
    tiles = played.faces.total() + len(count.last_faces)
    second = [turn for turn in turns if turn.pile == 2]
    if not clashes and tiles >= thresholds.MIN_TILES_FOR_MATCH:
        same_bank = [turn for turn in second if turn.seat in {t.seat for t in count.last_turns}]
        if same_bank:
            return _distinct(same_bank), doubt
        unexpected = [Turn(turn.seat, 2, 1) for turn in count.last_turns]
        return _distinct([*unexpected, *turns]), Reason("second_pile")
    if played.lapse or not second or not clashes:
        return _distinct(turns), doubt
    first = [turn for turn in turns if turn.pile == 1]
    if clashes < thresholds.RESHUFFLED_FACES and tiles >= thresholds.MIN_TILES_FOR_CLASH:
        return _distinct(turns), doubt
    if clashes >= thresholds.RESHUFFLED_FACES and first:
        return _distinct(turns if played.unjudged_deals > 1 else first), doubt
    # The second pile went unseen, or was never played.
    after = [each for turn in second for each in _following(table, played, turn)[0]]
    likely = after if clashes >= thresholds.RESHUFFLED_FACES else turns
    return _distinct([*likely, *turns, *_all_turns(table)]), _NOT_SECOND_PILE


def _named_turns(
    table: Table, played: Round, named: NamedBanker, turns: Sequence[Turn]
) -> tuple[Turn, ...]:
    own = _turns_at(table, played, named.seat, turns)
    if named.pile is None:
        return own
    seat = table.seat_names.index(named.seat)
    return next(
        ((t,) for t in own if t.pile == named.pile), (Turn(seat, named.pile, named.pile - 1),)
    )


def _turns_at(table: Table, played: Round, banker: str, turns: Sequence[Turn]) -> tuple[Turn, ...]:
    """Return the turns that remain once the banker is known."""
    seat = table.seat_names.index(banker)
    own = [turn for turn in turns if turn.seat == seat] or _turns_of(table, seat)
    is_new_shuffle = played.clashes >= thresholds.RESHUFFLED_FACES
    if is_new_shuffle and not (played.lapse or played.unjudged_deals):
        own.sort(key=lambda turn: turn.pile)
    return tuple(own)


def _call_by_marker(table: Table, played: Round, turns: tuple[Turn, ...]) -> BankCall:
    markers = played.markers
    if len(markers) == 1:
        return BankCall(markers[0], _turns_at(table, played, markers[0], turns), "seen")
    likely = table.seat_names[turns[0].seat]
    if played.phase in (Phase.COMPARED, Phase.OVER) or (markers and played.is_on_table):
        return BankCall(likely, turns, doubt=Reason("two_markers" if markers else "no_marker"))
    return BankCall(likely, turns, is_pending=True)


def _weigh_order(table: Table, played: Round, call: BankCall) -> BankCall:
    """The banker shows each group last. Where the bank shows first, it is opened first."""
    count, names = played.count, table.seat_names
    is_counted = table.banker_by != "marker"
    has_one_group = table.rules.hands_each == 1
    if has_one_group and not is_counted:
        return call  # someone is always last, which says too little against the marker
    if has_one_group:
        min_odds = thresholds.ODDS_TO_DOUBT_ONE_GROUP
    else:
        min_odds = 1 if is_counted else thresholds.ODDS_TO_DOUBT_MARKER
    is_orderly = count.order_odds >= min_odds
    last, is_complete = _shown_last(table, played) if is_orderly else (None, False)
    if call.doubt:
        own = tuple(turn for turn in call.turns if names[turn.seat] == last)
        is_trusted = count.order_odds >= thresholds.ODDS_TO_NAME and not has_one_group
        bears_out_count = last == call.banker and call.doubt.code in _SMALL_DOUBTS
        if (
            last
            and own
            and is_counted
            and (is_trusted or bears_out_count)
            and not count.contradiction
        ):
            return BankCall(last, own, "seen", is_pending=not is_complete)
        return call
    rival = last if last != call.banker and call.banker in played.shown else None
    if is_counted and not last and table.rules.showing == "banker_first":
        rival, is_complete = _opened_first(played, call.banker)
    if rival and (is_complete or played.phase == Phase.OVER):
        doubt = Reason("showing_order", {"seat": rival})
        return replace(call, doubt=doubt, is_contradicted=table.house_seat is None)
    if rival:
        return replace(call, is_pending=True)
    if last and is_complete:
        return replace(call, basis="seen" if not has_one_group else call.basis)
    if count.contradiction and is_counted and played.phase in (Phase.COMPARED, Phase.OVER):
        return replace(call, doubt=count.contradiction, is_contradicted=True)
    return replace(call, is_pending=call.is_pending or bool(count.contradiction and is_counted))


def _shown_last(table: Table, played: Round) -> tuple[str | None, bool]:
    """Return the seat that has waited for every other so far, and whether it did to the end."""
    shown = played.shown
    if len(shown) < 2:
        return None, False
    for seat, hand in shown.items():
        others = [other for name, other in shown.items() if name != seat]
        if not all(seat in other.ahead_of for other in others):
            continue
        if table.rules.hands_each == 1:
            return (seat, True) if table.rules.showing == "by_hand" else (None, False)
        # Nobody waits for a slow player before going on to their second group.
        if not all(other.first and seat in other.first.beside for other in others):
            continue
        if all(seat in other.open_before for other in others):
            return seat, True
        if not hand.is_open and played.phase != Phase.OVER:
            return seat, False
    return None, False


def _opened_first(played: Round, banker: str) -> tuple[str | None, bool]:
    """Return a seat that lay open and set before the banker's, and whether it stayed so."""
    bank = played.hand(banker)
    opened_s = bank.open_s if bank.is_shown else None
    for seat, hand in played.shown.items():
        was_set_first = opened_s is None or (hand.read_s < opened_s and banker in hand.met)
        if hand.setting and banker in hand.ahead_of and was_set_first and not hand.is_in_order:
            return seat, hand.is_final
    return None, False


def count_after(table: Table, played: Round) -> Count:
    """Return what this round, and those before it, say of the next."""
    call, count = call_banker(table, played), played.count
    shown = frozenset(played.playing_seats)
    dealt = frozenset(seat for seat, hand in played.hands.items() if hand.deal != "none")
    is_same_bank = call.turns[0].rounds_banked > 0 and bool(count.played)
    if table.house_seat:
        everyone, steady = count.played | shown, shown
    elif is_same_bank:
        everyone = count.played | shown
        steady = (count.steady | (shown & count.dead_hands.keys())) & (shown | dealt)
    else:
        everyone = steady = shown | {seat for seat in count.played if played.hand(seat).was_set}
    dead_hands = {**count.dead_hands, **{seat: played.hand(seat).deal for seat in sorted(dealt)}}
    _, why_several = _weigh_tiles(table, played, *_count_on(table, played))
    return Count(
        last_turns=call.turns,
        doubt=call.doubt or why_several or Reason("confirm_banker"),
        contradiction=call.doubt if call.is_contradicted else None,
        last_faces=tuple(played.faces.elements()),
        played=everyone if len(shown) >= 2 else count.played,
        steady=steady if len(shown) >= 2 else count.steady,
        dead_hands={seat: deal for seat, deal in dead_hands.items() if seat not in everyone},
        order_odds=_order_odds(table, played, call),
        habit=_habit_of(played),
    )


def _order_odds(table: Table, played: Round, call: BankCall) -> float:
    """Each round in which the known banker showed last makes it likelier that bankers here do."""
    odds, shown = played.count.order_odds, played.shown
    if call.doubt or call.banker not in shown:
        return odds
    if _shown_last(table, played) == (call.banker, True):
        return min(odds * float(len(shown) ** table.rules.hands_each), thresholds.MAX_ODDS)
    bank = shown[call.banker]
    did_not_wait = (bank.ahead_of | bank.open_before) & shown.keys()
    if did_not_wait:
        return max(odds * thresholds.ODDS_AFTER_DISORDER, thresholds.ODDS_AFTER_DISORDER**2)
    return odds


def _habit_of(played: Round) -> Habit:
    hands = [hand for hand in played.shown.values() if not hand.is_told]
    if not hands:
        return played.count.habit
    if played.deal == "unseen":
        return "undealt" if played.count.habit in ("unknown", "undealt") else played.count.habit
    return "in_order" if any(hand.is_in_order for hand in hands) else "at_once"


def recount(table: Table, play: Play) -> Play:
    """Carry the count on through the rounds that wait for it, after one of them has changed."""
    rounds = [*play.rounds, play.coming]
    for place in range(1, len(rounds)):
        count = count_after(table, rounds[place - 1])
        if count != rounds[place].count:
            rounds[place] = replace(rounds[place], count=count)
    return replace(play, rounds=tuple(rounds[:-1]), coming=rounds[-1])


def count_back(table: Table, play: Play, number: int) -> Play:
    """Give the held rounds before a named one their bankers, as far back as nothing intervened."""
    rounds = [each for each in (*play.rounds, play.coming) if each.number <= number]
    later = rounds.pop()
    for earlier in reversed(rounds):
        call, known = call_banker(table, earlier), call_banker(table, later)
        is_broken = later.lapse or later.unjudged_deals or call.is_contradicted
        if not call.doubt or is_broken or table.banker_by != "count":
            break
        fitting = [t for t in call.turns if set(_following(table, later, t)[0]) & set(known.turns)]
        last, _ = _shown_last(table, earlier)
        bankers = {table.seat_names[turn.seat] for turn in fitting} & earlier.shown.keys()
        if len(bankers) != 1 or (last and last not in bankers):
            break
        (banker,) = bankers
        piles = {turn.pile for turn in fitting if table.seat_names[turn.seat] == banker}
        pile = piles.pop() if len(piles) == 1 else None
        later = replace(earlier, named=NamedBanker(banker, pile, basis="assumed"))
        play = play.with_round(later)
    return play


def _distinct(turns: Iterable[Turn]) -> tuple[Turn, ...]:
    return tuple(dict.fromkeys(turns))
