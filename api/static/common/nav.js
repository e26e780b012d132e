// The links between pages, as far as this login may follow them.
import { button, html } from "./dom.js";
import { ask } from "./api.js";
import { languageChoice, t } from "../words/translate.js";

const ROLES = ["viewer", "dealer", "supervisor"];
const PIT_PAGES = [
  ["", t("Pit"), "viewer"],
  ["history", t("History"), "supervisor"],
  ["reports", t("Reports"), "supervisor"],
];
const PAGES = [
  ["", t("Table"), "dealer"],
  ["history", t("History"), "dealer"],
  ["display", t("Players"), "viewer"],
  ["tap", t("Tap in"), "viewer"],
  ["ranks", t("Ranks"), "viewer"],
  ["label", t("Label"), "dealer"],
  ["setup", t("Set up"), "supervisor"],
];

function link([path, title]) {
  const anchor = Object.assign(html("a", "", title), { href: `./${path}` });
  if (anchor.pathname === location.pathname) anchor.ariaCurrent = "page";
  return anchor;
}

const me = ask("me");
export const isPit = me.then(({ site }) => site === "pit", () => false);
export const role = me.then(({ role: own, login, site }) => {
  const open = (site === "pit" ? PIT_PAGES : PAGES).filter(([, , least]) => ROLES.indexOf(own) >= ROLES.indexOf(least));
  const logOut = button(t("Log out"), () => ask("logout", {}).then(() => location.reload()));
  document.querySelector("nav").replaceChildren(...open.map(link), languageChoice(), ...(login ? [logOut] : []));
  return own;
}, () => null);
