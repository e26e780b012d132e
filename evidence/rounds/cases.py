"""Making a stored round of an upload, once a person has checked its seats."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from sqlalchemy import func, select

from paigow.common.json_types import Json
from paigow.evidence.log.chain import NO_ROUND, PendingEvent
from paigow.evidence.log.schema import rounds
from paigow.evidence.log.store import Store
from paigow.evidence.media.clips import CLIP_BITS_PER_FRAME, CLIP_FPS, CLIP_PX
from paigow.evidence.media.uploads import Moment, Upload
from paigow.evidence.rounds.contexts import build_context
from paigow.evidence.rounds.ledgers import CASES_EVENING
from paigow.evidence.rounds.media_recorder import save_frame
from paigow.evidence.rounds.recorder import Recorder, entry_event
from paigow.rules.hands import Setting, check_fits_one_set, tiles_of
from paigow.rules.rulesets import RuleSet
from paigow.rules.verdicts import sort_high_first
from paigow.table.layout.table import Seat, Table, check_distinct
from paigow.table.ledger.corrections import rejudge
from paigow.table.ledger.ledger import Ledger
from paigow.table.tracking.seat_reading import read_seat
from paigow.vision.sighting import Sighting
from paigow.vision.sources.frames import Frame
from paigow.vision.sources.h264_writer import write_h264
from paigow.vision.sources.images import resize_to_fit


@dataclass(frozen=True, slots=True)
class CaseSeat:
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
    signed: Json,
) -> str:
    """It is disputed from the start, and belongs to no evening. Gives its label."""
    names = [seat.name for seat in seats]
    check_distinct(names)
    hands = {seat.name: sort_high_first(rules, seat.setting) for seat in seats if seat.setting}
    check_fits_one_set({name: tiles_of(setting) for name, setting in hands.items()})
    table, store = Table(rules, banker, tuple(Seat(name, ()) for name in names)), recorder.store
    entered = (
        s.name for s in seats if hands.get(s.name) not in (None, read_seat(rules, s.tiles).setting)
    )
    page = replace(
        Ledger.new(table).coming,
        hands=hands,
        verdicts=dict.fromkeys(name for name in names if name != banker),
        entered=frozenset(entered),
    )
    context = build_context(table, recorder.models) | {"table_file": None}
    label = _next_label(store)
    media = _media(store, label, upload, seats)
    (in_force,) = store.append([PendingEvent(NO_ROUND, "context", context)])
    page = rejudge(replace(page, label=label), set(hands))
    store.append(
        [
            entry_event(page, CASES_EVENING, in_force.seq),
            *media,
            PendingEvent(label, "dispute", signed),
        ]
    )
    return label


def _next_label(store: Store) -> str:
    with store.reading() as connection:
        is_case = store.owns(rounds) & rounds.c.round.between("c", "d")
        cases = connection.scalar(select(func.count()).where(is_case))
    return f"c{(cases or 0) + 1}"


def _media(
    store: Store, label: str, upload: Upload, seats: Sequence[CaseSeat]
) -> list[PendingEvent]:
    media, wanted = [], {seat.moment.time_s for seat in seats}

    def keep(frame: Frame) -> Frame:
        if frame.time_s in wanted:
            tiles = {seat.name: seat.tiles for seat in seats if seat.moment.time_s == frame.time_s}
            media.append(save_frame(store.media, label, frame, tiles, clip_s=frame.time_s))
        return Frame(resize_to_fit(frame.image_rgb, CLIP_PX), frame.time_s)

    if upload.is_video:
        clip = store.media.scratch_file(".mp4")
        write_h264(clip, map(keep, upload.frames()), CLIP_BITS_PER_FRAME, CLIP_FPS, "ultrafast")
        size_wh = seats[0].moment.size_wh
        fields: Json = {"role": "clip", "size": size_wh, "marks": [], "overlay": None}
        media.append(store.media.move_in(label, clip, fields))
    else:
        keep(next(upload.frames()))
    return [*media, store.media.move_in(label, upload.path, {"role": "original"})]
