"""An evening written down round by round, and playing it through."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from pydantic import Field, ValidationError

from paigow.common.errors import InputError, prefix_errors
from paigow.common.forms import Form, TextOrNumber, to_input_error
from paigow.common.text import normalize_text, parse_name, quote_text, suggest_choices
from paigow.common.toml_files import load_toml
from paigow.rules.amounts import parse_amount, parse_optional_amount
from paigow.rules.hands import parse_setting
from paigow.rules.play.evening import EMPTY, Evening, PlayedRound
from paigow.rules.play.evening_report import EveningReport
from paigow.rules.play.settlement import HOUSE, Bank, Stake
from paigow.rules.rulesets import RuleSet, find_ruleset

FILE_VERSION = 1
_MOST_ROUNDS = 2000
_MOST_PEOPLE = 200


class RoundRecord(Form):
    players: list[TextOrNumber] | None = Field(None, max_length=64)
    banker: TextOrNumber | None = None
    co_bank: bool = False
    funds: TextOrNumber | None = None
    limit: TextOrNumber | None = None
    dice: list[TextOrNumber] = Field([])
    hands: dict[str, str]
    stakes: dict[str, TextOrNumber] = Field({})
    onlookers: dict[str, dict[str, TextOrNumber]] = Field({})


class EveningRecord(Form):
    rules: str
    players: list[TextOrNumber] = Field(max_length=64)
    banker: TextOrNumber | None = None
    rounds: list[RoundRecord] = Field([], max_length=_MOST_ROUNDS)


def play_file(path: Path) -> EveningReport:
    def play(document: Mapping[str, object]) -> EveningReport:
        try:
            record = EveningRecord.model_validate(document)
        except ValidationError as error:
            raise to_input_error(error.errors()) from None
        return play_record(find_ruleset(record.rules, path.parent), record)

    return load_toml(path, FILE_VERSION, play)


def play_record(rules: RuleSet, record: EveningRecord) -> EveningReport:
    people = _People()
    evening = Evening(rules).seated(people.seating(record.players))
    evening = evening.opened_by(record.banker and people.seated(record.banker, evening))
    rounds = []
    for number, entry in enumerate(record.rounds, start=1):
        with prefix_errors(f"round {number}"):
            evening, played = _play(evening, entry, people)
        rounds.append(played)
    return EveningReport(rounds, evening)


class _People:
    """A name is one person in any letter case, and keeps its first spelling."""

    def __init__(self) -> None:
        self._spellings = {HOUSE: HOUSE}

    def named(self, typed: str) -> str:
        name = parse_name(typed, "a name")
        name = self._spellings.setdefault(normalize_text(name), name)
        if len(self._spellings) > _MOST_PEOPLE + 1:
            raise InputError(f"an evening has at most {_MOST_PEOPLE} people")
        return name

    def seating(self, names: Iterable[str]) -> list[str]:
        return [self.named(name) if name.strip() else EMPTY for name in names]

    def seated(self, typed: str, evening: Evening) -> str:
        if (name := self.named(typed)) not in evening.seats:
            hint = suggest_choices(typed, (who for who in evening.seats if who != EMPTY))
            raise InputError(f"{quote_text(typed)} has no seat. {hint}")
        return name


def _play(evening: Evening, entry: RoundRecord, people: _People) -> tuple[Evening, PlayedRound]:
    if entry.players is not None:
        evening = evening.seated(people.seating(entry.players))
    settings = {}
    for typed, text in entry.hands.items():
        if (who := people.seated(typed, evening)) in settings:
            raise InputError(f"{who} has hands twice")
        with prefix_errors(who):
            settings[who] = parse_setting(text, evening.rules.hands_each)

    def staked(seat: str, amounts: Mapping[str, str]) -> Iterable[Stake]:
        seat = people.seated(seat, evening)
        for who, amount in zip(map(people.named, amounts), amounts.values(), strict=True):
            yield Stake(seat, who, parse_amount(amount, f"the stake of {who}"), who != seat)

    own = [(who, {who: amount}) for who, amount in entry.stakes.items()]
    stakes = [stake for each in [*own, *entry.onlookers.items()] for stake in staked(*each)]
    bank = Bank(
        people.seated(entry.banker, evening) if entry.banker else evening.banker,
        entry.co_bank,
        parse_optional_amount(entry.funds, "the banker's money"),
        parse_optional_amount(entry.limit, "the limit"),
    )
    return evening.play(bank, settings, stakes, entry.dice)
