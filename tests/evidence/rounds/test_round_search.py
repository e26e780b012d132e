"""Against south's bank, FIRST has east lose and west push, and SECOND has both win."""

import time

from paigow.evidence.log.verify import verify_store
from paigow.evidence.rounds import disputes

from stores import ATTRIBUTION, listed_rounds
from stories import FIRST, SECOND


def test_rounds_are_found_by_time_seat_outcome_and_alert(start):
    evening = start().tap("player", seat="east", player="Bo Li", was="east").play(FIRST)
    between_us = time.time_ns() // 1000
    evening.play(SECOND | {"west": "5-2 4-3 / 6-2 6-6"})
    disputes.open_dispute(evening.store, "1", ATTRIBUTION)

    assert (
        listed_rounds(evening.store, since_us=between_us)
        == listed_rounds(evening.store, alert="*")
        == ["2"]
    )
    assert (
        listed_rounds(evening.store, until_us=between_us)
        == listed_rounds(evening.store, disputed=True)
        == ["1"]
    )
    assert (
        listed_rounds(evening.store, who="bo  LI", outcome="lose")
        == listed_rounds(evening.store, outcome="push")
        == ["1"]
    )
    assert listed_rounds(evening.store, who="west", outcome="unsure", alert="impossible_tile") == [
        "2"
    ]
    assert (
        listed_rounds(evening.store, who="north")
        == listed_rounds(evening.store, who="east", outcome="push")
        == []
    )


def test_a_missed_round_that_is_undone_is_no_longer_listed(start):
    evening = start().play(FIRST).tap("missed-round", banker="south", results=[])
    assert listed_rounds(evening.store) == ["1a", "1"]

    assert listed_rounds(evening.undo().store) == ["1"]
    assert verify_store(evening.wait_for_media().store.folder).altered is None
