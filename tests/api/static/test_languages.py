import json
import re
from html.parser import HTMLParser
from itertools import product
from pathlib import Path
from string import Formatter

import pytest
from playwright.sync_api import expect

import paigow.api
from paigow.api.schemas.taps import TapForm
from paigow.rules import ruleset
from paigow.rules.hands import all_hands
from paigow.rules.verdicts import compare
from paigow.table.reasons import _ENGLISH, Reason

from cameras import table_rgb
from evenings import Evening
from stories import CASINO, FIRST, SECOND, laid

FOLDER = Path(paigow.api.__file__).parent
LANGUAGES = ["zh-Hant", "zh-Hans"]
THE_SAME_IN_ALL = {"paigow", "346", "rtsp://192.168.1.20/stream"}
SAMPLE_VALUES = {
    **{"dealt": 4, "held": 2, "face": "6-5", "guesses": "6-5, 4-2"},
    **dict.fromkeys(("was", "setting"), "6-6 6-6 / 6-5 5-1"),
}
VOICES = """
window.spoken = [];
window.SpeechSynthesisUtterance = class { constructor(text) { this.text = text; } };
speechSynthesis.getVoices = () => [
    { lang: "zh-CN", name: "remote", localService: false },
    { lang: "zh-CN", name: "own", localService: true },
];
speechSynthesis.speak = ({ text, voice }) => spoken.push(`${voice.name}: ${text}`);
"""
TRANSLATE_ALL = """async (messages) => {
    const { translateMessage } = await import("./static/words/translate.js");
    return messages.map(translateMessage);
}"""


def pages_words():
    scripts = "".join(path.read_text("utf-8") for path in FOLDER.glob("static/**/*.js"))
    words = set(re.findall(r'\bt\(\s*"(.*?)"', scripts))

    class Markup(HTMLParser):
        def handle_data(self, text):
            words.add(text.strip())

        def handle_starttag(self, tag, attributes):
            words.update(text for key, text in attributes if key in ("aria-label", "placeholder"))

    for path in FOLDER.glob("static/*/*.html"):
        Markup().feed(path.read_text("utf-8"))
    return words - THE_SAME_IN_ALL - {""}


def every_reason():
    """Yield each code with sample values, and again as the cause of any that takes one."""
    for code in _ENGLISH.keys() - {"text"}:
        names = {name for _, name, _, _ in Formatter().parse(_ENGLISH[code]) if name}
        params = {name: SAMPLE_VALUES.get(name, "east") for name in names - {"tiles", "cause"}}
        for count in (1, 3):
            reason = Reason(code, params | {"count": count}, Reason("no_tiles"))
            yield reason
            yield Reason("check_banker", {"banker": "south"}, reason)


def servers_sentences():
    """Every kind of reason for a verdict or a doubt, and those that play gives rise to."""
    rule_sets = [ruleset("casino"), ruleset("traditional").with_options({"ties": "no_exchange"})]
    whys = (compare(*each).why for each in product(rule_sets, all_hands(), all_hands()))
    sentences = set({re.sub(r"\d", "0", why): why for why in whys}.values())
    faults = ["4-4 5-5 6-3", "4-4 3-1 5-5 6-3", "4-4 4-4? / 5-5 6-3", "6-6 4-4 / 5-5 6-3"]
    faults += ["4-4 5-5 / 4-4 6-3", "4-4 4-4 / back back", FIRST["west"]]
    for seat, text, before in product(("west", "south"), faults, ({}, FIRST, SECOND)):
        evening = Evening(CASINO).watch((2, laid(**before)), (4, laid(**FIRST | {seat: text})))
        evening.session.end()
        doubts = (*evening.report.players, *evening.report.alerts)
        sentences |= {str(each.reason) for each in doubts if each.reason}
    sentences |= set(map(str, every_reason()))
    return sorted(sentences | {form.words for form in TapForm.__subclasses__()})


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_word_of_the_pages_is_translated_with_its_values(language):
    catalogue = json.loads((FOLDER / "static" / "words" / f"{language}.json").read_text("utf-8"))

    assert pages_words() - catalogue["words"].keys() == set()
    for english, chinese in catalogue["words"].items():
        assert sorted(re.findall(r"\{\d\}", english)) == sorted(re.findall(r"\{\d\}", chinese))


def test_a_round_is_shown_and_spoken_in_chinese(page, camera, table):
    sentences = servers_sentences()
    page.add_init_script(VOICES)
    for language, word in zip(LANGUAGES, ("莊家", "庄家"), strict=True):
        page.locator("nav select").select_option(language)
        expect(page.locator("#name-banker")).to_contain_text(word)
        expect(page.locator("html")).to_have_attribute("lang", language)
        translated = page.evaluate(TRANSLATE_ALL, sentences)
        assert [s for s in translated if re.search("[a-z]", re.sub("south|east|west", "", s))] == []

    page.click("#more")
    page.get_by_label("读出结果").check()
    camera.image_rgb = table_rgb(**FIRST)

    expect(page.locator("#live .badge")).to_have_text(["庄家", "输", "和"])
    assert sorted(page.evaluate("spoken")[1:]) == ["own: east 输", "own: west 打和"]
    page.reload()
    expect(page.locator("#live .badge")).to_have_count(3)
    assert page.evaluate("spoken") == []
