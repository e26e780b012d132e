"""The evening's pages and accounts. Each change gives a new book, so undoing is going back."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from string import ascii_lowercase

from paigow.common.errors import InputError
from paigow.common.text import checked_name, folded, quoted
from paigow.rules.play.settlement import HOUSE
from paigow.table.layout.table import Table
from paigow.table.ledger.entry import OWN, Page, Place, Ruling, Wager

_MOST_PEOPLE = 200
_MOST_ONLOOKERS = 8  # at one seat


@dataclass(frozen=True, slots=True)
class Book:
    coming: Page  # the next round's
    pages: tuple[Page, ...] = ()
    balances: Mapping[str, Fraction] = field(default_factory=dict)
    evening: int = 1

    @classmethod
    def opened(cls, table: Table) -> "Book":
        """Until someone is named, a seat's player goes by the seat's name."""
        players = {seat: _nameless(table, seat) for seat in table.seat_names}
        return cls(Page(table, "1", table.banker, players))

    @classmethod
    def of(cls, evening: int, coming: Page, pages: Sequence[Page]) -> "Book":
        book, whole = cls(coming, evening=evening), tuple(pages)
        for page in pages:
            book = book._rebalanced(whole, None, page)
        return book

    def page(self, label: str) -> Page:
        for page in (self.coming, *reversed(self.pages)):
            if page.label == label:
                return page
        raise InputError(f"there is no round {quoted(label)} in this evening")

    def has_played(self, label: str) -> bool:
        return any(page.label == label for page in reversed(self.pages))

    def with_page(self, page: Page) -> "Book":
        """In place of the one with its label."""
        if page.label == self.coming.label:
            return replace(self, coming=page)
        pages = tuple(page if each.label == page.label else each for each in self.pages)
        return self._rebalanced(pages, self.page(page.label), page)

    def begun(self, next_label: str) -> "Book":
        """The coming round is now being shown."""
        book = self._rebalanced((*self.pages, self.coming), None, self.coming)
        return replace(book, coming=replace(self.coming.carried_over(), label=next_label))

    def withdrawn(self, label: str) -> "Book":
        """What was taken for a round was none, so its rulings go to the real one."""
        page = self.page(label)
        book = self._rebalanced(tuple(each for each in self.pages if each is not page), page, None)
        return replace(book, coming=replace(self.coming, label=label, rulings=page.rulings))

    def with_missed(self, page: Page, before: str, is_taken: Callable[[str], bool]) -> "Book":
        """Placed before that round, and numbered after the one that it follows."""
        labels = [each.label for each in self.pages]
        place = labels.index(before) if before in labels else len(labels)
        free = (f"{int(before) - 1}{letter}" for letter in ascii_lowercase)
        label = next((each for each in free if each not in labels and not is_taken(each)), None)
        if label is None:
            raise InputError(f"at most {len(ascii_lowercase)} missed rounds go between two others")
        page = replace(page, label=label)
        return self._rebalanced((*self.pages[:place], page, *self.pages[place:]), None, page)

    def _rebalanced(self, pages: tuple[Page, ...], old: Page | None, new: Page | None) -> "Book":
        balances = dict(self.balances)
        for page, sign in ((old, -1), (new, 1)):
            for who, amount in page.net.items() if page else ():
                balances[who] = balances.get(who, Fraction()) + sign * amount
        return replace(self, pages=pages, balances=balances)

    def person(self, typed: str) -> str:
        return person_in(self.coming, typed, self.balances)

    def staked(self, label: str, place: Place, amount: Fraction, *, late: bool) -> "Book":
        """In that round, and standing from then on unless the seat has changed hands."""
        page, seat = self.page(label), place[0]
        book = self.with_page(with_stake(page, place, amount, late=late))
        if page is not self.coming and page.players.get(seat) == self.coming.players.get(seat):
            book = book.with_page(with_stake(self.coming, place, amount, late=False))
        return book

    def seated(self, seat: str, name: str | None) -> "Book":
        """From the coming round. A stake stays only if the seat merely lacked a name."""
        page = self.coming
        if seat == page.table.house_seat:
            raise InputError("that seat is the house's")
        if others := [each for each, who in page.players.items() if who == name and each != seat]:
            raise InputError(f"{name} already sits at {others[0]}")
        players = {each: who for each, who in page.players.items() if each != seat}
        keeps = name is not None and page.players.get(seat) in (name, _nameless(page.table, seat))
        wagers = {
            (at, onlooker): wager
            for (at, onlooker), wager in page.wagers.items()
            if at != seat or (name and onlooker != name and (onlooker != OWN or keeps))
        }
        if name:
            players[seat] = name
        return self.with_page(replace(page, players=players, wagers=wagers))


def person_in(page: Page, typed: str, others: Iterable[str] = ()) -> str:
    """A name is one person in any letter case, and keeps its first spelling."""
    name = checked_name(typed, "a name")
    if folded(name) == HOUSE:
        raise InputError(f'"{HOUSE}" cannot be a person\'s name')
    onlookers = (onlooker for _, onlooker in page.wagers if onlooker)
    known = {folded(who): who for who in (*others, *page.players.values(), *onlookers)}
    if folded(name) not in known and len(known) >= _MOST_PEOPLE:
        raise InputError(f"an evening has at most {_MOST_PEOPLE} people")
    return known.get(folded(name), name)


def with_ruling(page: Page, seat: str, ruling: Ruling | None) -> Page:
    if seat == page.banker:
        raise InputError("the banker has no result of their own: void the round instead")
    rulings = {each: given for each, given in page.rulings.items() if each != seat}
    return replace(page, rulings=rulings | ({seat: ruling} if ruling else {}))


def with_stake(page: Page, place: Place, amount: Fraction, *, late: bool) -> Page:
    seat, onlooker = place
    if seat == page.table.house_seat:
        raise InputError("the rules fix the house's stake, and nobody may join it")
    if seat not in page.players:
        raise InputError(f"nobody sits at {seat}")
    if onlooker == page.players[seat]:
        raise InputError(f"{onlooker} plays that seat, so change the seat's own stake")
    old = page.wagers.get(place, Wager(Fraction()))
    when_shown = old.amount if late and old.when_shown is None else old.when_shown
    wager = Wager(amount, when_shown, old.stands and amount == old.amount)
    wagers = {
        at: each
        for at, each in {**page.wagers, place: wager}.items()
        if each.amount or each.is_late
    }
    if sum(at == seat and name != OWN for at, name in wagers) > _MOST_ONLOOKERS:
        raise InputError(f"a seat takes at most {_MOST_ONLOOKERS} onlookers")
    return replace(page, wagers=wagers)


def _nameless(table: Table, seat: str) -> str:
    if seat == table.house_seat:
        return HOUSE
    return f"({seat})" if folded(seat) == HOUSE else seat
