"""One round from typed hands and stakes, with seats numbered from the banker's right."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from paigow.common.errors import InputError, prefix_errors
from paigow.common.json_types import JsonObject
from paigow.common.text import normalize_text, parse_choice, parse_name, quote_text
from paigow.rules.amounts import parse_amount, parse_optional_amount
from paigow.rules.hands import Setting, check_fits_one_set, parse_setting, tiles_of
from paigow.rules.play.deal import BANKER, plan_deal
from paigow.rules.play.settlement import HOUSE, Bank, Settlement, Stake, settle
from paigow.rules.rulesets import RuleSet
from paigow.rules.verdicts import Verdict, judge


@dataclass(frozen=True, slots=True)
class ManualStake:
    seat: str
    amount: object
    who: str | None = None  # an onlooker, or the house


@dataclass(frozen=True, slots=True)
class ManualRound:
    verdicts: dict[str, Verdict]
    settlement: Settlement | None

    def to_json(self) -> JsonObject:
        seats = [{"seat": seat, **verdict.to_json()} for seat, verdict in self.verdicts.items()]
        money = {"settlement": self.settlement.to_json()} if self.settlement else {}
        return {"seats": seats, **money}

    def describe(self) -> str:
        parts = [verdict.describe(f"seat {seat}") for seat, verdict in self.verdicts.items()]
        return "\n".join([*parts, self.settlement.describe()] if self.settlement else parts)


def parse_bank(rules: RuleSet, kind: str | None, funds: object, limit: object) -> Bank:
    usual = "player" if rules.bank == "rotates" else HOUSE
    kind = parse_choice(kind or usual, (HOUSE, "player", "co-bank"), "the bank cannot be")
    return Bank(
        HOUSE if kind == HOUSE else BANKER,
        kind == "co-bank",
        parse_optional_amount(funds, "the banker's money"),
        parse_optional_amount(limit, "the limit"),
    )


def judge_manual_round(
    rules: RuleSet,
    banker: str,
    players: Sequence[str | None],
    stakes: Sequence[ManualStake],
    bank: Bank,
    dice: Sequence[object] = (),
) -> ManualRound:
    """A player of None is an empty seat. The dice say which seat is settled first."""
    banker_setting = _setting(rules, BANKER, banker)
    seats = {
        str(number): _setting(rules, f"seat {number}", text)
        for number, text in enumerate(players, start=1)
        if text is not None
    }
    holdings = {f"seat {seat}": tiles_of(setting) for seat, setting in seats.items()}
    check_fits_one_set({BANKER: tiles_of(banker_setting), **holdings})
    verdicts = {seat: judge(rules, setting, banker_setting) for seat, setting in seats.items()}
    order = plan_deal(rules, dice, len(players)).order if dice else list(seats)
    if not stakes:
        return ManualRound(verdicts, None)
    if rules.short_bank != "in_order":
        order = list(seats)
    outcomes = {seat: verdicts[seat].outcome for seat in order if seat in seats}
    return ManualRound(verdicts, settle(rules, bank, _stakes(stakes, list(seats)), outcomes))


def _setting(rules: RuleSet, who: str, text: str) -> Setting:
    with prefix_errors(who):
        return parse_setting(text, rules.hands_each)


def _stakes(typed: Iterable[ManualStake], seats: list[str]) -> Iterable[Stake]:
    spelling = {HOUSE: HOUSE, BANKER: BANKER} | {f"seat {n}": f"seat {n}" for n in seats}
    for stake in typed:
        if not seats:
            raise InputError(f"there is a stake on seat {quote_text(stake.seat)}, but no player")
        seat = parse_choice(
            stake.seat, seats, "a stake needs a player's tiles, and there is no seat"
        )
        name = f"seat {seat}" if stake.who is None else parse_name(stake.who, "an onlooker")
        who = spelling.setdefault(normalize_text(name), name)
        amount = parse_amount(stake.amount, f"the stake of {who}")
        yield Stake(seat, who, amount, onlooker=who not in (f"seat {seat}", HOUSE))
