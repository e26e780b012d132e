"""axe-core's checks, on every page and dialog."""

from playwright.sync_api import expect

from cameras import table_rgb, with_a_crumb
from stories import FIRST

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


def test_the_pages_pass_axe_at_three_widths(axe_faults, page, camera, table, dealer):
    faults = []

    def check(where):
        faults.extend((where, *fault) for fault in axe_faults(page))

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
