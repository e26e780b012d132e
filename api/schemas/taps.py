"""The form of each of a dealer's taps. Each parses its fields, and hands them to the session."""

from typing import ClassVar, Literal

from pydantic import Field

from paigow.common.forms import Form, TextOrNumber
from paigow.common.text import parse_int, parse_name
from paigow.rules import Tile
from paigow.rules.amounts import parse_amount, parse_optional_amount
from paigow.rules.hands import parse_setting
from paigow.table.layout.table import find_seat
from paigow.table.ledger.entry import OWN, Place, Ruling
from paigow.table.session.session import Session, Undo
from paigow.table.session.taps import ledger_taps, play_taps, tile_taps


class TapForm(Form):
    """The base of all taps. Each direct subclass is served as a route."""

    route: ClassVar[str]  # under /api/
    words: ClassVar[str]  # for the button that undoes it

    def act(self, session: Session) -> Undo | None:
        """Apply the tap, and return what undoes any change that it made outside the ledger."""
        raise NotImplementedError


def _find_seat(session: Session, name: str) -> str:
    return find_seat(name, session.game.table.seat_names, what="")


class UndoForm(Form):
    tap: int


# Taps on a seat's tiles.


class SettleTile(TapForm):
    """Name a tile's face, or with null say that it is no tile."""

    route = "settle/tile"
    words = "the tile"
    round: int
    seat: str
    tile: int
    face: str | None

    def act(self, session: Session) -> Undo:
        face = None if self.face is None else Tile.parse(self.face)
        seat = _find_seat(session, self.seat)
        return tile_taps.settle_tile(session, self.round, seat, self.tile, face)


class SettleGroup(TapForm):
    """Name two tiles that make one of the seat's groups."""

    route = "settle/group"
    words = "the groups"
    round: int
    seat: str
    tiles: tuple[int, int]

    def act(self, session: Session) -> Undo:
        seat = _find_seat(session, self.seat)
        return tile_taps.settle_groups(session, self.round, seat, self.tiles)


class EnterHand(TapForm):
    """Give a seat's hands, in the latest round or the next."""

    route = "hand"
    words = "the hand"
    round: int
    seat: str
    hands: str

    def act(self, session: Session) -> Undo:
        setting = parse_setting(self.hands, session.game.table.rules.hands_each)
        seat = _find_seat(session, self.seat)
        return tile_taps.enter_hand(session, self.round, seat, setting)


class HouseHand(TapForm):
    """Reset the house's hand to the house way, or let it stand."""

    route = "house-hand"
    words = "the ruling"
    round: int
    reset: bool

    def act(self, session: Session) -> Undo:
        return tile_taps.rule_on_house_hand(session, self.round, reset=self.reset)


# Taps on the course of play.


class NameBanker(TapForm):
    """For the latest round if its number is given, and otherwise for the next."""

    route = "banker"
    words = "the banker"
    seat: str
    pile: int = 1
    round: int | None = None
    co_bank: bool = False

    def act(self, session: Session) -> Undo:
        pile = parse_int(self.pile, 1, session.game.table.rules.piles, "the pile")
        seat = _find_seat(session, self.seat)
        return play_taps.name_banker(session, self.round, seat, pile, co_bank=self.co_bank)


class SeatsFit(TapForm):
    """After a bump, say that the outlines still fit the seats."""

    route = "seats-fit"
    words = "the outlines"

    def act(self, session: Session) -> Undo:
        return play_taps.confirm_seats(session)


class Dice(TapForm):
    route = "dice"
    words = "the dice"
    round: int
    dice: list[int] = Field(max_length=4)

    def act(self, session: Session) -> Undo:
        return play_taps.give_dice(session, self.round, self.dice)


class Pause(TapForm):
    route = "pause"
    words = "the pause"
    paused: bool

    def act(self, session: Session) -> Undo:
        return play_taps.pause(session, paused=self.paused)


class CheckSet(TapForm):
    route = "set-check"
    words = "the set check"
    asked: bool

    def act(self, session: Session) -> Undo:
        return play_taps.check_set(session, asked=self.asked)


class StakePlace(Form):
    """The fields that say whose stake is meant: a seat's own, or an onlooker's on that seat."""

    seat: str
    onlooker: TextOrNumber | None = None

    def place(self, session: Session) -> Place:
        onlooker = OWN if self.onlooker is None else session.ledger.resolve_person(self.onlooker)
        return _find_seat(session, self.seat), onlooker


class MissedStake(StakePlace):
    amount: TextOrNumber


class MissedResult(Form):
    seat: str
    result: Ruling


class MissedRound(TapForm):
    """Enter a round that the camera did not see. Stakes that are left out are the standing ones."""

    route = "missed-round"
    words = "the missed round"
    banker: str
    results: list[MissedResult] = Field(max_length=16)
    stakes: list[MissedStake] = Field([], max_length=200)

    def act(self, session: Session) -> Undo:
        results = {_find_seat(session, each.seat): each.result for each in self.results}
        stakes = {each.place(session): parse_amount(each.amount, "a stake") for each in self.stakes}
        banker = _find_seat(session, self.banker)
        return play_taps.enter_missed_round(session, banker, results, stakes)


class EndEvening(TapForm):
    """Clear the accounts, the stakes and the players' names."""

    route = "end-evening"
    words = "the evening's end"

    def act(self, session: Session) -> Undo:
        return play_taps.end_evening(session)


# Taps on the ledger.


class SeatPlayer(TapForm):
    """Name a seat's player, or with null leave it empty. `was` is who sat there."""

    route = "player"
    words = "the player"
    seat: str
    player: TextOrNumber | None
    was: str | None

    def act(self, session: Session) -> Undo:
        seat = _find_seat(session, self.seat)
        return ledger_taps.seat_player(session, seat, self.player, self.was)


class Stake(TapForm, StakePlace):
    """Set a stake. With `was`, it is refused if someone has changed it meanwhile."""

    route = "stake"
    words = "the stake"
    round: TextOrNumber
    amount: TextOrNumber
    was: TextOrNumber | None = None

    def act(self, session: Session) -> None:
        amount = parse_amount(self.amount, "a stake")
        was = parse_optional_amount(self.was, "was")
        ledger_taps.set_stake(session, self.round, self.place(session), amount, was)


class LetStand(TapForm, StakePlace):
    route = "let-stand"
    words = "the ruling"
    round: TextOrNumber

    def act(self, session: Session) -> None:
        ledger_taps.let_stand(session, self.round, self.place(session))


class RuleOnSeat(TapForm):
    """Void a seat or give its result. With null it goes back to the tiles."""

    route = "ruling"
    words = "the ruling"
    round: TextOrNumber
    seat: str
    ruling: Ruling | None

    def act(self, session: Session) -> None:
        seat = _find_seat(session, self.seat)
        ledger_taps.rule_on_seat(session, self.round, seat, self.ruling)


class VoidRound(TapForm):
    route = "void-round"
    words = "the ruling"
    round: TextOrNumber

    def act(self, session: Session) -> Undo:
        return ledger_taps.void_round(session, self.round)


class Sampling(TapForm):
    route = "sampling"
    words = "the sampling"
    percent: int

    def act(self, session: Session) -> Undo:
        percent = parse_int(self.percent, 0, 100, "the percentage")
        return ledger_taps.set_sampling(session, percent)


class SampleAnswer(TapForm):
    route = "sample"
    words = "the answer"
    round: TextOrNumber
    right: bool

    def act(self, session: Session) -> None:
        ledger_taps.answer_sample(session, self.round, right=self.right)


class HandOver(TapForm):
    route = "dealer"
    words = "the dealer"
    name: TextOrNumber

    def act(self, session: Session) -> None:
        ledger_taps.hand_over(session, parse_name(self.name, "a name"))


class Limit(TapForm):
    route = "limit"
    words = "the limit"
    limit: TextOrNumber | None

    def act(self, session: Session) -> None:
        ledger_taps.set_limit(session, parse_optional_amount(self.limit, "the limit"))


class PlayFor(TapForm):
    route = "play-for"
    words = "playing for stakes"
    stakes: Literal["money", "verdicts"]

    def act(self, session: Session) -> None:
        ledger_taps.play_for(session, money=self.stakes == "money")
