"""The set-up page's routes: choosing the camera, checking its picture, and saving the table."""

from dataclasses import asdict
from threading import Lock

from fastapi import APIRouter, HTTPException

from paigow.api.http.bodies import JsonRoute
from paigow.api.schemas.setup import CheckForm, SourceForm, TableForm
from paigow.common.errors import InputError
from paigow.common.json_types import JsonObject
from paigow.rules.rulesets import RuleSet, choose_ruleset
from paigow.runtime.live.camera_setup import CameraSetup
from paigow.runtime.live.table_runtime import TableRuntime
from paigow.table.layout.table import Table
from paigow.table.layout.table_file import build_table
from paigow.vision.scene.image_quality import check_image_quality

_NOTHING_TO_SET_UP = (
    'This server has no table to set up. For your own, stop it and run "paigow serve".'
)


def setup_routes(
    runtime: TableRuntime, camera_setup: CameraSetup | None, server_rules: RuleSet
) -> APIRouter:
    """Build the set-up routes. With no `camera_setup`, as in the demo, nothing can be changed."""
    router = APIRouter(prefix="/api/setup", route_class=JsonRoute)
    checking = Lock()

    def require_setup() -> CameraSetup:
        if camera_setup is None:
            raise HTTPException(409, _NOTHING_TO_SET_UP)
        return camera_setup

    @router.get("")
    def setup() -> JsonObject:
        table = runtime.table
        feed = runtime.feed
        return {
            "file": str(require_setup().table_file),
            "source": feed.display_name,
            "phone": require_setup().phone.links() if feed.kind == "phone" else [],
            "table": _table_json(table) if table else None,
        }

    @router.post("/source")
    def use_source(form: SourceForm) -> JsonObject:
        require_setup().use_source(form.source.strip(), form.user, form.password)
        return setup()

    @router.post("/check")
    def check(form: CheckForm) -> JsonObject:
        """Read the whole of the latest frame, and say what should be changed."""
        preview = runtime.preview
        buffer = runtime.feed.buffer
        if preview is None or runtime.state["status"] == "lost":
            raise InputError("there is no picture to check: choose a source first")
        image_rgb = preview.frame.image_rgb
        with checking:
            sightings = runtime.reader.read(image_rgb)
        frames_per_s = buffer.per_s if buffer else 0
        findings = check_image_quality(image_rgb, sightings, frames_per_s)
        return {
            "findings": [asdict(finding) for finding in findings],
            "tiles": [sighting.to_json() for sighting in sightings],
        }

    @router.post("/table")
    def save_table(form: TableForm) -> JsonObject:
        rules = choose_ruleset(form.rules, server_rules)
        values = form.model_dump(mode="json", exclude={"rules"}, exclude_none=True)
        require_setup().save(build_table(values, rules))
        return setup()

    return router


def _table_json(table: Table) -> JsonObject:
    return {
        "rules": table.rules.name,
        "banker": table.banker,
        "banker_by": table.banker_by,
        "seats": [asdict(seat) for seat in table.seats],
        "corners": table.corners,
        "dice_area": table.dice_area,
    }
