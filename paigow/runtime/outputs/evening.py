"""The evening as the dealer's page is sent it."""

from paigow.common.json_types import JsonObject
from paigow.rules.amounts import format_amount
from paigow.table.ledger.sheet import AccountsJson, EntryJson, accounts_json, entry_json
from paigow.table.rounds.state import Phase
from paigow.table.session.session import Session


class EveningJson(AccountsJson):
    coming: EntryJson
    latest: EntryJson | None
    for_money: bool
    chips: list[str]
    house: str | None
    bank: str
    tiles_each: int
    dice_thrown: int
    dice_unsure: bool
    sampled_percent: int
    paused: bool
    checking: bool
    check_asked: bool
    set_check: JsonObject | None
    undo: JsonObject | None


def evening_json(session: Session) -> EveningJson:
    state = session.state
    table, play, latest, tap = state.table, state.play, state.latest_entry, session.last_tap
    return {
        "coming": entry_json(state.ledger.coming),
        "latest": entry_json(latest) if latest else None,
        **accounts_json(state.ledger),
        "for_money": state.ledger.coming.for_money,
        "chips": [format_amount(chip) for chip in table.chips],
        "house": table.house_seat,
        "bank": table.rules.bank,
        "tiles_each": table.rules.tiles_each,
        "dice_thrown": 0 if table.rules.dice == "random_number" else int(table.rules.dice),
        "dice_unsure": play.current.dice_and_bets.dice_are_unsure,
        "sampled_percent": state.sampled_percent,
        "paused": play.phase == Phase.PAUSED,
        "checking": play.phase in (Phase.CHECKING, Phase.SPREAD),
        "check_asked": play.phase == Phase.CHECKING,
        "set_check": play.set_check.to_json() if play.set_check else None,
        "undo": {"tap": tap.number, "words": tap.words} if tap else None,
    }
