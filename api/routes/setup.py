"""What a supervisor may do: choose the camera, check its picture, and save the table."""

from dataclasses import asdict
from threading import Lock

from fastapi import APIRouter, HTTPException
from pydantic import Field

from paigow.api.http.bodies import JsonRoute
from paigow.common.errors import InputError
from paigow.common.forms import Form
from paigow.common.json_types import Json
from paigow.rules.rulesets import RuleSet, choose_ruleset
from paigow.runtime.live.camera_setup import CameraSetup
from paigow.runtime.live.table_runtime import TableRuntime
from paigow.table.layout.table import build_table
from paigow.vision.scene.image_quality import check_image_quality

_NOTHING_TO_SET_UP = (
    'This server has no table to set up. For your own, stop it and run "paigow serve".'
)

Corner = tuple[float, float]


class SourceForm(Form):
    source: str = Field(min_length=1, max_length=2000)
    user: str = Field("", max_length=200)
    password: str = Field("", max_length=200, repr=False)


class SeatForm(Form):
    name: str
    area: list[Corner]
    spot: list[Corner] | None = None


class TableForm(Form):
    rules: str
    banker: str
    seats: list[SeatForm]
    corners: list[Corner] | None = None
    dice_area: list[Corner] | None = None


class CheckForm(Form):
    pass


def setup_routes(board: TableRuntime, rig: CameraSetup | None, own_rules: RuleSet) -> APIRouter:
    router = APIRouter(prefix="/api/setup", route_class=JsonRoute)
    checking = Lock()

    def changeable() -> CameraSetup:
        if rig is None:
            raise HTTPException(409, _NOTHING_TO_SET_UP)
        return rig

    @router.get("")
    def setup() -> Json:
        table, feed = board.table, board.feed
        return {
            "file": str(changeable().table_file),
            "source": feed.display_name,
            "phone": changeable().phone.links() if feed.kind == "phone" else [],
            "table": table
            and {
                "rules": table.rules.name,
                "banker": table.banker,
                "seats": [asdict(seat) for seat in table.seats],
                "corners": table.corners,
                "dice_area": table.dice_area,
            },
        }

    @router.post("/source")
    def use_source(form: SourceForm) -> Json:
        changeable().use_source(form.source.strip(), form.user, form.password)
        return setup()

    @router.post("/check")
    def check(form: CheckForm) -> Json:
        """Read the whole of the latest frame, and say what should be changed."""
        snapshot, newest = board.preview, board.feed.buffer
        if snapshot is None or board.state["status"] == "lost":
            raise InputError("there is no picture to check: choose a source first")
        image_rgb = snapshot.frame.image_rgb
        with checking:
            sightings = board.reader.read(image_rgb)
        findings = check_image_quality(image_rgb, sightings, newest.per_s if newest else 0)
        tiles = [sighting.to_json() for sighting in sightings]
        return {"findings": list(map(asdict, findings)), "tiles": tiles}

    @router.post("/table")
    def save_table(form: TableForm) -> Json:
        rules = choose_ruleset(form.rules, own_rules)
        values = form.model_dump(mode="json", exclude={"rules"}, exclude_none=True)
        changeable().save(build_table(values, rules))
        return setup()

    return router
