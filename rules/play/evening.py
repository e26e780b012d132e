"""An evening from round to round: who sits, who banks, which pile is next, and the accounts."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction

from paigow.common.errors import InputError
from paigow.rules.hands import Setting, check_fits_one_set, tiles_of
from paigow.rules.play.deal import dealing_order
from paigow.rules.play.settlement import HOUSE, Balances, Bank, Settlement, Stake, settle
from paigow.rules.rulesets import RuleSet
from paigow.rules.tiles import Tile
from paigow.rules.verdicts import Verdict, judge, sort_high_first

EMPTY = ""


@dataclass(frozen=True, slots=True)
class PlayedRound:
    pile: int
    first: str | None  # whose seat the dice chose: EMPTY for nobody's, None without dice
    settings: dict[str, Setting]
    verdicts: dict[str, Verdict]
    settlement: Settlement


@dataclass(frozen=True, slots=True)
class Evening:
    """A seat goes by its player's name. Each step gives a new evening, or raises and costs none."""

    rules: RuleSet
    seats: tuple[str, ...] = ()  # counterclockwise; the house, if it plays, has the first
    bank_seat: int = 0  # where the bank is, or where a player last took it
    rounds_banked: int = 0  # running, by one player
    pile: int = 1
    seen: tuple[Tile, ...] = ()  # since the shuffle
    # Who may take an offered bank, each with what the house would stake against them.
    takers: Balances = field(default_factory=dict)
    balances: Balances = field(default_factory=dict)

    @property
    def banker(self) -> str:
        """Unless a player takes up an offer."""
        return self.seats[self.bank_seat] if self.rules.bank == "rotates" else HOUSE

    @property
    def offered_to(self) -> list[str]:
        first = self.bank_seat + (self.rounds_banked == 0)
        return [who for who in _from(self.seats, first) if who in self.takers]

    def seated(self, players: Sequence[str]) -> "Evening":
        """Everyone's place from now on. The bank stays with its seat, unless that is left empty."""
        rules = self.rules
        seats = [*players] if rules.bank == "rotates" else [HOUSE, *players]
        present = [who for who in seats if who != EMPTY]
        if HOUSE in players:
            raise InputError(f'"{HOUSE}" cannot be a player\'s name')
        if len(seats) > rules.seats:
            room = rules.seats - len(seats) + len(players)
            raise InputError(f"{rules.name} seats at most {room} players, not {len(players)}")
        if len(present) < 2:
            raise InputError("a round needs a banker and at least one player")
        if twice := [who for who in present if present.count(who) > 1]:
            raise InputError(f"{twice[0]} has two seats")
        evening = replace(self, seats=(*seats, *[EMPTY] * (rules.seats - len(seats))))
        if evening.banker == EMPTY:
            return replace(evening._bank_passed(), pile=1, seen=())
        return evening

    def opened_by(self, banker: str | None) -> "Evening":
        """Unless one is named, the last player banks first, as the last to throw the dice."""
        if self.rules.bank != "rotates":
            if banker not in (None, HOUSE):
                raise InputError(f"the house banks the first round in {self.rules.name}")
            return self
        last = [who for who in self.seats if who != EMPTY][-1]
        return replace(self, bank_seat=self.seats.index(banker or last))

    def play(
        self,
        bank: Bank,
        settings: Mapping[str, Setting],
        stakes: Sequence[Stake],
        dice: Sequence[object] = (),
    ) -> tuple["Evening", PlayedRound]:
        rules = self.rules
        self._check(bank, settings, stakes)
        if bank.who != self.banker and not bank.with_house:
            if HOUSE not in settings:
                raise InputError(f"the house plays against {bank.who}'s bank: give its hands")
            stakes = [*stakes, Stake(HOUSE, HOUSE, self.takers[bank.who])]
        around = [
            who
            for who in _from(self.seats, self.seats.index(bank.who))
            if who != EMPTY or rules.empty_seats == "dealt"
        ]
        dealt = dealing_order(rules, around, dice) if dice else None
        if rules.short_bank == "in_order" and bank.funds is not None:
            if dealt is None:
                raise InputError("a short bank is settled in dealing order: give the dice")
            around = dealt
        verdicts = {
            who: judge(rules, settings[who], settings[bank.who])
            for who in around
            if who in settings and who != bank.who
        }
        settlement = settle(rules, bank, stakes, {who: v.outcome for who, v in verdicts.items()})
        ordered = {who: sort_high_first(rules, setting) for who, setting in settings.items()}
        played = PlayedRound(self.pile, dealt[0] if dealt else None, ordered, verdicts, settlement)
        return self._after(played), played

    def _check(self, bank: Bank, settings: Mapping[str, Setting], stakes: Sequence[Stake]) -> None:
        if bank.who != self.banker and bank.who not in self.offered_to:
            if self.rules.bank != "offered":
                raise InputError(f"the bank is with {self.banker}, not {bank.who}")
            raise InputError(
                f"{bank.who} cannot bank without having staked against the house in the last round"
            )
        if bank.who not in settings:
            raise InputError(f"the hands of the banker, {bank.who}, are missing")
        if any(stake.who == HOUSE for stake in stakes):
            raise InputError("the rules fix the house's stake: leave it out")
        holdings = {who: tiles_of(setting) for who, setting in settings.items()}
        check_fits_one_set({"the shuffle's first pile": self.seen, **holdings})

    def _after(self, played: PlayedRound) -> "Evening":
        rules, banker = self.rules, played.settlement.bank.who
        balances = dict(self.balances)
        for who, amount in played.settlement.net.items():
            balances[who] = balances.get(who, Fraction()) + amount
        shown = tuple(tile for setting in played.settings.values() for tile in tiles_of(setting))
        pile = self.pile % rules.piles + 1
        after = replace(self, balances=balances, pile=pile, seen=shown if pile > 1 else ())
        if banker == HOUSE:
            own = (each.stake for each in played.settlement.stakes if not each.stake.onlooker)
            takers = {stake.who: stake.amount for stake in own if rules.bank == "offered"}
            return replace(after, takers=takers, rounds_banked=0)
        after = replace(after, bank_seat=self.seats.index(banker))
        if (rounds := self.rounds_banked + 1) < rules.rounds_per_bank:
            takers = {who: stake for who, stake in self.takers.items() if who == banker}
            return replace(after, takers=takers, rounds_banked=rounds)
        if rules.bank == "offered":
            return replace(after, takers={}, rounds_banked=0)
        return after._bank_passed()

    def _bank_passed(self) -> "Evening":
        heir = next(who for who in _from(self.seats, self.bank_seat + 1) if who != EMPTY)
        return replace(self, bank_seat=self.seats.index(heir), rounds_banked=0)


def _from(seats: Sequence[str], first: int) -> list[str]:
    return [*seats[first:], *seats[:first]]
