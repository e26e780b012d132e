"""The advice that is given when a camera is set up."""

import cv2
import pytest

from paigow.vision.scene.image_quality import check_image_quality

from cameras import table_rgb
from stories import FIRST

SHOWN = table_rgb(**FIRST)


@pytest.mark.parametrize(
    ("image_rgb", "per_s", "failing"),
    [
        (SHOWN, 30, []),
        (SHOWN, 2, ["camera"]),
        (table_rgb(), 0, ["tiles"]),
        (cv2.resize(SHOWN, None, fx=0.7, fy=0.7, interpolation=cv2.INTER_AREA), 0, ["size"]),
        (cv2.GaussianBlur(SHOWN, (0, 0), 2.4), 0, ["sharpness"]),
        (SHOWN // 4, 0, ["light"]),
    ],
    ids=lambda value: value[0] if isinstance(value, list) and value else "",
)
def test_the_check_names_what_to_change(reader, image_rgb, per_s, failing):
    findings = check_image_quality(image_rgb, reader.read(image_rgb), per_s)

    assert [each.topic for each in findings if not each.ok and each.topic != "reading"] == failing
