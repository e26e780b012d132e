"""What goes before a round's showing, and holds through it: the dice and the betting spots."""

import math
from collections.abc import Collection

from paigow.rules.rulesets import RuleSet
from paigow.table.rounds.showing import Seats
from paigow.vision.sighting import SpotSighting, Throw, View

_STAKING_S = 1.3  # a spot hidden for longer before the close may have taken a stake unseen
_REDEAL_S = 1.0  # with every seat empty for this long, whatever lay there was no deal


class DiceAndBets:
    def __init__(self, rules: RuleSet, since_s: float = -math.inf, last_throw: int = 0) -> None:
        self.dice: tuple[int, ...] = ()
        self.dice_are_unsure = False
        self.is_dealt = False
        self.last_throw = last_throw
        self.at_close: dict[str, SpotSighting] = {}
        self.at_settlement: dict[str, SpotSighting] = {}  # until then, the latest look
        self._rules, self._since_s = rules, since_s
        self._seen_s: dict[str, float] = {}  # when each spot was last clear, while bets were open
        self._judged_s: dict[str, float] = {}

    @property
    def changed_spots(self) -> list[str]:
        looks = self.at_settlement.items()
        return [seat for seat, look in looks if look.arrangement != self.at_close[seat].arrangement]

    def step(
        self, view: View, seats: Seats, *, has_shown: bool, judged: Collection[str], banker: str
    ) -> None:
        if sum(now.only_backs for now in seats.values()) >= 2:
            self.is_dealt = True
        elif all(now.is_empty and now.quiet_s >= _REDEAL_S for now in seats.values()):
            self.is_dealt = False
        awaits_the_deal = not has_shown and sum(bool(now.tiles) for now in seats.values()) < 2
        thrown = view.throw is not None and self._take(view.throw, awaits_the_deal)
        is_open = not has_shown
        if self._rules.stake_time == "before_dice":
            is_open &= thrown or not (self.dice or self.is_dealt)
        if is_open:
            self._seen_s |= dict.fromkeys(view.spots, view.time_s)
            looks = {**self.at_close, **view.spots}.items()
            self.at_close = {
                s: e for s, e in looks if view.time_s - self._seen_s.get(s, 0) <= _STAKING_S
            }
            self.at_settlement = {}
            return
        # The camera may know the banker's hand from a peek, but nothing is paid while it lies down.
        now_s = math.inf if seats[banker].only_backs or not seats[banker].tiles else view.time_s
        self._judged_s = {seat: min(self._judged_s.get(seat, math.inf), now_s) for seat in judged}
        for seat, look in view.spots.items():
            if look.rested_s <= self._judged_s.get(seat, math.inf):
                # A spot that was hidden at the close has the benefit of the doubt until it is seen.
                self.at_close.setdefault(seat, look)
                self.at_settlement[seat] = look

    def _take(self, throw: Throw, awaits_the_deal: bool) -> bool:
        """Dice still lying from the last round, or moved aside after the deal, are no throw."""
        is_new = throw.number != self.last_throw
        self.last_throw = throw.number
        if not (is_new or self.dice_are_unsure) or self._rules.dice == "random_number":
            return False
        if is_new and not (awaits_the_deal and throw.rested_s > self._since_s):
            return False
        sure = throw.sure and len(throw.values) == int(self._rules.dice)
        self.dice, self.dice_are_unsure = throw.values if sure else (), not sure
        return sure and is_new
