"""What each stake of a round wins or loses, and what the bank and the house are left with."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

from paigow.common.errors import InputError
from paigow.common.json_types import JsonObject
from paigow.common.text import normalize_text
from paigow.rules.amounts import format_amount
from paigow.rules.rulesets import RuleSet
from paigow.rules.verdicts import Outcome

HOUSE = "house"

Balances = dict[str, Fraction]

_SIGNS: dict[Outcome, int] = {"win": 1, "push": 0, "lose": -1}
_NO_CHARGES = Fraction(), Fraction()


@dataclass(frozen=True, slots=True)
class Stake:
    seat: str
    who: str
    amount: Fraction
    onlooker: bool = False


@dataclass(frozen=True, slots=True)
class Bank:
    who: str
    with_house: bool = False  # a co-bank, of which each carries half
    funds: Fraction | None = None  # the banker's own; None is enough for anything
    limit: Fraction | None = None  # on each stake

    @property
    def own_share(self) -> Fraction:
        return Fraction(1, 2) if self.with_house else Fraction(1)


@dataclass(frozen=True, slots=True)
class SettledStake:
    stake: Stake
    outcome: Outcome
    covered: Fraction  # less than the stake if the bank ran short
    commission: Fraction
    fee: Fraction
    over_limit: bool

    @property
    def won(self) -> Fraction:
        """From the bank, before the house's charges."""
        return self.covered * _SIGNS[self.outcome]

    @property
    def net(self) -> Fraction:
        return self.won - self.commission - self.fee

    def to_json(self) -> JsonObject:
        amounts = {
            "stake": self.stake.amount,
            "covered": self.covered,
            "commission": self.commission,
            "fee": self.fee,
            "net": self.net,
        }
        return {
            "seat": self.stake.seat,
            "who": self.stake.who,
            "outcome": self.outcome,
            **{key: format_amount(amount) for key, amount in amounts.items()},
            "over_limit": self.over_limit,
        }

    def describe(self) -> str:
        stake, notes = self.stake, []
        if self.commission:
            notes.append(
                f"{format_amount(self.won)} less {format_amount(self.commission)} commission"
            )
        if self.covered < stake.amount:
            notes.append(
                f"the bank covers {format_amount(self.covered)} of {format_amount(stake.amount)}"
            )
        if self.over_limit:
            notes.append("over the limit, but stands")
        if self.fee:
            notes.append(f"and a fee of {format_amount(self.fee)} to the house")
        if self.won > 0:
            action = f"pay {format_amount(self.won - self.commission)} to"
        elif self.won < 0:
            action = f"collect {format_amount(-self.won)} from"
        else:
            action = f"return {format_amount(stake.amount)} to"
        return f"{action} {stake.who}" + (f" ({'; '.join(notes)})" if notes else "")


@dataclass(frozen=True, slots=True)
class Settlement:
    bank: Bank
    stakes: list[SettledStake]  # in the order in which the dealer handles them
    bank_commission: Fraction
    bank_fee: Fraction

    @property
    def net(self) -> Balances:
        net: Balances = defaultdict(Fraction)
        for each in self.stakes:
            net[each.stake.who] += each.net
        taken = -total(each.won for each in self.stakes)
        bank_charges = self.bank_commission + self.bank_fee
        net[self.bank.who] += taken * self.bank.own_share - bank_charges
        charges = bank_charges + total(each.commission + each.fee for each in self.stakes)
        if charges or self.bank.with_house:
            net[HOUSE] += charges + taken * (1 - self.bank.own_share)
        return dict(net)

    def steps(self) -> list[str]:
        charges = {"commission on the net win": self.bank_commission, "fee": self.bank_fee}
        return [each.describe() for each in self.stakes] + [
            f"collect {format_amount(amount)} from {self.bank.who} ({name})"
            for name, amount in charges.items()
            if amount
        ]

    def to_json(self) -> JsonObject:
        return {
            "stakes": [each.to_json() for each in self.stakes],
            "bank": {
                "who": self.bank.who,
                "co_bank": self.bank.with_house,
                "commission": format_amount(self.bank_commission),
                "fee": format_amount(self.bank_fee),
            },
            "net": {who: format_amount(amount) for who, amount in self.net.items()},
            "steps": self.steps(),
        }

    def describe(self) -> str:
        return "\n  ".join(["Settlement", *self.steps(), f"net: {format_balances(self.net)}"])


def total(amounts: Iterable[Fraction]) -> Fraction:
    return sum(amounts, Fraction())


def format_balances(balances: Balances) -> str:
    return ", ".join(f"{who} {format_amount(amount, '+')}" for who, amount in balances.items())


def settle(
    rules: RuleSet, bank: Bank, stakes: Iterable[Stake], outcomes: Mapping[str, Outcome]
) -> Settlement:
    """Seats are settled in the order of `outcomes`, and a seat's player before its onlookers."""
    placed = [stake for stake in stakes if stake.amount]
    _check_bank(rules, bank, placed)
    _check_stakes(rules, bank, placed, outcomes)
    placed.sort(key=lambda stake: (list(outcomes).index(stake.seat), stake.onlooker))
    in_order = rules.short_bank == "in_order" and bank.funds is not None
    held = (bank.funds or 0) / bank.own_share
    settled = []
    for stake in placed:
        outcome = outcomes[stake.seat]
        covered = min(stake.amount, held) if in_order else stake.amount
        won = covered * _SIGNS[outcome]
        held -= won
        charges = _charges(rules, stake.who, won) if covered else _NO_CHARGES
        settled.append(
            SettledStake(stake, outcome, covered, *charges, _is_over(rules, bank, stake))
        )
    if rules.showing == "banker_first" and not in_order:
        # Losing stakes are taken as each seat is opened, and winners paid afterwards.
        settled.sort(key=lambda each: each.outcome == "win")
    own_win = -total(each.won for each in settled) * bank.own_share
    charges = _charges(rules, bank.who, own_win) if settled else _NO_CHARGES
    return Settlement(bank, settled, *charges)


def _charges(rules: RuleSet, who: str, won: Fraction) -> tuple[Fraction, Fraction]:
    """The commission and the fee. The house charges itself nothing."""
    return _NO_CHARGES if who == HOUSE else (rules.commission_on(won), rules.fee)


def _limit(rules: RuleSet, bank: Bank) -> Fraction | None:
    return min((limit for limit in (rules.limit, bank.limit) if limit is not None), default=None)


def _is_over(rules: RuleSet, bank: Bank, stake: Stake) -> bool:
    limit = _limit(rules, bank)
    # The rules fix the house's stake, so no banker can limit it.
    return limit is not None and stake.amount > limit and stake.who != HOUSE


def _check_bank(rules: RuleSet, bank: Bank, stakes: Sequence[Stake]) -> None:
    if rules.bank == "house" and bank.who != HOUSE:
        raise InputError(f"only the house banks in {rules.name}")
    if rules.bank == "rotates" and (bank.who == HOUSE or bank.with_house):
        raise InputError(f"the house never banks in {rules.name}: a player does")
    if bank.who == HOUSE and (bank.with_house or bank.funds is not None):
        raise InputError("funds and co-banking are for a player who banks, but the house banks")
    needed = total(stake.amount for stake in stakes) * bank.own_share
    if rules.short_bank == "covers_all" and bank.funds is not None and bank.funds < needed:
        raise InputError(
            f"{bank.who} must cover every stake, which takes {format_amount(needed)},"
            f" but has {format_amount(bank.funds)}"
        )


def _check_stakes(
    rules: RuleSet, bank: Bank, stakes: Sequence[Stake], outcomes: Mapping[str, Outcome]
) -> None:
    counts = Counter((stake.seat, normalize_text(stake.who)) for stake in stakes)
    for stake in stakes:
        if stake.who == bank.who or (stake.who == HOUSE and bank.with_house):
            raise InputError(f"{stake.who} banks, and cannot also stake")
        if stake.seat not in outcomes:
            raise InputError(f"{stake.who} has a stake on {stake.seat}, who shows no tiles")
        if counts[stake.seat, normalize_text(stake.who)] > 1:
            raise InputError(f"{stake.who} has two stakes on one seat: give their sum")
        if rules.over_limit == "refuse" and _is_over(rules, bank, stake):
            raise InputError(
                f"the stake of {stake.who}, {format_amount(stake.amount)}, is over the limit."
                f" The most is {format_amount(_limit(rules, bank) or Fraction())}."
            )
