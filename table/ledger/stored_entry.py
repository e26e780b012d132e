"""A page as it is stored. These fields are part of the evidence log's format."""

from collections.abc import Mapping
from fractions import Fraction

from paigow.common.toml_files import Json
from paigow.rules.amounts import amount_text
from paigow.rules.hands import Setting, parse_setting, setting_text
from paigow.table.layout.table import Table
from paigow.table.ledger.entry import Page, Wager
from paigow.table.rounds.alerts import Alert

_PLAIN = ("label", "banker", "players", "pile", "co_bank", "dealer", "for_money")
_PLAIN_RESULTS = ("verdicts", "rulings", "is_void", "sample", "is_corrected")


def store_page(page: Page) -> Json:
    shown = (s for s in page.table.seat_names if s in page.verdicts or s in page.rulings)
    return {key: getattr(page, key) for key in (*_PLAIN, *_PLAIN_RESULTS)} | {
        "wagers": [
            {
                "seat": seat,
                "onlooker": onlooker,
                "amount": amount_text(wager.amount),
                "when_shown": _text(wager.when_shown),
                "stands": wager.stands,
            }
            for (seat, onlooker), wager in page.wagers.items()
        ],
        "limit": _text(page.limit),
        "staked_against_house": {w: _text(a) for w, a in page.staked_against_house.items()},
        "dice": page.dice,
        "hands": {seat: setting_text(setting) for seat, setting in page.hands.items()},
        "entered": sorted(page.entered),
        "alerts": [alert.to_json() for alert in page.alerts],
        "outcomes": {s: page.outcome(s) or "unsure" for s in shown if s != page.banker},
    }


def restore_page(table: Table, stored: Json) -> Page:
    return Page(
        table,
        **{key: stored[key] for key in (*_PLAIN, *_PLAIN_RESULTS)},
        wagers={
            (each["seat"], each["onlooker"]): Wager(
                Fraction(each["amount"]), _amount(each["when_shown"]), each["stands"]
            )
            for each in stored["wagers"]
        },
        limit=_amount(stored["limit"]),
        staked_against_house={w: Fraction(a) for w, a in stored["staked_against_house"].items()},
        dice=tuple(stored["dice"]),
        hands=restore_hands(table, stored["hands"]),
        entered=frozenset(stored["entered"]),
        alerts=tuple(map(restore_alert, stored["alerts"])),
    )


def restore_hands(table: Table, hands: Mapping[str, str]) -> dict[str, Setting]:
    return {seat: parse_setting(text, table.rules.hands_each) for seat, text in hands.items()}


def restore_alert(stored: Json) -> Alert:
    return Alert(stored["kind"], tuple(stored["seats"]), stored["text"])


def _text(amount: Fraction | None) -> str | None:
    return None if amount is None else amount_text(amount)


def _amount(text: str | None) -> Fraction | None:
    return None if text is None else Fraction(text)
