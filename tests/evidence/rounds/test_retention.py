"""What retention deletes, and what it spares."""

import pytest

from paigow.common.errors import InputError
from paigow.evidence.log.verify import verify_store
from paigow.evidence.rounds import disputes
from paigow.evidence.rounds.retention import RetentionPolicy, expire_rounds
from paigow.evidence.rounds.round_record import RoundRecord

from stores import ATTRIBUTION, listed_rounds
from stories import FIRST, SECOND


@pytest.mark.parametrize("limits", [(1e-9, 1), (90, 1e-9)], ids=["age", "size"])
def test_retention_spares_a_dispute_and_the_open_evenings_accounts(start, limits):
    evening = start().play(FIRST, SECOND).tap("end-evening")
    evening.stake("west", 10).play(FIRST).wait_for_media()
    store = evening.store
    disputes.open_dispute(store, "2", ATTRIBUTION)
    assert expire_rounds(store, RetentionPolicy(store.folder, 90, 1)) == 0

    policy = RetentionPolicy(store.folder, *limits)
    assert [expire_rounds(store, policy) for _ in range(2)] == [2, 0]

    assert listed_rounds(evening.store) == ["3", "2"]
    assert [path.name for path in store.folder.glob("media/*/*")] == ["2"]
    with pytest.raises(InputError, match="has been deleted"):
        RoundRecord.load(store, "1")
    assert verify_store(store.folder).altered is None
    assert start().steps == [("return", "10", "west")]
