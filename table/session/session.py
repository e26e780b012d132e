"""A table's session, which keeps the ledger in step with the game, and can undo a tap."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import count
from random import Random

from paigow.common.errors import InputError
from paigow.common.json_types import JsonObject
from paigow.rules.amounts import format_amount
from paigow.table.layout.table import Table
from paigow.table.ledger.entry import LedgerEntry
from paigow.table.ledger.ledger import Ledger
from paigow.table.ledger.sheet import AccountsJson, EntryJson, accounts_json, entry_json
from paigow.table.rounds.game import Game
from paigow.table.rounds.reports import RoundReport
from paigow.table.rounds.round import Round
from paigow.table.session.events import Event, EventEmitter

_TAPS_KEPT = 20

Undo = Callable[[], None]


class _LedgerJson(AccountsJson):
    coming: EntryJson
    latest: EntryJson | None


class EveningJson(_LedgerJson):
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


@dataclass(frozen=True, slots=True)
class _Tap:
    number: int
    words: str
    ledger: Ledger  # as it was before
    booked: tuple[int, str] | None
    undo: Undo | None  # for what it did outside the book


class Session:
    def __init__(self, table: Table, rng: Random | None = None, first_number: int = 1) -> None:
        self.game, self.ledger = Game(table, first_number), Ledger.new(table)
        self.report: RoundReport | None = None
        self.sampled_percent = 0
        # A store knows of rounds and evenings that this book does not.
        self.is_label_taken: Callable[[str], bool] = lambda label: False
        self.next_evening: Callable[[], int] = lambda: self.ledger.evening + 1
        self.closed_serial = -1  # rounds up to this one belong to an evening that has ended
        self._rng = rng or Random()
        self._booked: tuple[int, str] | None = None  # the latest round's serial, and its page
        self._taps: deque[_Tap] = deque(maxlen=_TAPS_KEPT)
        self._tap_numbers = count(1)
        self._emitter = EventEmitter()
        self._events: list[Event] = []
        self._had_shown = False
        self._ledger_json: tuple[Ledger, _LedgerJson] | None = None

    @property
    def latest_entry(self) -> LedgerEntry | None:
        booked = self._booked and self._booked[0] > self.closed_serial
        return self.ledger.entry(self._booked[1]) if self._booked and booked else None

    def tap(self, words: str, act: Callable[["Session"], Undo | None]) -> None:
        """`act` checks all that it is given before it changes anything."""
        ledger, booked = self.ledger, self._booked
        undo = act(self)
        self.sync()
        self._emit_rulings(ledger)
        self._taps.append(_Tap(next(self._tap_numbers), words, ledger, booked, undo))

    def undo(self, number: int) -> None:
        if not self._taps or self._taps[-1].number != number:
            raise InputError("that tap is no longer the last, so it was not undone")
        tap, before = self._taps.pop(), self.ledger
        self.ledger, self._booked = tap.ledger, tap.booked
        if tap.undo:
            tap.undo()
        self.sync()
        self._emit_rulings(before)

    def resume_round(self, played: Round, *, is_booked: bool) -> None:
        """After a restart, with a round whose page is in the book already, or never will be."""
        self._booked = played.serial, str(played.number)
        self.closed_serial = -1 if is_booked else played.serial
        self._impose_corrections()

    def correct(self, entry: LedgerEntry) -> None:
        """By a supervisor. No dealer's tap from before it can be undone."""
        self._taps.clear()
        before = self.ledger
        if before.has_played(entry.label):
            self.ledger = before.with_entry(entry)
        self._impose_corrections()
        self.sync()
        self._emit_rulings(before)
        seats = [
            {"seat": seat, "outcome": entry.outcome(seat) or "unsure"} for seat in entry.verdicts
        ]
        fields = {"round": entry.label, "banker": entry.banker, "seats": seats}
        self._events.append(Event("corrected", dict(fields)))

    def _impose_corrections(self) -> None:
        """The latest page follows the game, so the game must be told of a supervisor's word."""
        game, entry = self.game, self.latest_entry
        if not (entry and entry.is_corrected):
            return
        played = game.confirm_round(int(entry.label))
        if (entry.banker, entry.co_bank) != (played.turn.banker, played.turn.co_bank):
            game.name_banker(entry.banker, entry.pile, played.number, co_bank=entry.co_bank)
        if any(entry.verdicts.values()):
            played.holds.clear()
        seen = entry.with_report(played.report(game.table)).hands
        for seat, setting in entry.hands.items():
            if setting != seen.get(seat):
                played.showing.enter(seat, setting)

    def emit_before(self, cause: Event, act: Callable[[], None]) -> None:
        """The cause goes before its effects, and is not told if it is refused."""
        place = len(self._events)
        act()
        self._events.insert(place, cause)

    def sync(self) -> None:
        """After anything that may have changed the game."""
        game, latest = self.game, self.game.latest
        report = self.report = game.report
        self._events += self._emitter.new_events(report)
        if game.has_shown and not self._had_shown:
            self._taps.clear()  # or undoing one could change a stake without its being marked late
        self._had_shown = game.has_shown
        played = latest if latest and (latest.counts or not latest.is_over) else None
        if (played and played.serial) != (self._booked and self._booked[0]):
            self._begin_entry(played)
        if played and report and (entry := self.latest_entry):
            entered = frozenset(s for s, record in played.showing.shown.items() if record.ruled)
            revised = self._with_banker_and_dice(
                replace(entry.with_report(report), entered=entered), played
            )
            bank = played.showing.shown.get(played.turn.banker)
            if played.holds and bank and bank.setting and not bank.fault:
                # Verdicts are withheld, but a supervisor who names the banker will need these.
                revised = replace(revised, hands={**revised.hands, revised.banker: bank.setting})
            if revised != entry:
                self.ledger = self.ledger.with_entry(revised)
        if (coming := self._coming()) != self.ledger.coming:
            self.ledger = replace(self.ledger, coming=coming)

    def _begin_entry(self, played: Round | None) -> None:
        label = str(played.number if played else self.game.coming_number)
        if (entry := self.latest_entry) and entry.label == label:
            self.ledger = self.ledger.without_round(label)
        self._booked = (played.serial, label) if played else None
        self._taps.clear()
        if played and played.serial > self.closed_serial:
            sampled = self._rng.random() * 100 < self.sampled_percent
            coming = replace(self.ledger.coming, label=label, sample="asked" if sampled else None)
            self.ledger = replace(self.ledger, coming=coming).with_round_begun(
                str(played.number + 1)
            )

    def _coming(self) -> LedgerEntry:
        game, last = self.game, self.latest_entry
        coming = replace(self.ledger.coming, label=str(game.coming_number))
        if not game.round_is_on_table:
            coming = self._with_banker_and_dice(coming, None)
        if not game.has_shown and any(wager.is_late for wager in coming.wagers.values()):
            coming = replace(coming, wagers=coming.carry_over().wagers)  # it was only a glimpse
        if last and last.banker == last.table.house_seat:
            own = {stake.who: stake.amount for stake in last.stakes.values() if not stake.onlooker}
            coming = replace(coming, staked_against_house={**last.staked_against_house, **own})
        return coming

    def _with_banker_and_dice(self, entry: LedgerEntry, played: Round | None) -> LedgerEntry:
        """With the banker and the dice of that round, or else of the next."""
        game = self.game
        turn, dice_and_bets = (
            (played.turn, played.dice_and_bets) if played else (game.turn, game.dice_and_bets)
        )
        return replace(
            entry, banker=turn.banker, pile=turn.pile, co_bank=turn.co_bank, dice=dice_and_bets.dice
        )

    def _emit_rulings(self, before: Ledger) -> None:
        old = {entry.label: entry for entry in (*before.entries, before.coming)}
        for entry in (*self.ledger.entries, self.ledger.coming):
            was = old.get(entry.label)
            if was and (was.rulings, was.is_void) != (entry.rulings, entry.is_void):
                rulings = [{"seat": seat, "ruling": each} for seat, each in entry.rulings.items()]
                fields = {"round": entry.label, "void": entry.is_void, "seats": rulings}
                self._events.append(Event("ruling", fields))

    def take_events(self) -> list[Event]:
        """Since it was last asked."""
        events, self._events = self._events, []
        return events

    def to_json(self) -> EveningJson:
        game, ledger = self.game, self.ledger
        if self._ledger_json is None or self._ledger_json[0] is not ledger:
            latest = self.latest_entry
            fields: _LedgerJson = {
                "coming": entry_json(ledger.coming),
                "latest": entry_json(latest) if latest else None,
                **accounts_json(ledger),
            }
            self._ledger_json = ledger, fields
        rules, set_check = game.table.rules, game.set_check
        last = self._taps[-1] if self._taps else None
        return {
            **self._ledger_json[1],
            "for_money": ledger.coming.for_money,
            "chips": [format_amount(chip) for chip in game.table.chips],
            "house": game.table.house_seat,
            "bank": rules.bank,
            "tiles_each": rules.tiles_each,
            "dice_thrown": 0 if rules.dice == "random_number" else int(rules.dice),
            "dice_unsure": game.dice_and_bets.dice_are_unsure,
            "sampled_percent": self.sampled_percent,
            "paused": game.is_paused,
            "checking": set_check.holds_play,
            "check_asked": set_check.is_asked,
            "set_check": set_check.result.to_json()
            if set_check.result and set_check.holds_play
            else None,
            "undo": {"tap": last.number, "words": last.words} if last else None,
        }
