// Asking the server. A refusal is thrown with the server's own words.
import { t } from "../words/translate.js";

const TRIES = 3;
const TRY_MS = 4000;

function request(route, body, headers = {}, signal = null) {
  const post = { method: "POST", headers: { "Content-Type": "application/json", ...headers }, body: JSON.stringify(body) };
  return fetch(`api/${route}`, { ...(body && post), signal }).catch(() => null);
}

export async function ask(route, body) {
  return answerOf(await request(route, body));
}

// An answer may be lost after the tap was taken, so every try has the same key, and counts once.
export async function sendTap(route, body) {
  const headers = { "Idempotency-Key": crypto.getRandomValues(new Uint32Array(4)).join("-") };
  let response = null;
  for (let tried = 0; tried < TRIES && !(response?.status < 500); tried++) {
    response = await request(route, body, headers, AbortSignal.timeout(TRY_MS));
  }
  return answerOf(response);
}

export async function answerOf(response) {
  if (!response) throw new Error("no contact with the server");
  const answer = await response.json().catch(() => ({ detail: `error ${response.status}` }));
  if (response.status === 401 && location.pathname.split("/").pop() !== "login") location.reload();
  if (!response.ok) throw new Error(answer.detail);
  return answer;
}

// Fills a <select>, and gives each rule set's options by its name.
export async function offerRules(select) {
  const { rules } = await ask("rules");
  select.replaceChildren(...rules.map(({ name }) => new Option(t(name), name)));
  return new Map(rules.map(({ name, options }) => [name, options]));
}
