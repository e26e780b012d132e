// The form that chooses where the table's pictures come from.
import { postJson } from "../common/api.js";
import { find, html, setChildren } from "../common/dom.js";
import { t } from "../words/translate.js";

/** @import { SetupReply } from "../common/types/table.js" */

const kindSelect = find("#source [name=kind]", HTMLSelectElement);

/** @param {string} name Each kind of source but the phone has an input of its own name. */
function input(name) {
  return find(`#source [name=${name}]`, HTMLInputElement);
}

/** @param {string} source */
function kindOf(source) {
  if (source === "phone") return "phone";
  if (/^\d*$/.test(source)) return "usb";
  return source.includes("://") ? "network" : "file";
}

function showFieldsOfKind() {
  for (const label of find("#source").querySelectorAll("label")) {
    if (label.dataset.for) label.hidden = label.dataset.for !== kindSelect.value;
  }
}

/** @param {SetupReply["phone"]} links */
function showPhoneLinks(links) {
  const advice = t(
    "Scan this with a phone on the same network. Its browser will warn of the certificate, which this machine made: go on to the page.",
  );
  const codes = links.map(({ link, qr }) =>
    html(
      "p",
      "",
      html("img", { src: qr, alt: t("The link as a QR code") }),
      html("a", { href: link }, link),
    ),
  );
  setChildren(find("#phone-links"), links.length > 0 && html("p", "hint", advice), ...codes);
}

/**
 * Fills the form with the source that the server is using.
 * @param {SetupReply} setup
 */
export function showSource({ source, phone }) {
  const kind = kindOf(source);
  kindSelect.value = kind;
  if (source && kind !== "phone") input(kind).value = source;
  input("user").value = "";
  input("password").value = "";
  showFieldsOfKind();
  showPhoneLinks(phone);
}

/** Tells the server to use the source in the form. */
export async function submitSource() {
  const kind = kindSelect.value;
  const source = kind === "phone" ? kind : input(kind).value.trim();
  if (!source) throw new Error(t("Give the source's number, address or path."));
  const login =
    kind === "network" ? { user: input("user").value, password: input("password").value } : {};
  showSource(await postJson("setup/source", { source, ...login }));
}

kindSelect.onchange = showFieldsOfKind;
showFieldsOfKind();
