"""Storing an upload as a disputed round, once a person has checked its seats."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from sqlalchemy import func, select

from paigow.evidence.log.bodies import AttributionJson
from paigow.evidence.log.chain import NO_ROUND, PendingEvent
from paigow.evidence.log.media_folder import MediaFolder
from paigow.evidence.log.schema import rounds
from paigow.evidence.log.store import Store
from paigow.evidence.media.clips import encode_clip, save_clip
from paigow.evidence.media.frames import save_frame
from paigow.evidence.media.uploads import Moment, Upload
from paigow.evidence.rounds.contexts import build_context
from paigow.evidence.rounds.ledgers import CASES_EVENING
from paigow.evidence.rounds.recorder import Recorder, entry_event
from paigow.rules.hands import Setting, check_fits_one_set, tiles_of
from paigow.rules.rulesets import RuleSet
from paigow.rules.verdicts import sort_high_first
from paigow.table.layout.table import Seat, Table, check_distinct
from paigow.table.ledger.corrections import rejudge
from paigow.table.ledger.entry import LedgerEntry
from paigow.table.ledger.ledger import Ledger
from paigow.table.tracking.seat_reading import read_seat
from paigow.vision.sighting import Sighting
from paigow.vision.sources.frames import Frame


@dataclass(frozen=True, slots=True)
class CaseSeat:
    """A seat in an upload: the tiles that were read for it, and when."""

    name: str
    moment: Moment
    tiles: tuple[Sighting, ...]
    setting: Setting | None  # as the person left it


def open_case(
    recorder: Recorder,
    upload: Upload,
    rules: RuleSet,
    seats: Sequence[CaseSeat],
    banker: str,
    attribution: AttributionJson,
) -> str:
    """Store an upload as a round of no evening, disputed from the start, and return its label."""
    store = recorder.store
    entry = _build_entry(rules, seats, banker)
    context = build_context(entry.table, recorder.models)
    context["table_file"] = None  # its seats have no outlines
    label = _next_label(store)
    media_events = _save_media(store.media, label, upload, seats)
    (context_event,) = store.append([PendingEvent(NO_ROUND, "context", context)])
    judged = rejudge(replace(entry, label=label), set(entry.hands))
    store.append(
        [
            entry_event(judged, CASES_EVENING, context_event.seq),
            *media_events,
            PendingEvent(label, "dispute", attribution),
        ]
    )
    return label


def _build_entry(rules: RuleSet, seats: Sequence[CaseSeat], banker: str) -> LedgerEntry:
    """Check the seats, and return an entry that has their hands but no verdicts yet."""
    names = [seat.name for seat in seats]
    check_distinct(names)
    hands = {seat.name: sort_high_first(rules, seat.setting) for seat in seats if seat.setting}
    check_fits_one_set({name: tiles_of(setting) for name, setting in hands.items()})
    table = Table(rules, banker, tuple(Seat(name, ()) for name in names))
    changed_by_hand = frozenset(
        seat.name
        for seat in seats
        if seat.name in hands and hands[seat.name] != read_seat(rules, seat.tiles).setting
    )
    return replace(
        Ledger.new(table).coming,
        hands=hands,
        verdicts=dict.fromkeys(name for name in names if name != banker),
        entered=changed_by_hand,
    )


def _next_label(store: Store) -> str:
    is_case = store.owns(rounds) & rounds.c.round.between("c", "d")
    with store.reading() as connection:
        case_count = connection.scalar(select(func.count()).where(is_case))
    return f"c{(case_count or 0) + 1}"


def _save_media(
    media: MediaFolder, label: str, upload: Upload, seats: Sequence[CaseSeat]
) -> list[PendingEvent]:
    """Save the frames in which seats were read, a video's clip, and the upload itself."""
    saved = []

    def frames_saving_moments() -> Iterator[Frame]:
        for frame in upload.frames():
            tiles = {seat.name: seat.tiles for seat in seats if seat.moment.time_s == frame.time_s}
            if tiles:
                saved.append(save_frame(media, label, frame, tiles, clip_s=frame.time_s))
            yield frame

    if upload.is_video:
        scratch = media.scratch_file(".mp4")
        encode_clip(scratch, frames_saving_moments())
        saved.append(save_clip(media, label, scratch, seats[0].moment.size_wh))
    else:
        next(frames_saving_moments())
    saved.append(media.move_in(label, upload.path, {"role": "original"}))
    return saved
