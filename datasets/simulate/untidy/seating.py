"""Decides who plays each round, and who banks it."""

from dataclasses import dataclass

from paigow.datasets.simulate.untidy.stage import Stage

_MAX_HIDDEN_ROUNDS = 3
_VISIBLE_BREAKS = {"player_joins", "player_leaves", "misdeal"}


@dataclass(frozen=True, slots=True)
class RoundPlan:
    """Who takes part in a round. Seats are in dealing order."""

    banker: str
    house: str | None  # the dealer's seat, unless the bank rotates
    pile: int  # from 1
    players: list[str]
    dead_seats: list[str]  # empty, but dealt to
    is_recorded: bool
    habits: list[str]

    @property
    def dealt_seats(self) -> list[str]:
        return [self.banker, *self.players, *self.dead_seats]


class Seating:
    """Plans one round after another, as players come and go and the bank passes."""

    def __init__(self, stage: Stage, has_marker: bool) -> None:
        self._stage = stage
        self._has_marker = has_marker
        self._seats = list(stage.places)
        self._banker = self._seats[0]
        self._house = None if stage.rules.bank == "rotates" else self._banker
        self._seated = list(self._seats)
        for seat in stage.shuffled(self._seats[1:]):
            if len(self._seated) > 2 and stage.leanings.draw("seat_stays_empty"):
                self._seated.remove(seat)

        self._count = 0
        self._hidden_left = 0
        self._last_players: list[str] = []
        self._is_recorded = True
        self._habits: list[str] = []

    def plan_round(self) -> RoundPlan:
        """Return the plan of the next round."""
        rules = self._stage.rules
        self._habits = []
        self._decide_recording()
        bank_may_pass = self._count > 0 and self._count % rules.rounds_per_bank == 0
        if self._count > 0:
            self._come_and_go(bank_may_pass)
        self._does("misdeal")
        if bank_may_pass and self._house is None:
            self._rotate_bank()
        elif bank_may_pass and rules.bank == "offered":
            self._offer_bank()

        players = self._choose_players()
        empty = [seat for seat in self._after(self._banker) if seat not in players]
        if len(self._seated) < len(self._seats):
            self._habits.append("seat_stays_empty")
        deals_dead = bool(empty) and rules.empty_seats == "dealt" and self._does("dead_hand_dealt")
        pile = self._count % rules.piles + 1
        self._count += 1
        self._last_players = players
        dead_seats = empty if deals_dead else []
        return RoundPlan(
            self._banker, self._house, pile, players, dead_seats, self._is_recorded, self._habits
        )

    def _does(self, habit: str) -> bool:
        occurs = self._is_recorded and self._stage.leanings.draw(habit)
        if occurs:
            self._habits.append(habit)
        return occurs

    def _after(self, seat: str) -> list[str]:
        """Return the other seats, counterclockwise from this one."""
        index = self._seats.index(seat)
        return self._seats[index + 1 :] + self._seats[:index]

    def _decide_recording(self) -> None:
        stage = self._stage
        was_recorded = self._is_recorded
        if self._count > 0 and was_recorded and stage.leanings.draw("gap_hides_rounds"):
            self._hidden_left = stage.random.randint(1, _MAX_HIDDEN_ROUNDS)
        self._is_recorded = self._hidden_left == 0
        self._hidden_left = max(self._hidden_left - 1, 0)
        if not was_recorded:
            self._habits.append("gap_hides_rounds")

    def _come_and_go(self, bank_may_pass: bool) -> None:
        choice = self._stage.random.choice
        empty = [seat for seat in self._seats if seat not in self._seated]
        staying = {self._house, None if bank_may_pass and not self._house else self._banker}
        # Only the leaving of someone who just played can be seen.
        present = [self._banker, *self._last_players]
        free_to_go = [seat for seat in present if seat not in staying]
        if empty and self._does("player_joins"):
            self._seated.append(choice(empty))
        elif len(self._seated) > 2 and free_to_go and self._does("player_leaves"):
            self._seated.remove(choice(free_to_go))

    def _rotate_bank(self) -> None:
        heirs = [seat for seat in self._after(self._banker) if seat in self._seated]
        can_keep = self._banker in self._seated
        out_of_turn = [*heirs[1:2], *([self._banker] if can_keep else [])]
        if self._has_marker:
            if can_keep and self._does("banker_keeps_bank"):
                return
            skips = len(heirs) > 1 and self._does("bank_skips_seat")
            self._banker = heirs[1] if skips else heirs[0]
        elif _VISIBLE_BREAKS.intersection(self._habits) and self._does("bank_passes_out_of_turn"):
            self._banker = self._stage.random.choice(out_of_turn)
        else:
            self._banker = heirs[0]

    def _offer_bank(self) -> None:
        takers = [seat for seat in self._last_players if seat in self._seated]
        if self._banker == self._house:
            if takers and self._does("player_banks"):
                self._banker = self._stage.random.choice(takers)
        elif self._has_marker and not self._stage.leanings.draw("bank_returns_to_house"):
            self._habits += ["player_banks", "banker_keeps_bank"]
        else:
            self._habits.append("bank_returns_to_house")
            self._banker = self._seats[0]

    def _choose_players(self) -> list[str]:
        players = [seat for seat in self._after(self._banker) if seat in self._seated]
        # A newcomer plays at once, or nothing would show that they had come.
        regulars = [seat for seat in players if seat in self._last_players and seat != self._house]
        if len(players) > 1 and regulars and self._does("player_sits_out"):
            players.remove(self._stage.random.choice(regulars))
        return players
