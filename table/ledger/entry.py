"""One round in the ledger, and what it comes to in money."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from typing import Literal

from paigow.rules.hands import Setting
from paigow.rules.play.deal import dealing_order
from paigow.rules.play.settlement import HOUSE, Bank, Settlement, Stake, settle
from paigow.rules.verdicts import Outcome
from paigow.table.layout.table import Table
from paigow.table.verdicts.alerts import Alert
from paigow.table.verdicts.reports import Grounds, RoundReport

Ruling = Literal["win", "push", "lose", "void"]
Sample = Literal["asked", "right", "wrong"]
UnsettledCause = Literal["no_verdict", "over_limit"]
Place = tuple[str, str]  # a seat, and an onlooker's name or OWN
OWN = ""


@dataclass(frozen=True, slots=True)
class Wager:
    """The chips at one place."""

    amount: Fraction
    when_shown: Fraction | None = None  # what it was, if it was changed after tiles were shown
    stands: bool = False  # although over the limit

    @property
    def is_late(self) -> bool:
        return self.when_shown not in (None, self.amount)


@dataclass(frozen=True, slots=True)
class Payouts:
    """What becomes of each stake of a round."""

    settlement: Settlement
    returned: list[Stake]  # voided
    unsettled: list[tuple[Stake, UnsettledCause]]


@dataclass(frozen=True)
class LedgerEntry:
    """A round's players, stakes, hands and rulings. Its money follows from these."""

    table: Table = field(compare=False)  # new outlines change no round
    label: str  # the round's number; a missed round has the one before and a letter
    banker: str  # a seat
    players: Mapping[str, str]  # by seat, for those that are taken
    pile: int = 1
    co_bank: bool = False
    dealer: str = ""
    for_money: bool = True
    wagers: Mapping[Place, Wager] = field(default_factory=dict)
    limit: Fraction | None = None  # the banker's own
    staked_against_house: Mapping[str, Fraction] = field(default_factory=dict)  # most recently
    dice: tuple[int, ...] = ()
    hands: Mapping[str, Setting] = field(default_factory=dict)
    verdicts: Mapping[str, Outcome | None] = field(default_factory=dict)  # of the seats shown
    grounds: Mapping[str, Grounds] = field(default_factory=dict)  # of the verdicts
    entered: frozenset[str] = frozenset()  # seats whose tiles a person gave or corrected
    alerts: tuple[Alert, ...] = ()
    rulings: Mapping[str, Ruling] = field(default_factory=dict)
    is_void: bool = False
    sample: Sample | None = None
    is_corrected: bool = False  # by a supervisor

    def with_report(self, report: RoundReport) -> "LedgerEntry":
        """Take the hands, verdicts and alerts from the round's latest report."""
        seats = (report.banker, *report.players)
        return replace(
            self,
            hands={each.seat: each.setting for each in seats if each.setting and each.is_final},
            grounds={p.seat: p.grounds for p in report.players if p.grounds},
            verdicts={p.seat: p.verdict.outcome if p.verdict else None for p in report.players},
            alerts=report.alerts,
        )

    def outcome(self, seat: str) -> Ruling | None:
        """Return a player's result: a person's ruling if there is one, or else the verdict."""
        if seat == self.banker:
            return None
        if self.is_void:
            return "void"
        return self.rulings.get(seat) or self.verdicts.get(seat)

    def is_over_limit(self, amount: Fraction) -> bool:
        limits = (self.limit, self.table.rules.limit)
        return any(limit is not None and amount > limit for limit in limits)

    @property
    def first_dealt(self) -> str | None:
        """The seat to which the dice send the first tiles."""
        rules = self.table.rules
        around = self.table.seats_from(self.banker)
        if rules.empty_seats == "skipped":
            around = [seat for seat in around if seat in self.players or seat == self.banker]
        return dealing_order(rules, around, self.dice)[0] if self.dice else None

    @property
    def bank(self) -> Bank:
        return Bank(self.players.get(self.banker, self.banker), self.co_bank, limit=self.limit)

    @cached_property
    def stakes(self) -> dict[Place, Stake]:
        """The stakes in play. A banker's own rest, as do onlookers' on the banker's seat."""
        house = self.table.house_seat
        banker = self.bank.who
        if not self.for_money:
            return {}
        stakes = {
            (seat, name): Stake(seat, name or self.players[seat], wager.amount, name != OWN)
            for (seat, name), wager in self.wagers.items()
            if wager.amount and seat != self.banker and name != banker
        }
        if house and house != self.banker and not self.co_bank:
            own = self.wagers.get((self.banker, OWN), Wager(Fraction())).amount
            if amount := self.staked_against_house.get(banker, own):
                stakes[house, OWN] = Stake(house, HOUSE, amount)
        return stakes

    @cached_property
    def payouts(self) -> Payouts:
        rules = self.table.rules
        around = self.table.seats_from(self.banker)
        playing: list[Stake] = []
        returned: list[Stake] = []
        unsettled: list[tuple[Stake, UnsettledCause]] = []
        for place, stake in sorted(self.stakes.items(), key=lambda item: around.index(item[0][0])):
            outcome = self.outcome(stake.seat)
            if outcome == "void":
                returned.append(stake)
            elif self.needs_ruling(place):
                unsettled.append((stake, "over_limit"))
            elif outcome is None:
                unsettled.append((stake, "no_verdict"))
            else:
                playing.append(stake)
        outcomes = {
            s: outcome for s in around if (outcome := self.outcome(s)) and outcome != "void"
        }
        settlement = settle(replace(rules, over_limit="stands"), self.bank, playing, outcomes)
        return Payouts(settlement, returned, unsettled)

    @property
    def net(self) -> dict[str, Fraction]:
        """What each person wins or loses."""
        settlement = self.payouts.settlement
        return settlement.net if settlement.stakes else {}

    def needs_ruling(self, place: Place) -> bool:
        """Say whether a stake is over the limit. Its chips lie there, so it is not refused."""
        wager = self.wagers.get(place)
        if not wager or wager.stands or self.table.rules.over_limit == "stands":
            return False
        return self.is_over_limit(wager.amount)

    def carry_over(self) -> "LedgerEntry":
        """Return an entry with only what stands from this round to the next."""
        return LedgerEntry(
            self.table,
            self.label,
            self.banker,
            self.players,
            dealer=self.dealer,
            for_money=self.for_money,
            wagers={
                place: Wager(each.amount) for place, each in self.wagers.items() if each.amount
            },
            limit=self.limit,
            staked_against_house=self.staked_against_house,
        )
