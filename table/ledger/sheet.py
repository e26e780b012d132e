"""The book as JSON, with no sentences about money, so that a page can word it in any language."""

from collections.abc import Iterator
from fractions import Fraction

from paigow.common.toml_files import Json
from paigow.rules.amounts import amount_text
from paigow.rules.hands import setting_json
from paigow.rules.play.accounts import who_pays_whom
from paigow.rules.play.settlement import Stake
from paigow.table.ledger.audit import trust_json
from paigow.table.ledger.entry import Page
from paigow.table.ledger.ledger import Book


def sheet_json(book: Book) -> Json:
    return {
        "evening": book.evening,
        "rules": book.coming.table.rules.name,
        "rounds": [page_json(page) for page in book.pages],
        "payments": [payment.to_json() for payment in who_pays_whom(dict(book.balances))],
        **accounts_json(book),
    }


def accounts_json(book: Book) -> Json:
    return {
        "balances": [_amount_of(who, amount) for who, amount in book.balances.items()],
        "unsettled": [
            {"round": page.label, "why": why, **_stake_json(stake)}
            for page in book.pages
            for stake, why in page.reckoning.unsettled
        ],
        "trust": trust_json(book.pages),
    }


def page_json(page: Page) -> Json:
    return {
        "round": page.label,
        "banker": page.banker,
        "pile": page.pile,
        "co_bank": page.co_bank,
        "dealer": page.dealer,
        "limit": None if page.limit is None else amount_text(page.limit),
        "dice": page.dice,
        "first": page.first_dealt,
        "void": page.is_void,
        "corrected": page.is_corrected,
        "seats": [_seat_json(page, seat) for seat in page.table.seat_names],
        "steps": list(_steps(page)),
        "net": [_amount_of(who, amount) for who, amount in page.net.items()],
        "alerts": [alert.to_json() for alert in page.alerts],
        "sample": page.sample if any(page.verdicts.values()) else None,
    }


def _seat_json(page: Page, seat: str) -> Json:
    places = dict.fromkeys(place for place in (*page.wagers, *page.stakes) if place[0] == seat)
    stakes = []
    for place in sorted(places, key=lambda place: bool(place[1])) if page.for_money else ():
        wager = page.wagers.get(place)
        stakes.append(
            {
                "onlooker": place[1] or None,
                "amount": amount_text((wager or page.stakes[place]).amount),
                "in_play": place in page.stakes,
                "late": bool(wager and wager.is_late),
                "over_limit": bool(wager and page.is_over_limit(wager.amount)),
                "held": place in page.stakes and page.needs_ruling(place),
            }
        )
    return {
        "seat": seat,
        "player": page.players.get(seat),
        "groups": setting_json(page.hands.get(seat, ())),
        "outcome": page.outcome(seat),
        "ruled": seat in page.rulings,
        "entered": seat in page.entered,
        "stakes": stakes,
    }


def _steps(page: Page) -> Iterator[Json]:
    """In the order in which the dealer handles them."""
    reckoning, settlement = page.reckoning, page.reckoning.settlement
    for stake in reckoning.returned:
        yield {"do": "return", **_stake_json(stake)}
    for each in settlement.stakes:
        do = {"win": "pay", "lose": "collect", "push": "return"}[each.outcome]
        amount, commission = each.stake.amount - each.commission, each.commission
        yield {"do": do, **_stake_json(each.stake), "amount": amount_text(amount)} | (
            {"won": amount_text(each.won), "commission": amount_text(commission)}
            if commission
            else {}
        )
        if each.fee:
            yield {"do": "fee", **_stake_json(each.stake), "amount": amount_text(each.fee)}
    for do, amount in (("commission", settlement.bank_commission), ("fee", settlement.bank_fee)):
        if amount:
            yield {"do": do, "seat": page.banker, **_amount_of(settlement.bank.who, amount)}


def _stake_json(stake: Stake) -> Json:
    return {"seat": stake.seat, "onlooker": stake.onlooker, **_amount_of(stake.who, stake.amount)}


def _amount_of(who: str, amount: Fraction) -> Json:
    return {"who": who, "amount": amount_text(amount)}
