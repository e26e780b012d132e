"""The dealer's desk, which keeps the book in step with the game, and can take a tap back."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import count
from random import Random

from paigow.common.errors import InputError
from paigow.common.toml_files import Json
from paigow.rules.amounts import amount_text
from paigow.table.layout.table import Table
from paigow.table.ledger.entry import Page
from paigow.table.ledger.ledger import Book
from paigow.table.ledger.sheet import accounts_json, page_json
from paigow.table.rounds.game import Game
from paigow.table.rounds.reports import RoundReport
from paigow.table.rounds.round import Round
from paigow.table.session.events import Announcer, Event

_TAPS_KEPT = 20

Undo = Callable[[], None]


@dataclass(frozen=True, slots=True)
class _Tap:
    number: int
    words: str
    book: Book  # as it was before
    booked: tuple[int, str] | None
    undo: Undo | None  # for what it did outside the book


class Desk:
    def __init__(self, table: Table, chance: Random | None = None, first_number: int = 1) -> None:
        self.game, self.book = Game(table, first_number), Book.opened(table)
        self.report: RoundReport | None = None
        self.sampled_percent = 0
        # A store knows of rounds and evenings that this book does not.
        self.is_label_taken: Callable[[str], bool] = lambda label: False
        self.next_evening: Callable[[], int] = lambda: self.book.evening + 1
        self.closed_serial = -1  # rounds up to this one belong to an evening that has ended
        self._chance = chance or Random()
        self._booked: tuple[int, str] | None = None  # the latest round's serial, and its page
        self._taps: deque[_Tap] = deque(maxlen=_TAPS_KEPT)
        self._tap_numbers = count(1)
        self._announcer = Announcer()
        self._news: list[Event] = []
        self._had_shown = False
        self._book_json: tuple[Book | None, Json] = None, {}

    @property
    def latest_page(self) -> Page | None:
        booked = self._booked and self._booked[0] > self.closed_serial
        return self.book.page(self._booked[1]) if self._booked and booked else None

    def tap(self, words: str, act: Callable[["Desk"], Undo | None]) -> None:
        """`act` checks all that it is given before it changes anything."""
        book, booked = self.book, self._booked
        undo = act(self)
        self.catch_up()
        self._tell_rulings(book)
        self._taps.append(_Tap(next(self._tap_numbers), words, book, booked, undo))

    def undo(self, number: int) -> None:
        if not self._taps or self._taps[-1].number != number:
            raise InputError("that tap is no longer the last, so it was not undone")
        tap, before = self._taps.pop(), self.book
        self.book, self._booked = tap.book, tap.booked
        if tap.undo:
            tap.undo()
        self.catch_up()
        self._tell_rulings(before)

    def take_up(self, played: Round, *, is_booked: bool) -> None:
        """After a restart, with a round whose page is in the book already, or never will be."""
        self._booked = played.serial, str(played.number)
        self.closed_serial = -1 if is_booked else played.serial
        self._impose_corrections()

    def correct(self, page: Page) -> None:
        """By a supervisor. No dealer's tap from before it can be undone."""
        self._taps.clear()
        before = self.book
        if before.has_played(page.label):
            self.book = before.with_page(page)
        self._impose_corrections()
        self.catch_up()
        self._tell_rulings(before)
        seats = [
            {"seat": seat, "outcome": page.outcome(seat) or "unsure"} for seat in page.verdicts
        ]
        fields = {"round": page.label, "banker": page.banker, "seats": seats}
        self._news.append(Event("corrected", dict(fields)))

    def _impose_corrections(self) -> None:
        """The latest page follows the game, so the game must be told of a supervisor's word."""
        game, page = self.game, self.latest_page
        if not (page and page.is_corrected):
            return
        played = game.vouch_for(int(page.label))
        if (page.banker, page.co_bank) != (played.turn.banker, played.turn.co_bank):
            game.name_banker(page.banker, page.pile, played.number, co_bank=page.co_bank)
        if any(page.verdicts.values()):
            played.holds.clear()
        seen = page.showing(played.report(game.table)).hands
        for seat, setting in page.hands.items():
            if setting != seen.get(seat):
                played.showing.enter(seat, setting)

    def tell_first(self, cause: Event, act: Callable[[], None]) -> None:
        """The cause goes before its effects, and is not told if it is refused."""
        place = len(self._news)
        act()
        self._news.insert(place, cause)

    def catch_up(self) -> None:
        """After anything that may have changed the game."""
        game, latest = self.game, self.game.latest
        report = self.report = game.report
        self._news += self._announcer.news(report)
        if game.has_shown and not self._had_shown:
            self._taps.clear()  # or undoing one could change a stake without its being marked late
        self._had_shown = game.has_shown
        played = latest if latest and (latest.counts or not latest.is_over) else None
        if (played and played.serial) != (self._booked and self._booked[0]):
            self._turn_the_page(played)
        if played and report and (page := self.latest_page):
            entered = frozenset(s for s, record in played.showing.shown.items() if record.ruled)
            revised = self._under(replace(page.showing(report), entered=entered), played)
            bank = played.showing.shown.get(played.turn.banker)
            if played.holds and bank and bank.setting and not bank.fault:
                # Verdicts are withheld, but a supervisor who names the banker will need these.
                revised = replace(revised, hands={**revised.hands, revised.banker: bank.setting})
            if revised != page:
                self.book = self.book.with_page(revised)
        if (coming := self._coming()) != self.book.coming:
            self.book = replace(self.book, coming=coming)

    def _turn_the_page(self, played: Round | None) -> None:
        label = str(played.number if played else self.game.coming_number)
        if (page := self.latest_page) and page.label == label:
            self.book = self.book.withdrawn(label)
        self._booked = (played.serial, label) if played else None
        self._taps.clear()
        if played and played.serial > self.closed_serial:
            sampled = self._chance.random() * 100 < self.sampled_percent
            coming = replace(self.book.coming, label=label, sample="asked" if sampled else None)
            self.book = replace(self.book, coming=coming).begun(str(played.number + 1))

    def _coming(self) -> Page:
        game, last = self.game, self.latest_page
        coming = replace(self.book.coming, label=str(game.coming_number))
        if not game.round_is_on_table:
            coming = self._under(coming, None)
        if not game.has_shown and any(wager.is_late for wager in coming.wagers.values()):
            coming = replace(coming, wagers=coming.carried_over().wagers)  # it was only a glimpse
        if last and last.banker == last.table.house_seat:
            own = {stake.who: stake.amount for stake in last.stakes.values() if not stake.onlooker}
            coming = replace(coming, staked_against_house={**last.staked_against_house, **own})
        return coming

    def _under(self, page: Page, played: Round | None) -> Page:
        """With the banker and the dice of that round, or else of the next."""
        game = self.game
        turn, prelude = (played.turn, played.prelude) if played else (game.turn, game.prelude)
        return replace(
            page, banker=turn.banker, pile=turn.pile, co_bank=turn.co_bank, dice=prelude.dice
        )

    def _tell_rulings(self, before: Book) -> None:
        old = {page.label: page for page in (*before.pages, before.coming)}
        for page in (*self.book.pages, self.book.coming):
            was = old.get(page.label)
            if was and (was.rulings, was.is_void) != (page.rulings, page.is_void):
                rulings = [{"seat": seat, "ruling": each} for seat, each in page.rulings.items()]
                fields = {"round": page.label, "void": page.is_void, "seats": rulings}
                self._news.append(Event("ruling", fields))

    def news(self) -> list[Event]:
        """Since it was last asked."""
        news, self._news = self._news, []
        return news

    def to_json(self) -> Json:
        game, book = self.game, self.book
        if self._book_json[0] is not book:
            latest = self.latest_page
            pages = {"coming": page_json(book.coming), "latest": latest and page_json(latest)}
            self._book_json = book, pages | accounts_json(book)
        rules, opening = game.table.rules, game.opening
        last = self._taps[-1] if self._taps else None
        return self._book_json[1] | {
            "for_money": book.coming.for_money,
            "chips": [amount_text(chip) for chip in game.table.chips],
            "house": game.table.house_seat,
            "bank": rules.bank,
            "tiles_each": rules.tiles_each,
            "dice_thrown": 0 if rules.dice == "random_number" else int(rules.dice),
            "dice_unsure": game.prelude.dice_are_unsure,
            "sampled_percent": self.sampled_percent,
            "paused": game.is_paused,
            "checking": opening.holds_play,
            "check_asked": opening.is_asked,
            "set_check": opening.check.to_json() if opening.check and opening.holds_play else None,
            "undo": last and {"tap": last.number, "words": last.words},
        }
