// Who disputes or corrects a round, and why.
import { html } from "../dom.js";
import { t } from "../../words/translate.js";

export function signature() {
  const name = Object.assign(html("input", ""), { required: true, maxLength: 40, value: sessionStorage.getItem("name") ?? "" });
  const reason = Object.assign(html("input", ""), { required: true, maxLength: 1000, autocomplete: "off" });
  return {
    labels: [html("label", "", t("Your name"), name), html("label", "", t("Reason"), reason)],
    given() {
      sessionStorage.setItem("name", name.value);
      return { name: name.value, reason: reason.value };
    },
  };
}
