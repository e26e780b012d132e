// Sending the dealer's taps to the server.
import { closeDialog, submitAnswer } from "../common/dialog.js";
import { button } from "../common/dom.js";

/** @import { Child } from "../common/dom.js" */
/** @import { PlayState, Taps } from "../common/types/table.js" */

/**
 * Sends a tap, and then closes the dialog unless told what else to do with the new state.
 * @template {keyof Taps} Route
 * @param {Route} route
 * @param {Taps[Route]} body
 * @param {(state: PlayState) => void} onDone
 */
export function sendTap(route, body, onDone = closeDialog) {
  return submitAnswer(route, body, onDone);
}

/**
 * Builds a button that sends a tap.
 * @template {keyof Taps} Route
 * @param {Child} label
 * @param {Route} route
 * @param {Taps[Route]} body
 */
export function tapButton(label, route, body) {
  return button(label, () => sendTap(route, body));
}
