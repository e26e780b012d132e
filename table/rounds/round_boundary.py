"""Are the tiles now in sight a new round, the last one again, or its leavings?"""

from typing import Literal

from paigow.rules.rulesets import RuleSet
from paigow.table.rounds.showing import Showing

Relation = Literal["new", "same", "unclear"]

# Two different deals share about a sixth of their faces, seat for seat.
_MOST_EXCESS = 0.2


def compare_with_last(
    rules: RuleSet, showing: Showing, last: Showing, *, dealt_since: bool
) -> Relation:
    """A round counted twice would pass the bank too soon, so sameness is tried first."""
    shown, before = showing.shown, last.shown
    both = shown.keys() & before.keys()
    total = showing.faces.total()
    same = sum((shown[seat].faces & before[seat].faces).total() for seat in both)
    excess = sum(before[seat].excess(shown[seat].faces) for seat in both)
    if same >= 2 and excess <= _MOST_EXCESS * (same + excess):
        unfinished = not all(record.setting for record in before.values())
        return "same" if unfinished or total >= 2 * rules.tiles_each else "unclear"
    if not both:
        return "unclear"
    if total and showing.faces <= last.faces and not dealt_since:
        # Perhaps tiles swept aside face up.
        set_now = sum(bool(record.setting) for record in shown.values())
        return "new" if set_now >= max(2, len(shown) / 2) else "unclear"
    return "new" if excess or showing.was_played else "unclear"
