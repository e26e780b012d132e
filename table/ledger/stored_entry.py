"""A page as it is stored. These fields are part of the evidence log's format."""

from collections.abc import Mapping
from fractions import Fraction

from paigow.common.json_types import Json
from paigow.rules.amounts import format_amount
from paigow.rules.hands import Setting, format_setting, parse_setting
from paigow.table.layout.table import Table
from paigow.table.ledger.entry import LedgerEntry, Wager
from paigow.table.rounds.alerts import Alert

_PLAIN = ("label", "banker", "players", "pile", "co_bank", "dealer", "for_money")
_PLAIN_RESULTS = ("verdicts", "rulings", "is_void", "sample", "is_corrected")


def store_entry(entry: LedgerEntry) -> Json:
    shown = (s for s in entry.table.seat_names if s in entry.verdicts or s in entry.rulings)
    return {key: getattr(entry, key) for key in (*_PLAIN, *_PLAIN_RESULTS)} | {
        "wagers": [
            {
                "seat": seat,
                "onlooker": onlooker,
                "amount": format_amount(wager.amount),
                "when_shown": _text(wager.when_shown),
                "stands": wager.stands,
            }
            for (seat, onlooker), wager in entry.wagers.items()
        ],
        "limit": _text(entry.limit),
        "staked_against_house": {w: _text(a) for w, a in entry.staked_against_house.items()},
        "dice": entry.dice,
        "hands": {seat: format_setting(setting) for seat, setting in entry.hands.items()},
        "entered": sorted(entry.entered),
        "alerts": [alert.to_json() for alert in entry.alerts],
        "outcomes": {s: entry.outcome(s) or "unsure" for s in shown if s != entry.banker},
    }


def restore_entry(table: Table, stored: Json) -> LedgerEntry:
    return LedgerEntry(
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
    return None if amount is None else format_amount(amount)


def _amount(text: str | None) -> Fraction | None:
    return None if text is None else Fraction(text)
