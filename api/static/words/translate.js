// The page's language. English is the source, and words/ holds what stands for it in the others.
import { html } from "../common/dom.js";

const LANGUAGES = { en: "English", "zh-Hant": "繁體中文", "zh-Hans": "简体中文" };

function preferred() {
  const { language, script } = new Intl.Locale(navigator.language).maximize();
  return localStorage.getItem("language") ?? `${language}-${script}`;
}

export const language = Object.hasOwn(LANGUAGES, preferred()) ? preferred() : "en";
const { words, sentences } = language === "en"
  ? { words: {}, sentences: {} }
  : await fetch(`static/words/${language}.json`).then((response) => response.json());

const filled = (template, values) => template.replace(/\{(\d)\}/g, (_, place) => values[place]);

// The pages' own words, with {0}, {1}... for values.
export function t(english, ...values) {
  return filled(Object.hasOwn(words, english) ? words[english] : english, values);
}

// In a sentence's pattern {0} is kept as it is, like a name, {#0} is a number, and {*0} is a sentence.
const SLOT = /\\\{(#|\\\*)?\d\\\}/g;
const patterns = Object.entries(sentences).map(([english, template]) => {
  const escaped = english.replace(/[.*+?^${}()|[\]\\]/g, "\\$&");
  const nested = [...escaped.matchAll(SLOT)].map(([, kind]) => kind === "\\*");
  const shape = new RegExp(`^${escaped.replace(SLOT, (_, kind) => (kind === "#" ? "([\\d.]+)" : "(.+?)"))}$`);
  return { shape, nested, template, opening: english.search(/\{|$/), fixed: escaped.replace(SLOT, "").length };
}).sort((one, other) => other.opening - one.opening || other.fixed - one.fixed); // the most particular first

// What the server said, in English. A sentence that is not known stays so.
export function said(sentence) {
  for (const { shape, nested, template } of patterns) {
    const parts = shape.exec(sentence)?.slice(1);
    if (parts) return filled(template, parts.map((part, place) => (nested[place] ? said(part) : part)));
  }
  return sentence;
}

export const saidEach = (text) => text.split(/(?<=\.) /).map(said).join(" ");
export const person = (name) => (name === "house" ? t("house") : name);
export const listed = (items) => items.join(t(", "));

export function languageChoice() {
  const options = Object.entries(LANGUAGES).map(([code, name]) =>
    Object.assign(new Option(name, code, false, code === language), { lang: code }));
  return Object.assign(html("select", "", ...options), {
    ariaLabel: t("Language"),
    onchange({ target }) {
      localStorage.setItem("language", target.value);
      location.reload();
    },
  });
}

// Before any user's text is on the page.
function translateMarkup() {
  document.documentElement.lang = language;
  const texts = document.createTreeWalker(document.documentElement, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) texts.currentNode.data = texts.currentNode.data.replace(/\S(.*\S)?/, (text) => t(text));
  for (const node of document.querySelectorAll("[aria-label]")) node.ariaLabel = t(node.ariaLabel);
  for (const node of document.querySelectorAll("[placeholder]")) node.placeholder = t(node.placeholder);
}

translateMarkup();
