// Requests to the server. Routes are given without `api/`. A refusal is thrown in the server's own
// words. The caller names the type of a reply, from types/.
import { t } from "../words/translate.js";

/** @import { RuleOptions, RulesReply } from "./types/rules.js" */

const MAX_TRIES = 3;
const TRY_TIMEOUT_MS = 4000;

/**
 * Sends a request, and returns its response, or null if the server cannot be reached.
 * @param {string} route
 * @param {RequestInit} [options]
 */
export function request(route, options) {
  return fetch(`api/${route}`, options).catch(() => null);
}

/**
 * Returns the options with which `request` posts a body as JSON.
 * @param {object} body
 * @param {Record<string, string>} headers
 * @returns {RequestInit}
 */
export function jsonPost(body, headers = {}) {
  return {
    method: "POST",
    headers: { "Content-Type": "application/json", ...headers },
    body: JSON.stringify(body),
  };
}

/**
 * Returns a response's JSON, or throws its refusal. Reloads the page if the login has ended.
 * @template Reply
 * @param {Response | null} response
 * @returns {Promise<Reply>}
 */
export async function readReply(response) {
  if (!response) throw new Error("no contact with the server");
  const reply = await response.json().catch(() => ({ detail: `error ${response.status}` }));
  const isLoginPage = location.pathname.split("/").pop() === "login";
  if (response.status === 401 && !isLoginPage) location.reload();
  if (!response.ok) throw new Error(reply.detail);
  return reply;
}

/**
 * Gets a route's JSON.
 * @template Reply
 * @param {string} route
 * @returns {Promise<Reply>}
 */
export async function getJson(route) {
  return readReply(await request(route));
}

/**
 * Posts JSON, and returns the reply.
 * @template Reply
 * @param {string} route
 * @param {object} body
 * @returns {Promise<Reply>}
 */
export async function postJson(route, body) {
  return readReply(await request(route, jsonPost(body)));
}

/**
 * Posts a file as the whole body, and returns the reply.
 * @template Reply
 * @param {string} route
 * @param {File} file
 * @returns {Promise<Reply>}
 */
export async function postFile(route, file) {
  return readReply(await request(route, { method: "POST", body: file }));
}

/**
 * Posts JSON, and tries again if no reply comes. A reply may be lost after the server has acted,
 * so every try has the same key, and counts once.
 * @template Reply
 * @param {string} route
 * @param {object} body
 * @returns {Promise<Reply>}
 */
export async function postWithRetries(route, body) {
  const key = crypto.getRandomValues(new Uint32Array(4)).join("-");
  const options = jsonPost(body, { "Idempotency-Key": key });
  let response = null;
  for (let tries = 0; tries < MAX_TRIES; tries++) {
    response = await request(route, { ...options, signal: AbortSignal.timeout(TRY_TIMEOUT_MS) });
    if (response && response.status < 500) break;
  }
  return readReply(response);
}

/**
 * Fills a <select> with the server's rule sets, and returns the options of each by its name.
 * @param {HTMLSelectElement} select
 * @returns {Promise<Map<string, RuleOptions>>}
 */
export async function loadRuleSets(select) {
  /** @type {RulesReply} */
  const { rules } = await getJson("rules");
  select.replaceChildren(...rules.map(({ name }) => new Option(t(name), name)));
  return new Map(rules.map(({ name, options }) => [name, options]));
}
