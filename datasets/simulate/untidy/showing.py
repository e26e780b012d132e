"""Turns the hands up, in each of the orders in which tables do."""

from paigow.datasets.simulate.trajectories import Pose
from paigow.datasets.simulate.untidy.dealing import Deal, DealtHand
from paigow.datasets.simulate.untidy.stage import Stage
from paigow.rules.verdicts import judge

_WHOLE = slice(None)
_HIGH = slice(0, 2)
_LOW = slice(2, 4)


class Showing:
    """Shows the hands of one round, and leaves them long enough to be compared."""

    def __init__(self, stage: Stage, deal: Deal) -> None:
        self._stage = stage
        self._deal = deal
        closed = [hand for hand in deal.players if not hand.is_open]
        is_slow = bool(closed) and stage.does("slow_player")
        self._slow_player = stage.random.choice(closed) if is_slow else None
        self._removes_losers = stage.would("losers_removed")

        by_group = [hand for hand in deal.hands if hand.shows_by_group and not hand.is_open]
        self._low_first: list[DealtHand] = []
        if by_group and stage.does("low_group_first"):
            self._low_first = stage.random.choice([by_group, [stage.random.choice(by_group)]])

    def show(self) -> None:
        """Show every hand."""
        stage = self._stage
        deal = self._deal
        if stage.rules.showing == "banker_first":
            self._show_bank_first()
        elif deal.style == "shown_in_order":
            self._show_hand_by_hand()
        else:
            self._show_freely()

        if stage.does("arm_rests_on_tiles"):
            stage.wait(-0.2, 0.8)
            hand = stage.random.choice(deal.on_table(deal.hands))
            stage.cover(hand.tiles, stage.random.choice([0.5, 1.5, 4.0]), hand.place)
        stage.wait(1.3, 2.0)
        for hand in stage.in_turn(deal.on_table(deal.players), 0.1, 0.3):
            if self._is_removed(hand):
                self._remove(hand)
        stage.maybe_drop_recording(max_s=8.0)

    def _show_hand_by_hand(self) -> None:
        """Show the players' first groups, then the banker's, and then the second groups."""
        stage = self._stage
        deal = self._deal
        closed = [hand for hand in deal.players if not hand.is_open]
        for step in range(stage.rules.hands_each):
            prompt = [hand for hand in closed if step > 0 or hand is not self._slow_player]
            for hand in stage.in_turn(prompt, 0.1, 0.35):
                self._turn_up(hand, self._parts(hand)[step], hand.place)
            if self._slow_player and step == 0:
                stage.wait(2.0, 6.0)
                slow = self._slow_player
                self._turn_up(slow, self._parts(slow)[step], slow.place)
            stage.wait(0.0, 0.4)
            self._turn_up(deal.banker, self._parts(deal.banker)[step], deal.banker.place)
            if step + 1 < stage.rules.hands_each:
                stage.wait(0.6, 1.0)
                self._maybe_turn_first_groups_down([*closed, deal.banker])

    def _maybe_turn_first_groups_down(self, hands: list[DealtHand]) -> None:
        stage = self._stage
        if stage.does("high_groups_turned_down"):
            stage.wait(0.7, 1.2)
            for hand in stage.together(hands, 0.3):
                stage.turn_down(hand.tiles[self._parts(hand)[0]], hand.place)

    def _show_freely(self) -> None:
        """Let every seat show when it likes, the banker among them."""
        stage = self._stage
        within_s = 0.2 if self._deal.style == "shown_all_at_once" else 2.5
        closed = [hand for hand in self._deal.hands if not hand.is_open]
        prompt = [hand for hand in closed if hand is not self._slow_player]
        for hand in stage.together(prompt, within_s):
            self._open(hand, hand.place)
        self._wait_for_slow_player()

    def _show_bank_first(self) -> None:
        """Have the dealer open the bank's hand, and then the players'."""
        stage = self._stage
        deal = self._deal
        self._open(deal.banker, stage.dealer)
        stage.wait(0.5, 0.9)
        # A hand that has lain open is set at once, before it could pass for shown.
        for hand in deal.players:
            if hand.is_open:
                self._turn_up(hand, _WHOLE, stage.dealer)

        closed = [hand for hand in deal.players if not hand.is_open]
        prompt = [hand for hand in closed if hand is not self._slow_player]
        if deal.style == "shown_all_at_once":
            for hand in stage.together(prompt, 0.2):
                self._open(hand, hand.place)
        else:
            if deal.style == "shown_in_any_order":
                prompt = stage.shuffled(prompt)
            for hand in stage.in_turn(prompt, 0.4, 0.8):
                self._open(hand, stage.dealer)
                if self._is_removed(hand):
                    stage.wait(1.2, 1.8)
                    self._remove(hand)
        self._wait_for_slow_player()

    def _wait_for_slow_player(self) -> None:
        if self._slow_player:
            self._stage.wait(2.0, 7.0)
            self._open(self._slow_player, self._slow_player.place)

    def _is_removed(self, hand: DealtHand) -> bool:
        if not self._removes_losers:
            return False
        return judge(self._stage.rules, hand.setting, self._deal.banker.setting).outcome == "lose"

    def _remove(self, hand: DealtHand) -> None:
        self._stage.note("losers_removed")
        self._deal.sweep(self._stage, hand, face_up=self._stage.does("discards_face_up"))

    def _parts(self, hand: DealtHand) -> list[slice]:
        """Return the parts of a hand that are turned up one after the other."""
        if not hand.shows_by_group:
            return [_WHOLE]
        return [_LOW, _HIGH] if hand in self._low_first else [_HIGH, _LOW]

    def _open(self, hand: DealtHand, by: Pose) -> None:
        """Show all of one hand. One that is not yet set is first laid out as it comes."""
        stage = self._stage
        if hand.is_unset:
            poses = hand.poses_in(stage, stage.random.choice(("even_row", "even_row", "apart")))
            stage.turn_up(stage.shuffled(hand.tiles), poses, stage.dealer)
            stage.wait(0.4, 1.4)
            by = stage.dealer
        for number, part in enumerate(self._parts(hand)):
            if number:
                stage.wait(0.6, 1.0)
            self._turn_up(hand, part, by)

    def _turn_up(self, hand: DealtHand, part: slice, by: Pose) -> None:
        stage = self._stage
        moves = list(zip(hand.tiles[part], hand.poses[part], strict=True))
        has_plain_groups = len(moves) == 4 and hand.shape != "even_row"
        if hand.is_unset:
            one_at_a_time = False
        elif has_plain_groups and stage.does("tiles_turned_across_groups"):
            moves = moves[::2] + moves[1::2]
            one_at_a_time = True
        else:
            one_at_a_time = stage.does("tiles_turned_one_at_a_time")

        if one_at_a_time:
            for tile, pose in stage.in_turn(moves, 0.4, 0.6):
                stage.turn_up([tile], [pose], by)
        else:
            stage.turn_up(hand.tiles[part], hand.poses[part], by)
        hand.rested_s = stage.rested_s
