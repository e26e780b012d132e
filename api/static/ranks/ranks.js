// The chart of ranks, for the screen and for one sheet of paper.
import { html, tell } from "../common/dom.js";
import "../common/nav.js";
import { ask, offerRules } from "../common/api.js";
import { drawTile } from "../common/game/tiles.js";
import { saidEach, t } from "../words/translate.js";

const select = document.querySelector("#rules");
const problem = document.querySelector("#problem");

function rung({ tiles, names }) {
  const chinese = html("span", "", [...new Set([names.chinese, names.simplified])].join(" / "));
  chinese.lang = "zh";
  const drawn = tiles.map((faces) => html("div", "", ...faces.map(drawTile)));
  return html("li", "",
    html("div", "drawn", ...drawn), html("b", "", names.english),
    html("span", "", names.cantonese), html("span", "", names.mandarin), chinese);
}

async function show() {
  const { rules, hands, tiles, notes } = await ask("ranks", { rules: select.value });
  problem.hidden = true;
  document.querySelector("#chart").replaceChildren(
    html("h2", "", t("Hands, best first ({0})", t(rules))), html("ol", "", ...hands.map(rung)),
    html("ul", "", ...notes.map((note) => html("li", "", saidEach(note)))),
    html("h2", "", t("Single tiles, best first")), html("ol", "", ...tiles.map(rung)));
}

function complain(error) {
  tell(problem, error.message);
}

select.onchange = () => show().catch(complain);
document.querySelector("#print").onclick = () => print();
offerRules(select).then(show).catch(complain);
