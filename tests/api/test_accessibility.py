"""axe-core's checks, on every page and dialog."""

import os
from pathlib import Path

import pytest
from playwright.sync_api import expect

from cameras import table_rgb, with_a_crumb
from stories import FIRST

WIDTHS = {"phone": (360, 740), "tablet": (1024, 768), "desktop": (1680, 1000)}
PAGES = {
    "display": ".seat",
    "sheet": "#rounds tr",
    "history": "#found li",
    "round?n=1": ".seen canvas",
    "label": "#sheet .mark",
    "case": "#rules",
    "tap": ".slot",
    "ranks": "#chart li",
    "setup": ".editor .outline",
    "login": "#login",
}
DIALOGS = [
    ["More"],
    ["More", "Enter a missed round"],
    ["Stake of east"],
    ["east"],
    ["east", "Enter the hand"],
    ["Banker"],
    ["Dice"],
    ["1-1?"],
]


@pytest.fixture(scope="module")
def axe():
    path = Path(os.environ.get("AXE_CORE", "node_modules/axe-core")) / "axe.min.js"
    if not path.exists() and not os.environ.get("CI"):
        pytest.skip(
            "needs axe-core: `npm install --no-save axe-core`, or AXE_CORE set to its folder"
        )
    return path.read_text("utf-8")


def test_the_pages_pass_axe_at_three_widths(axe, page, camera, table, dealer):
    faults = []

    def check(where):
        if not page.evaluate("'axe' in window"):
            page.evaluate(axe)
        for device, (width, height) in WIDTHS.items():
            page.set_viewport_size({"width": width, "height": height})
            result = page.evaluate("axe.run({ resultTypes: ['violations'] })")
            assert result["passes"]
            faults.extend(
                (where, device, v["id"], v["nodes"][0]["target"]) for v in result["violations"]
            )
            if page.evaluate("document.documentElement.scrollWidth") > width:
                faults.append((where, device, "wider than the screen"))

    dealer.tap("Stake of east", "25", "Stake of west", "10", "More", "100%")
    camera.image_rgb = with_a_crumb(table_rgb(**FIRST), "east", 0)
    expect(page.locator("#live .badge")).to_have_text(["banker", "unsure", "push"])
    check("table")
    for taps in DIALOGS:
        dealer.tap(*taps)
        check(taps)
        page.keyboard.press("Escape")
    camera.is_on = False
    expect(page.locator("#alarm")).to_be_visible()
    check("lost camera")
    camera.is_on = True
    for name, sign in PAGES.items():
        page.goto(table + name)
        expect(page.locator(sign).first).to_be_visible()
        check(name)

    assert not faults, "\n".join(map(str, faults))
