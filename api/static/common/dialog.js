// The one dialog in which a dealer is asked things, and the taps that answer.
import { button, html, tell } from "./dom.js";
import { sendTap } from "./api.js";
import { said, t } from "../words/translate.js";

const DOUBLE_TAP_MS = 350;
const FINGER_PX = 24;
const dialog = document.querySelector("#ask");
const refusal = document.querySelector("#refusal");

export function put(question, ...answers) {
  document.querySelector("#question").textContent = question;
  document.querySelector("#answers").replaceChildren(...answers.filter(Boolean));
  tell(refusal, null);
  if (!dialog.open) dialog.showModal();
}

export const close = () => dialog.close();

// Sends a tap, and then closes the dialog unless told what else to do.
export async function tap(route, body, then = close) {
  try {
    then(await sendTap(route, body));
  } catch (error) {
    if (!dialog.open) put(t("Not done"));
    tell(refusal, t("Not done: {0}", said(error.message)));
  }
}

export const tapButton = (label, route, body) => button(label, () => tap(route, body));

export function part(title, ...children) {
  return html("section", "part", html("h3", "", title), html("div", "actions", ...children.filter(Boolean)));
}

export function field(label, properties = {}) {
  const input = Object.assign(html("input", ""), { maxLength: 40, size: 12, autocomplete: "off" }, properties);
  return [html("label", "", label, " ", input), input];
}

export function choice(label, options, chosen) {
  const select = html("select", "", ...options.map(([value, title]) => new Option(title, value, false, value === chosen)));
  return [html("label", "", label, " ", select), select];
}

// One typed value, sent by its button or by Enter.
export function typedAnswer(label, action, send, properties) {
  const [labelled, input] = field(label, { required: true, ...properties });
  return Object.assign(html("form", "actions", labelled, html("button", "", action)), {
    onsubmit(event) {
      event.preventDefault();
      send(input.value);
    },
  });
}

// The second half of a double tap would add a chip twice, or land on whatever the first opened.
let last = { timeStamp: -Infinity };
addEventListener("click", (event) => {
  if (!event.detail || !event.target.closest("button")) return;
  const near = Math.hypot(event.clientX - last.clientX, event.clientY - last.clientY) < FINGER_PX;
  if (near && event.timeStamp - last.timeStamp < DOUBLE_TAP_MS) {
    event.stopPropagation();
    event.preventDefault();
  } else {
    last = event;
  }
}, { capture: true });
