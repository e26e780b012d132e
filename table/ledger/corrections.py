"""A supervisor's corrections to a page. The rules core judges it again."""

from collections.abc import Mapping
from dataclasses import replace

from paigow.common.errors import InputError
from paigow.rules.hands import Setting, check_one_set, surplus, tiles_of
from paigow.rules.verdicts import Outcome, high_first, judge
from paigow.table.ledger.entry import Page, Place, Wager


def with_hands(page: Page, hands: Mapping[str, Setting]) -> Page:
    """A tile or a grouping. Two seats are corrected together where tiles were mixed up."""
    rules = page.table.rules
    ordered = {seat: high_first(rules, setting) for seat, setting in hands.items()}
    page = replace(page, hands={**page.hands, **ordered}, entered=page.entered | set(hands))
    too_many = surplus(tile for setting in page.hands.values() for tile in tiles_of(setting))
    if any(tile in too_many for setting in hands.values() for tile in tiles_of(setting)):
        check_one_set({seat: tiles_of(setting) for seat, setting in page.hands.items()})
    return judged_again(page, set(page.hands if page.banker in hands else hands))


def with_banker(page: Page, seat: str, *, co_bank: bool) -> Page:
    check_banker(page, seat, co_bank=co_bank)
    shown = {*page.verdicts, *([page.banker] if page.verdicts else [])} - {seat}
    rulings = {each: ruling for each, ruling in page.rulings.items() if each != seat}
    page = replace(page, banker=seat, co_bank=co_bank, rulings=rulings)
    return judged_again(replace(page, verdicts=dict.fromkeys(shown)), set(page.hands))


def with_stake_standing(page: Page, place: Place) -> Page:
    """A supervisor's figure is what lay there at the close, whatever the limit."""
    if place not in page.wagers:
        return page
    amount = page.wagers[place].amount
    wager = Wager(amount, stands=page.is_over_limit(amount))
    return replace(page, for_money=True, wagers={**page.wagers, place: wager})


def check_banker(page: Page, seat: str, *, co_bank: bool) -> None:
    table = page.table
    if table.rules.bank == "house" and seat != table.house_seat:
        raise InputError("only the house banks at this table")
    if co_bank and table.house_seat in (None, seat):
        raise InputError("a co-bank is shared between a player and the house")
    if seat not in page.players:
        raise InputError(f"nobody sits at {seat}")


def judged_again(page: Page, seats: set[str]) -> Page:
    """For these seats the tiles replace a result that was given on a dealer's word."""
    verdicts: dict[str, Outcome | None] = dict(page.verdicts)
    bank = page.hands.get(page.banker)
    for seat in page.table.seat_names:
        if seat in seats - {page.banker}:
            verdicts[seat] = (
                judge(page.table.rules, page.hands[seat], bank).outcome if bank else None
            )
    rulings = {
        seat: ruling
        for seat, ruling in page.rulings.items()
        if ruling == "void" or not (seat in seats and verdicts.get(seat))
    }
    return replace(page, verdicts=verdicts, rulings=rulings)
