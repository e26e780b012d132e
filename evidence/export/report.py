"""A round's report: one printable page that needs no other file."""

import base64
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from paigow.common.json_types import Json
from paigow.evidence.log.chain import Head, iso_time
from paigow.evidence.log.store_reader import StoreReader
from paigow.evidence.rounds.round_record import RoundRecord
from paigow.vision.arrays import Pixels
from paigow.vision.geometry.boxes import Box, cut_crop
from paigow.vision.sources.images import load_image, preview_jpeg

_FRAME_PX = 1600
_TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).parent), autoescape=True, undefined=StrictUndefined
)


def render_report(archive: StoreReader, dossier: RoundRecord, head: Head) -> str:
    frames = []
    for link in dossier.media:
        if link.fields["role"] == "frame":
            image_rgb = load_image(archive.media.round_folder(link.round) / link.fields["file"])
            seats = {
                seat: [tile | {"crop": _crop(image_rgb, tile)} for tile in tiles]
                for seat, tiles in link.fields["seats"].items()
            }
            shown = {
                "picture": _embedded(image_rgb),
                "time": iso_time(link.time_us),
                "seats": seats,
            }
            frames.append(link.fields | shown)
    template = _TEMPLATES.get_template("report.html")
    return template.render(
        dossier.to_json(), frames=frames, head=head, context=dossier.context.fields
    )


def _crop(image_rgb: Pixels, tile: Json) -> str:
    return _embedded(cut_crop(image_rgb, Box.from_corners(tile["corners"])))


def _embedded(image_rgb: Pixels) -> str:
    return f"data:image/jpeg;base64,{base64.b64encode(preview_jpeg(image_rgb, _FRAME_PX)).decode()}"
