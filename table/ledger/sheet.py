"""The book as JSON, with no sentences about money, so that a page can word it in any language."""

from collections.abc import Iterator
from fractions import Fraction

from paigow.common.json_types import Json
from paigow.rules.amounts import format_amount
from paigow.rules.hands import setting_to_json
from paigow.rules.play.accounts import plan_payments
from paigow.rules.play.settlement import Stake
from paigow.table.ledger.audit import audit_json
from paigow.table.ledger.entry import LedgerEntry
from paigow.table.ledger.ledger import Ledger


def sheet_json(ledger: Ledger) -> Json:
    return {
        "evening": ledger.evening,
        "rules": ledger.coming.table.rules.name,
        "rounds": [entry_json(entry) for entry in ledger.entries],
        "payments": [payment.to_json() for payment in plan_payments(dict(ledger.balances))],
        **accounts_json(ledger),
    }


def accounts_json(ledger: Ledger) -> Json:
    return {
        "balances": [_amount_of(who, amount) for who, amount in ledger.balances.items()],
        "unsettled": [
            {"round": entry.label, "why": why, **_stake_json(stake)}
            for entry in ledger.entries
            for stake, why in entry.payouts.unsettled
        ],
        "trust": audit_json(ledger.entries),
    }


def entry_json(entry: LedgerEntry) -> Json:
    return {
        "round": entry.label,
        "banker": entry.banker,
        "pile": entry.pile,
        "co_bank": entry.co_bank,
        "dealer": entry.dealer,
        "limit": None if entry.limit is None else format_amount(entry.limit),
        "dice": entry.dice,
        "first": entry.first_dealt,
        "void": entry.is_void,
        "corrected": entry.is_corrected,
        "seats": [_seat_json(entry, seat) for seat in entry.table.seat_names],
        "steps": list(_steps(entry)),
        "net": [_amount_of(who, amount) for who, amount in entry.net.items()],
        "alerts": [alert.to_json() for alert in entry.alerts],
        "sample": entry.sample if any(entry.verdicts.values()) else None,
    }


def _seat_json(entry: LedgerEntry, seat: str) -> Json:
    places = dict.fromkeys(place for place in (*entry.wagers, *entry.stakes) if place[0] == seat)
    stakes = []
    for place in sorted(places, key=lambda place: bool(place[1])) if entry.for_money else ():
        wager = entry.wagers.get(place)
        stakes.append(
            {
                "onlooker": place[1] or None,
                "amount": format_amount((wager or entry.stakes[place]).amount),
                "in_play": place in entry.stakes,
                "late": bool(wager and wager.is_late),
                "over_limit": bool(wager and entry.is_over_limit(wager.amount)),
                "held": place in entry.stakes and entry.needs_ruling(place),
            }
        )
    return {
        "seat": seat,
        "player": entry.players.get(seat),
        "groups": setting_to_json(entry.hands.get(seat, ())),
        "outcome": entry.outcome(seat),
        "ruled": seat in entry.rulings,
        "entered": seat in entry.entered,
        "stakes": stakes,
    }


def _steps(entry: LedgerEntry) -> Iterator[Json]:
    """In the order in which the dealer handles them."""
    payouts, settlement = entry.payouts, entry.payouts.settlement
    for stake in payouts.returned:
        yield {"do": "return", **_stake_json(stake)}
    for each in settlement.stakes:
        do = {"win": "pay", "lose": "collect", "push": "return"}[each.outcome]
        amount, commission = each.stake.amount - each.commission, each.commission
        yield {"do": do, **_stake_json(each.stake), "amount": format_amount(amount)} | (
            {"won": format_amount(each.won), "commission": format_amount(commission)}
            if commission
            else {}
        )
        if each.fee:
            yield {"do": "fee", **_stake_json(each.stake), "amount": format_amount(each.fee)}
    for do, amount in (("commission", settlement.bank_commission), ("fee", settlement.bank_fee)):
        if amount:
            yield {"do": do, "seat": entry.banker, **_amount_of(settlement.bank.who, amount)}


def _stake_json(stake: Stake) -> Json:
    return {"seat": stake.seat, "onlooker": stake.onlooker, **_amount_of(stake.who, stake.amount)}


def _amount_of(who: str, amount: Fraction) -> Json:
    return {"who": who, "amount": format_amount(amount)}
