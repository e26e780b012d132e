// The page's language. English is the source, and a catalogue in this folder has each other one.
// Importing this translates the page's markup.
import { html } from "../common/dom.js";
import { compact, messageOf } from "../common/values.js";

/** @import { Nothing } from "../common/values.js" */
/** @typedef {string | number | null} Value */

/**
 * @typedef {object} Catalogue
 * @property {Record<string, string>} words The pages' own text, by its English.
 * @property {Record<string, string>} sentences The server's messages, by their English patterns.
 */

/** @type {Record<string, string>} */
const LANGUAGES = { en: "English", "zh-Hant": "繁體中文", "zh-Hans": "简体中文" };

function chooseLanguage() {
  const locale = new Intl.Locale(navigator.language).maximize();
  const preferred = localStorage.getItem("language") ?? `${locale.language}-${locale.script}`;
  return Object.hasOwn(LANGUAGES, preferred) ? preferred : "en";
}

/** @returns {Promise<Catalogue>} */
async function loadCatalogue() {
  const response = await fetch(`static/words/${language}.json`);
  return response.json();
}

export const language = chooseLanguage();

/** @type {Catalogue} */
const { words, sentences } =
  language === "en" ? { words: {}, sentences: {} } : await loadCatalogue();

/**
 * @param {string} template
 * @param {Value[]} values
 */
function fillTemplate(template, values) {
  return template.replace(/\{(\d)\}/g, (_, place) => String(values[place]));
}

/**
 * Translates the pages' own text, and puts values in place of {0}, {1} and so on.
 * @param {string} english
 * @param {Value[]} values
 */
export function t(english, ...values) {
  const template = Object.hasOwn(words, english) ? words[english] : english;
  return fillTemplate(template, values);
}

// In a sentence's pattern {0} is kept as it is, like a name, {#0} is a number, and {*0} is a
// sentence. This finds them in a pattern that has been escaped.
const SLOT = /\\\{(#|\\\*)?\d\\\}/g;

/**
 * @param {string} english
 * @param {string} template
 */
function compilePattern(english, template) {
  const escaped = english.replace(/[.*+?^${}()|[\]\\]/g, "\\$&");
  const source = escaped.replace(SLOT, (_, kind) => (kind === "#" ? "([\\d.]+)" : "(.+?)"));
  return {
    regex: new RegExp(`^${source}$`),
    template,
    isSentence: [...escaped.matchAll(SLOT)].map(([, kind]) => kind === "\\*"),
    prefixLength: english.search(/\{|$/),
    fixedLength: escaped.replace(SLOT, "").length,
  };
}

// The most particular come first.
const patterns = Object.entries(sentences)
  .map(([english, template]) => compilePattern(english, template))
  .sort((a, b) => b.prefixLength - a.prefixLength || b.fixedLength - a.fixedLength);

/**
 * Translates one of the server's English messages. One that is not known stays as it is.
 * @param {string} message
 * @returns {string}
 */
export function translateMessage(message) {
  for (const { regex, isSentence, template } of patterns) {
    const parts = regex.exec(message)?.slice(1);
    if (!parts) continue;
    const values = parts.map((part, place) => (isSentence[place] ? translateMessage(part) : part));
    return fillTemplate(template, values);
  }
  return message;
}

/**
 * Translates several sentences from the server, one by one.
 * @param {string} text
 */
export function translateSentences(text) {
  const each = text.split(/(?<=\.) /);
  return each.map(translateMessage).join(" ");
}

/**
 * Translates the message of whatever was thrown.
 * @param {unknown} error
 */
export function errorText(error) {
  return translateMessage(messageOf(error));
}

/**
 * Returns a player's name as it is shown. Only the house's is translated.
 * @param {string} name
 */
export function playerName(name) {
  return name === "house" ? t("house") : name;
}

/**
 * Joins items with this language's comma, skipping those that a condition left out.
 * @param {(string | Nothing)[]} items
 */
export function joinList(items) {
  return compact(items).join(t(", "));
}

/** Builds the <select> that changes the language. */
export function languageSelect() {
  const select = html("select", { ariaLabel: t("Language") });
  for (const [code, name] of Object.entries(LANGUAGES)) {
    const option = new Option(name, code, false, code === language);
    option.lang = code;
    select.append(option);
  }
  select.onchange = () => {
    localStorage.setItem("language", select.value);
    location.reload();
  };
  return select;
}

/** Translates the page as it was served, before any user's text is on it. */
function translateMarkup() {
  document.documentElement.lang = language;
  const walker = document.createTreeWalker(document.documentElement, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const node = /** @type {Text} */ (walker.currentNode);
    node.data = node.data.replace(/\S(.*\S)?/, (text) => t(text));
  }
  for (const name of ["aria-label", "placeholder"]) {
    for (const node of document.querySelectorAll(`[${name}]`)) {
      node.setAttribute(name, t(node.getAttribute(name) ?? ""));
    }
  }
}

translateMarkup();
