"""The habits of real tables, how common each is, and one table's own leanings."""

from collections.abc import Mapping
from random import Random

# Each chance applies whenever the habit could occur: once a round, unless it says otherwise.
_COMMON = {
    # Who plays and who banks.
    "seat_stays_empty": 0.2,  # for each seat, once an evening
    "player_sits_out": 0.03,
    "player_joins": 0.03,
    "player_leaves": 0.015,
    "player_folds": 0.04,
    "banker_keeps_bank": 0.06,
    "bank_skips_seat": 0.05,
    "bank_passes_out_of_turn": 0.3,  # without the marker, along with something visible
    "player_banks": 0.06,
    "bank_returns_to_house": 0.8,
    "marker_moved_before_sweep": 0.15,
    "marker_moved_late": 0.1,
    "arm_rests_on_marker": 0.03,
    # Between rounds.
    "wash_face_up": 0.05,
    "wash_face_down": 0.08,
    "wash_pauses": 0.6,  # for each wash
    "wash_strays_at_seats": 0.6,  # for each wash
    "opening_spread": 0.4,  # once an evening
    "set_check": 0.02,
    "toying_with_tiles": 0.02,
    "gap_hides_nothing": 0.006,  # at each of three moments in a round
    "gap_hides_rounds": 0.008,
    # The deal and the setting.
    "misdeal": 0.015,
    "tile_exposed_in_deal": 0.02,
    "dead_hand_collected": 0.4,
    "tiles_lifted_out_of_sight": 0.4,  # for each hand
    "player_looks": 0.08,
    "several_look": 0.04,
    "banker_looks": 0.04,
    "sets_again_after_look": 0.6,  # for each look
    "player_sets_in_the_open": 0.03,
    "fidgets_face_down": 0.04,  # for each hand
    "t_shape": 0.15,  # for each hand, as are the next three
    "even_row": 0.1,
    "slack_block": 0.08,
    "groups_stacked": 0.1,
    "pushed_by_sliding": 0.05,
    "pushed_under_an_arm": 0.05,
    "long_wait_before_showing": 0.01,
    # The showing.
    "low_group_first": 0.06,
    "tiles_turned_one_at_a_time": 0.08,  # for each hand, as is the next
    "tiles_turned_across_groups": 0.02,
    "slow_player": 0.06,
    "high_groups_turned_down": 0.06,
    "dealer_sets_house_in_the_open": 0.6,
    "dealer_sets_open_hand": 0.06,
    "dealer_sets_closed_hand": 0.06,
    "losers_removed": 0.25,
    "arm_rests_on_tiles": 0.1,
    # After the verdicts.
    "regrouped_after_verdict": 0.03,
    "swapped_after_verdict": 0.015,
    "slid_after_verdict": 0.04,
    "closed_up_after_verdict": 0.03,
    "shown_again_after_verdict": 0.02,
    "dead_hand_turned_up": 0.15,
    "stock_turned_up": 0.03,
    "turned_down_before_sweep": 0.12,
    "first_pile_left_face_up": 0.12,
    "first_pile_left_face_down": 0.06,
    "hand_parked_at_empty_seat": 0.1,
    "discards_face_up": 0.5,
    "discards_near_outlines": 0.08,
    "discards_into_outline": 0.05,
}

# After these a person has to ask. Together they touch about one seat in a hundred.
_RARE = {
    "marker_forgotten": 0.0025,
    "marker_doubled": 0.0025,
    "even_row_shown_at_once": 0.004,  # for each hand that is shown whole
    "camera_bumped": 0.003,
    "picture_turned": 0.0008,
    "picture_mirrored": 0.0008,
}

# A table keeps to one of these, or mixes them.
SHOWING_STYLES = ("shown_in_order", "shown_in_any_order", "shown_all_at_once")
_STYLE_WEIGHTS = [(1, 0, 0), (1, 0, 0), (1, 0, 0), (0, 1, 0), (0, 0, 1), (3, 1, 1), (1, 1, 1)]

_DEALS_DEAD_HANDS_CHANCE = 0.6  # for each table whose rules deal to empty seats

HABITS = (*_COMMON, *_RARE, *SHOWING_STYLES[1:], "dead_hand_dealt")

# At a few tables, each of these is simply how the game is played.
_CUSTOMS = (
    "marker_moved_before_sweep",
    "wash_face_up",
    "player_looks",
    "t_shape",
    "even_row",
    "slack_block",
    "groups_stacked",
    "pushed_by_sliding",
    "pushed_under_an_arm",
    "low_group_first",
    "high_groups_turned_down",
    "losers_removed",
    "turned_down_before_sweep",
    "first_pile_left_face_up",
)
_CUSTOM_CHANCE = 0.03
_CUSTOM_RATE = 0.9
_LEANING_FACTORS = (0.0, 0.5, 1.0, 1.0, 2.0)


class Leanings:
    """Holds how likely each habit is at one table. `fixed` overrides the chances that it names."""

    def __init__(self, random: Random, fixed: Mapping[str, float]) -> None:
        if unknown := fixed.keys() - HABITS:
            raise ValueError(f"no such habit: {', '.join(sorted(unknown))}")
        self._random = random
        chances = {name: rate * random.choice(_LEANING_FACTORS) for name, rate in _COMMON.items()}
        for name in _CUSTOMS:
            if random.random() < _CUSTOM_CHANCE:
                chances[name] = _CUSTOM_RATE
        chances["bank_returns_to_house"] = _COMMON["bank_returns_to_house"]
        chances["dead_hand_dealt"] = float(random.random() < _DEALS_DEAD_HANDS_CHANCE)

        in_order, any_order, at_once = random.choice(_STYLE_WEIGHTS)
        chances["shown_all_at_once"] = at_once / (in_order + any_order + at_once)
        chances["shown_in_any_order"] = any_order / max(in_order + any_order, 1)
        self._chances = {**chances, **_RARE, **fixed}

    @property
    def always_shows_in_order(self) -> bool:
        return not any(self._chances[style] for style in SHOWING_STYLES[1:])

    def draw(self, habit: str) -> bool:
        """Decide whether the habit occurs this time."""
        return self._random.random() < self._chances[habit]
