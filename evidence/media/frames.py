"""Saving a frame as a JPEG, with the tiles that were read in it."""

from collections.abc import Mapping, Sequence

from paigow.evidence.log.chain import PendingEvent
from paigow.evidence.log.media_folder import MediaFolder
from paigow.vision.sighting import Sighting, position_key
from paigow.vision.sources.frames import Frame
from paigow.vision.sources.images import encode_jpeg

_JPEG_QUALITY = 92


def save_frame(
    media: MediaFolder,
    label: str,
    frame: Frame,
    seats: Mapping[str, Sequence[Sighting]],
    clip_s: float | None = None,
) -> PendingEvent:
    """Save a frame at full size, and return the event that logs it with its seats' tiles.

    `clip_s` is its time in an upload.
    """
    tiles_by_seat = {
        seat: [tile.to_json() for tile in sorted(tiles, key=position_key)]
        for seat, tiles in seats.items()
    }
    fields: dict[str, object] = {"role": "frame", "size": frame.size_wh, "seats": tiles_by_seat}
    if clip_s is not None:
        fields["clip_s"] = clip_s
    return media.save(label, encode_jpeg(frame.image_rgb, _JPEG_QUALITY), ".jpg", fields)
