"""Disputing or correcting a table's round, whether from its own page or from the pit."""

from paigow.evidence.log.bodies import AttributionJson
from paigow.evidence.rounds import disputes
from paigow.evidence.rounds.change_forms import Correction, Signed
from paigow.evidence.rounds.recorder import Recorder
from paigow.evidence.rounds.round_record import RoundRecord
from paigow.runtime.live.table_runtime import TableRuntime
from paigow.table.layout.table import find_seat


def change_round(
    runtime: TableRuntime,
    recorder: Recorder,
    label: str,
    kind: str,
    form: Signed,
    attribution: AttributionJson,
) -> None:
    """Open or close a dispute, or correct a round, as `kind` and the form say."""
    if not isinstance(form, Correction):
        act = disputes.close_dispute if kind == "close" else disputes.open_dispute
        act(recorder.store, label, attribution)
        return
    with runtime.locked() as session:
        disputes.correct_round(
            recorder, session, label, form.change.apply, attribution, seen_seq=form.seen
        )
    if runtime.collector:
        entry = RoundRecord.load(recorder.store, label).entry
        seats = [find_seat(name, entry.table.seat_names) for name in form.change.hands]
        runtime.collector.collect_corrected(entry.label, seats)
