"""The rules core over HTTP. Each route answers as its command does with --json."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from fractions import Fraction
from functools import lru_cache
from threading import Lock

from fastapi import APIRouter, HTTPException
from pydantic import Field

from paigow.api.http.bodies import JsonRoute
from paigow.common.forms import Form, TextOrNumber
from paigow.common.json_types import Json
from paigow.rules.amounts import parse_optional_amount
from paigow.rules.chart import build_chart
from paigow.rules.play.deal import plan_deal, split_dice
from paigow.rules.play.evening_file import EveningRecord, play_record
from paigow.rules.play.manual_round import ManualStake, judge_manual_round, parse_bank
from paigow.rules.rulesets import RuleSet, choose_ruleset, list_rulesets
from paigow.rules.strategy.advice import advise_from_text
from paigow.rules.strategy.odds import Odds, exact_odds
from paigow.rules.strategy.probabilities import Opponent


class UnderRules(Form):
    rules: str | None = None
    options: dict[str, TextOrNumber] = Field({})


class StakeForm(Form):
    seat: TextOrNumber
    amount: TextOrNumber
    who: str | None = None


class JudgeForm(UnderRules):
    banker: str
    players: list[str | None] = Field(max_length=15)
    stakes: list[StakeForm] = Field([], max_length=200)
    bank: str | None = None
    funds: TextOrNumber | None = None
    limit: TextOrNumber | None = None
    dice: list[TextOrNumber] = Field([])


class DealForm(UnderRules):
    dice: list[TextOrNumber]
    players: int | None = None


class OddsForm(UnderRules):
    stake: TextOrNumber | None = None


class AdviseForm(OddsForm):
    tiles: str
    role: str = Field("player", alias="as")
    seen: str = ""


class EveningForm(EveningRecord):
    options: dict[str, TextOrNumber] = Field({})


def rules_routes(own: RuleSet, at_table: Callable[[], RuleSet]) -> APIRouter:
    router = APIRouter(prefix="/api", route_class=JsonRoute)
    opponent_for = lru_cache(4)(Opponent)
    opponent_for(own)  # a faulty house way is refused before the server starts
    counting = Lock()

    def in_force(form: UnderRules | EveningForm) -> RuleSet:
        return choose_ruleset(form.rules or at_table().name, at_table(), own).with_options(
            form.options
        )

    @lru_cache(16)
    def odds_for(rules: RuleSet, stake: Fraction | None) -> Odds:
        with _alone(counting):
            return exact_odds(opponent_for(rules), stake)

    @router.get("/rules")
    def rules() -> Json:
        """The rule sets that requests may name. The first is the default."""
        offered = list_rulesets(at_table(), own)
        return {"rules": [{"name": r.name, "options": r.options()} for r in offered.values()]}

    @router.post("/judge")
    def judge(form: JudgeForm) -> Json:
        rules = in_force(form)
        stakes = [ManualStake(stake.seat, stake.amount, stake.who) for stake in form.stakes]
        bank = parse_bank(rules, form.bank, form.funds, form.limit)
        dice = split_dice(rules, " ".join(form.dice))
        return judge_manual_round(rules, form.banker, form.players, stakes, bank, dice).to_json()

    @router.post("/deal")
    def deal(form: DealForm) -> Json:
        rules = in_force(form)
        return plan_deal(rules, split_dice(rules, " ".join(form.dice)), form.players).to_json()

    @router.post("/evening")
    def evening(form: EveningForm) -> Json:
        return play_record(in_force(form), form).to_json()

    @router.post("/advise")
    def advise(form: AdviseForm) -> Json:
        opponent = opponent_for(in_force(form))
        return advise_from_text(opponent, form.tiles, form.role, form.seen, form.stake).to_json()

    @router.post("/odds")
    def odds(form: OddsForm) -> Json:
        return odds_for(in_force(form), parse_optional_amount(form.stake, "the stake")).to_json()

    @router.post("/ranks")
    def ranks(form: UnderRules) -> Json:
        return build_chart(in_force(form)).to_json()

    return router


@contextmanager
def _alone(lock: Lock) -> Iterator[None]:
    """Odds take seconds of a core, which the camera needs too."""
    if not lock.acquire(blocking=False):
        raise HTTPException(429, "other odds are being worked out: try again in a few seconds")
    try:
        yield
    finally:
        lock.release()
